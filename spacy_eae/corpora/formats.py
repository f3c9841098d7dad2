"""The formats' readers, and telling a format by its files or its fields."""

from collections.abc import Callable, Iterator
from pathlib import Path

from ..errors import EAEError
from .brat.documents import is_brat
from .brat.reader import read_brat
from .docbin import is_docbin
from .dygie import read_dygie
from .files import Located, json_lines
from .oneie import read_oneie
from .rams import read_rams
from .tabeae import read_tabeae
from .wikievents import read_wikievents

FORMATS: dict[str, Callable[[Path], Iterator[Located]]] = {
    "jsonl": json_lines,
    "rams": read_rams,
    "tabeae": read_tabeae,
    "wikievents": read_wikievents,
    "oneie": read_oneie,
    "dygie": read_dygie,
    "brat": read_brat,
}
# The first row whose fields a record has gives its format.
_FIELDS = (
    ("jsonl", {"text", "events"}),
    ("rams", {"evt_triggers"}),
    ("wikievents", {"tokens", "entity_mentions", "sentences"}),
    ("oneie", {"tokens", "entity_mentions"}),
    ("oneie", {"tokens", "event_mentions"}),
    ("tabeae", {"context", "events"}),
    ("jsonl", {"text"}),
    ("dygie", {"sentences"}),
    ("dygie", {"sentence", "event"}),
    ("dygie", {"sentence", "s_start"}),
)


def choose_format(path: Path, asked: str | None) -> str:
    """A format that the first record's fields contradict is refused, as it could lose events."""
    if asked is not None and (asked := asked.lower()) not in FORMATS:
        raise EAEError(f"Unknown format '{asked}'. Choose from {', '.join(FORMATS)}.")
    if asked == "brat" or (is_brat(path) and (path.is_dir() or asked is None)):
        if asked not in (None, "brat"):
            raise EAEError(f"{path} is a folder, and the format '{asked}' needs a file.")
        return "brat"
    if is_docbin(path):
        return "jsonl"
    place, first = next(json_lines(path), (str(path), {"text": ""}))
    fields = {key.strip().lower() for key in first} if isinstance(first, dict) else set()
    seen = next((name for name, needed in _FIELDS if needed <= fields), None)
    if asked is None and seen is None:
        raise EAEError(
            f"{place}: the fields {sorted(fields)!r:.200} are those of no format that we know. "
            f"Ours needs the field 'text'. Pass --format ({', '.join(FORMATS)}) to see what is "
            "missing for another."
        )
    if asked == "jsonl" and "event_mentions" in fields:
        raise EAEError(f"{place}: field 'event_mentions' is not of 'jsonl'. Try --format {seen}.")
    return asked or seen or "jsonl"
