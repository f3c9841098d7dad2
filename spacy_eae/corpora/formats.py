"""The formats' readers, and telling a format by its files or its fields."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from ..errors import EAEError
from .brat.documents import is_brat
from .brat.reader import read_brat
from .docbin import is_docbin
from .dygie import read_dygie
from .files import Entry, read_json_lines
from .label_studio.reader import read_label_studio
from .label_studio.tasks import is_label_studio
from .maven import read_maven
from .oneie import read_oneie
from .rams import read_rams
from .tabeae import read_tabeae
from .wikievents import read_wikievents

FORMATS: dict[str, Callable[[Path], Iterator[Entry]]] = {
    "jsonl": read_json_lines,
    "rams": read_rams,
    "tabeae": read_tabeae,
    "wikievents": read_wikievents,
    "oneie": read_oneie,
    "dygie": read_dygie,
    "dygie-predicted": partial(read_dygie, predicted=True),
    "maven": read_maven,
    "brat": read_brat,
    "label-studio": read_label_studio,
}
# So that faulty lines at the top do not cost the file.
LINES_TO_TELL = 100
_EVENT_FIELDS = {"event_mentions": ("oneie", "wikievents"), "evt_triggers": ("rams",)}
# The first row whose fields a record has gives its format.
_FIELDS = (
    ("jsonl", {"text", "events"}),
    ("rams", {"evt_triggers"}),
    ("wikievents", {"tokens", "entity_mentions", "sentences"}),
    ("oneie", {"tokens", "entity_mentions"}),
    ("oneie", {"tokens", "event_mentions"}),
    ("maven", {"content", "events"}),
    ("maven", {"content", "candidates"}),
    ("tabeae", {"context", "events"}),
    ("jsonl", {"text"}),
    ("dygie", {"sentences"}),
    ("dygie", {"sentence", "event"}),
    ("dygie", {"sentence", "s_start"}),
)


def choose_format(path: Path, asked: str | None) -> str:
    """Name the format of a corpus: the one asked for, or else the one that its fields show."""
    if asked is not None and (asked := asked.lower()) not in FORMATS:
        raise EAEError(f"Unknown format '{asked}'. Choose from {', '.join(FORMATS)}.")
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise EAEError(f"{path} is a pipe or a device, and a corpus is read twice. Save it first.")
    if asked == "brat" and is_docbin(path) and not path.is_dir():
        raise EAEError(f"{path} is a .spacy file, not brat. Leave out --format.")
    if asked == "brat" or (is_brat(path) and (path.is_dir() or asked is None)):
        if asked not in (None, "brat"):
            raise EAEError(f"{path} is a folder, and the format '{asked}' needs a file.")
        return "brat"
    if is_docbin(path):
        if asked not in (None, "jsonl"):
            raise EAEError(f"{path} is a .spacy file, so --format {asked} has no effect.")
        return "jsonl"
    if asked == "label-studio" or (asked is None and is_label_studio(path)):
        return "label-studio"
    faults = []
    for entry in islice(read_json_lines(path), LINES_TO_TELL):
        try:
            fields, seen = _recognize(entry)
        except EAEError as error:
            faults.append(error)
            continue
        for field in fields & _EVENT_FIELDS.keys():
            # Its text could be read, and its events lost.
            if asked not in (None, *_EVENT_FIELDS[field]):
                raise EAEError(
                    f"{entry.place}: field '{field}' is not of '{asked}'. Try --format {seen}."
                )
        return asked or seen
    if faults and asked is None:
        raise faults[0]
    return asked or "jsonl"


def _recognize(entry: Entry) -> tuple[set[str], str]:
    """Give a record's fields, and the format that they show."""
    value = entry.read()
    fields = {key.strip().lower() for key in value} if isinstance(value, dict) else set()
    seen = next((name for name, needed in _FIELDS if needed <= fields), None)
    if seen is None:
        raise EAEError(
            f"{entry.place}: the fields {sorted(fields)!r:.200} are those of no format that we "
            f"know. Ours needs the field 'text'. Pass --format ({', '.join(FORMATS)}) to see what "
            "is missing for another."
        )
    return fields, seen
