"""What a component that labels candidates looked at, kept beside its events for the scorer."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Doc

from .events import EVENTS_KEY
from .storage import stored


class Search(NamedTuple):
    """candidates: For each trigger, its characters and then those of each of its candidates.

    off_path, kept: Over all pairs, the words off the path, and those that pruning left.
    """

    candidates: Sequence[Sequence[Sequence[int]]]
    off_path: int
    kept: int


def store_search(doc: Doc, search: Search) -> None:
    # In the events' own group, so that it goes when they are replaced.
    doc.spans[EVENTS_KEY].attrs["search"] = list(search)


def stored_search(doc: Doc) -> Search | None:
    values = stored(doc, EVENTS_KEY).get("search")
    return None if values is None else Search(*values)
