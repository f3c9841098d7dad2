"""Pairing the documents of a gold file with those of a file of predictions."""

import tempfile
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from pathlib import Path
from typing import IO, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import EAEError
from ..events.stored import get_stored_events
from .reading import read
from .records import get_id_and_meta


class _Spooled(NamedTuple):
    """This is a Doc's id, and where its bytes lie in a temporary file."""

    id: str | None
    start: int
    size: int


def read_gold(path: Path, nlp: Language) -> Iterator[Doc]:
    """Yield the Docs of a gold file. It is an error, at the end, if none was annotated."""
    annotated = False
    for doc in read(path, nlp):
        annotated = annotated or get_stored_events(doc) is not None
        yield doc
    if not annotated:
        raise EAEError(f"{path}: no document has 'events', so there is nothing to score against")


def pair_docs(gold_path: Path, path: Path, nlp: Language) -> Iterator[tuple[Doc, Doc]]:
    """Yield each gold Doc with its prediction: by id if all have one, or else in order.

    Only one pair is in memory. From where the two files' orders part, the rest waits on disk.
    """
    gold, predicted = read_gold(gold_path, nlp), read(path, nlp)
    by_id = True
    for number, (one, other) in enumerate(zip_longest(gold, predicted), 1):
        ids = [_id(doc) for doc in (one, other) if doc is not None]
        by_id = by_id and None not in ids
        if one is None or other is None or (by_id and ids[0] != ids[1]):
            rest = chain([one], gold), chain([other], predicted)
            yield from _pair_on_disk(*rest, path, nlp, number, by_id)
            return
        yield _check_same_text(one, other, path, f"'{ids[0]}'" if by_id else f"number {number}")


def _pair_on_disk(
    gold: Iterable[Doc | None],
    predicted: Iterable[Doc | None],
    path: Path,
    nlp: Language,
    first: int,
    by_id: bool,
) -> Iterator[tuple[Doc, Doc]]:
    with tempfile.TemporaryFile() as file:
        wanted, given = _spool(gold, file), _spool(predicted, file)
        by_id = by_id and all(one.id is not None for one in (*wanted, *given))

        def name(number: int, one: _Spooled) -> str:
            return f"'{one.id}'" if by_id else f"number {number}"

        def doc(one: _Spooled) -> Doc:
            file.seek(one.start)
            return Doc(nlp.vocab).from_bytes(file.read(one.size))

        waiting: dict[str, deque[_Spooled]] = defaultdict(deque)
        for number, one in enumerate(given, first):
            waiting[name(number, one)].append(one)
        for number, one in enumerate(wanted, first):
            if not waiting[key := name(number, one)]:
                raise EAEError(f"{path}: the gold file's document {key} is missing")
            yield _check_same_text(doc(one), doc(waiting[key].popleft()), path, key)
        for key, left in waiting.items():
            if left:
                raise EAEError(f"{path}: document {key} is not in the gold file")


def _spool(docs: Iterable[Doc | None], file: IO[bytes]) -> list[_Spooled]:
    present = (doc for doc in docs if doc is not None)
    return [_Spooled(_id(doc), file.tell(), file.write(doc.to_bytes())) for doc in present]


def _check_same_text(gold: Doc, predicted: Doc, path: Path, name: str) -> tuple[Doc, Doc]:
    if predicted.text != gold.text:
        raise EAEError(f"{path}: document {name} has another text than in the gold file")
    return gold, predicted


def _id(doc: Doc) -> str | None:
    id = get_id_and_meta(doc).get("id")
    return None if id is None else str(id)
