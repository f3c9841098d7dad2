"""`doc._.dep_tree`: one dependency tree over a whole Doc."""

import zlib
from collections.abc import Iterable
from numbers import Integral

import numpy
from spacy.tokens import Doc

from ..errors import EAEError
from .storage import TREE_KEY, get_stored_values, store_values


def has_tree(doc: Doc) -> bool:
    """Tell whether a Doc is parsed, or has a tree that was set."""
    return bool(get_stored_values(doc, TREE_KEY)) or doc.has_annotation("DEP")


def get_heads(doc: Doc) -> numpy.ndarray | None:
    """Give a head for each token: those that were set, or else the parser's, or else None."""
    if given := get_stored_values(doc, TREE_KEY):
        if given["tokens"] != _checksum(doc):
            raise EAEError("This Doc was retokenized after doc._.dep_tree was set. Set it again.")
        return join_roots(_check_heads(doc, given["heads"]))
    if not doc.has_annotation("DEP"):
        return None
    heads = numpy.arange(len(doc)) + doc.to_array("HEAD").astype("int64")
    return join_roots(_refuse_cycles(doc, heads))


def join_roots(heads: numpy.ndarray) -> numpy.ndarray:
    """Make one tree of several: each root but the first hangs from the root before it."""
    (roots,) = numpy.nonzero(heads == numpy.arange(len(heads)))
    heads = heads.copy()
    heads[roots[1:]] = roots[:-1]
    return heads


def get_dep_tree(doc: Doc) -> tuple[int, ...] | None:
    """Read `doc._.dep_tree`."""
    heads = get_heads(doc)
    return None if heads is None else tuple(heads.tolist())


def set_dep_tree(doc: Doc, heads: Iterable[int] | None) -> None:
    """Write `doc._.dep_tree`. None removes a tree that was set."""
    if heads is None:
        doc.spans.pop(TREE_KEY, None)
    else:
        store_values(doc, TREE_KEY, heads=_check_heads(doc, heads).tolist(), tokens=_checksum(doc))


def _check_heads(doc: Doc, given: Iterable[int]) -> numpy.ndarray:
    if not isinstance(given, Iterable):
        raise EAEError(f"doc._.dep_tree takes a head index for each token, not {given!r:.60}.")
    heads = list(given)
    if len(heads) != len(doc):
        raise EAEError(f"doc._.dep_tree got {len(heads)} heads for a Doc of {len(doc)} tokens.")
    for i, head in enumerate(heads):
        if not isinstance(head, Integral) or not -1 <= int(head) < len(doc):
            raise EAEError(
                f"doc._.dep_tree: token {i}, {doc[i].text!r:.40}, has the head {head!r:.40}. Give "
                f"a token index from 0 to {len(doc) - 1}. A root has its own index, or -1."
            )
    return _refuse_cycles(
        doc, numpy.array([i if h < 0 else h for i, h in enumerate(heads)], "int64")
    )


def _refuse_cycles(doc: Doc, heads: numpy.ndarray) -> numpy.ndarray:
    tops = heads
    for _ in range(len(heads).bit_length()):
        tops = tops[tops]
    if len(circling := tops[heads[tops] != tops]):
        i = int(circling.min())
        raise EAEError(
            f"doc._.dep_tree has a cycle through token {i}, {doc[i].text!r:.40}. Heads count "
            "from 0 over the whole Doc, and a root has its own index, or -1."
        )
    return heads


def _checksum(doc: Doc) -> int:
    return zlib.crc32(doc.to_array("IDX").astype("<u8").tobytes())
