"""Train, dev and test sets that share no document."""

import random
import re
from collections.abc import Hashable, Iterator, Sequence

from scipy.cluster.hierarchy import DisjointSet
from spacy.tokens import Doc

from ..errors import EAEError
from ..events.stored import get_stored_events
from .records import get_id_and_meta

SPLITS = ("train", "dev", "test")


def parse_shares(text: str) -> dict[str, float]:
    """Read shares such as "80/10/10", by split. A split with no share is left out."""
    parts = re.split(r"\s*[/,:]\s*", text.strip())
    if len(parts) in (2, 3) and all(re.fullmatch(r"\d{0,9}\.?\d{1,9}", part) for part in parts):
        shares = {name: float(part) for name, part in zip(SPLITS, parts, strict=False)}
        if shares["train"]:
            return {name: share for name, share in shares.items() if share}
    raise EAEError(f"--split is '{text}'. Give the shares of train, dev and test, as in 80/10/10.")


def get_source(doc: Doc) -> str | None:
    """Name the document that a Doc is, or is a part of."""
    passed = get_id_and_meta(doc)
    if isinstance(meta := passed.get("meta"), dict) and meta.get("doc_id") is not None:
        return str(meta["doc_id"])
    return None if passed.get("id") is None else re.sub(r"#\d+\Z", "", str(passed["id"]))


def split_docs(docs: Sequence[Doc], shares: dict[str, float], seed: int) -> dict[str, list[Doc]]:
    """Deal Docs out to splits, in order. Unannotated ones go to train, which skips them."""
    groups = [g for g in _groups(docs) if any(get_stored_events(docs[i]) is not None for i in g)]
    if len(groups) < len(shares):
        raise EAEError(
            f"{len(groups)} annotated documents cannot fill {len(shares)} splits. Records with "
            "one text, id or meta.doc_id count as one document."
        )
    random.Random(seed).shuffle(groups)
    homes = ["train"] * len(docs)
    total, held_out = len(groups), [name for name in shares if name != "train"]
    for done, name in enumerate(held_out):
        wanted = round(total * shares[name] / sum(shares.values()))
        for _ in range(min(max(wanted, 1), len(groups) - (len(held_out) - done))):
            for i in groups.pop():
                homes[i] = name
    return {name: [docs[i] for i, home in enumerate(homes) if home == name] for name in shares}


def _groups(docs: Sequence[Doc]) -> Iterator[set[int]]:
    sets = DisjointSet(range(len(docs)))
    first: dict[Hashable, int] = {}
    for i, doc in enumerate(docs):
        for key in (("text", doc.text), ("source", get_source(doc))):
            if key[1] is not None:
                sets.merge(i, first.setdefault(key, i))
    yield from sorted(sets.subsets(), key=min)
