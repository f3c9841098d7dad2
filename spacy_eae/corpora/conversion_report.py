"""What readers change, leave out or remark on, and the count of it that `convert` prints."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum

from ..errors import EAEError, get_place, warn


class Change(Enum):
    """A change is something that a reader alters, leaves out or remarks on.

    Its value is its line in the report, after the count. docs/convert.md states the rules.
    """

    EVENT_ARGUMENT = "arguments that are events: took the span of that event's trigger"
    NUMBERED_ROLE = "numbered roles: dropped the number"
    DISCONTINUOUS = "discontinuous spans: took all from the first part to the last"
    RECOUNTED = "texts whose offsets were counted another way: matched to their quotes"
    UNQUOTED = "spans without a quote: their offsets were not checked"
    TRIMMED = "triggers and arguments with whitespace at an edge: trimmed"
    BLANK_TOKEN = "blank tokens: left out"
    BLANK_SPAN = "triggers and arguments of blank tokens only: left out"
    BLANK_EVENT_ARGUMENT = "arguments of an event whose trigger is blank: left out"
    RESPACED = "texts that differ from their tokens: rebuilt from the tokens"
    ENTITY_TYPE = "entities: kept as candidates, without their types"
    IDLE_ENTITY = "entities that fill no role: left out"
    MISFIT_ENTITY = "entities that fill no role, and do not fit the text: left out"
    UNKNOWN_MENTION = "members of clusters that are no entity of their text: left out"
    PREDICTED = "predicted events beside gold ones: left out (see --format dygie-predicted)"
    RELATION = "relations and coreference links: left out"
    ATTRIBUTE = "attributes that are no factuality, date or group: left out"
    NOTE = "notes and normalisations: left out"
    UNKNOWN_KEY = "keys that are not part of the format: moved into meta"
    UNREAD_DATE = "dates that are ambiguous, or are no date: moved into meta"
    WINDOW_KEY = "keys of windows that are not part of the format: left out"
    NOT_FINITE = "numbers in meta that JSON cannot hold, such as NaN: made null"
    DOC_ONLY = "documents with annotation that only .spacy can hold: left that out"
    STALE_COMPANION = "texts changed since they were written: lost their scores and tokens"
    OTHER_FILE = "files that are not part of a brat document: left out"
    OFF_TOKENS = "triggers and arguments that begin or end inside a token: kept exactly"
    GROWN = "candidates and sentences that begin or end inside a token: grown to it"
    SHARED_TRIGGER = "trigger spans shared by several events: each event kept"
    REPEATED_ARGUMENT = "arguments that repeat another of their event: kept"
    SKIPPED_TASK = "tasks that everyone skipped: read as unannotated"
    SEVERAL_ANNOTATIONS = "tasks with several annotations: took the ground truth, or the latest"
    EMPTY_ANNOTATION = "empty annotation files: read as no events"
    UNANNOTATED = "unannotated texts: kept as such, and never trained on or scored"


@dataclass
class Report:
    """A report counts the changes in the documents that were read.

    on_fault: Is told of each faulty document, which is then skipped. Without it, that is an error.
    """

    on_fault: Callable[[str], None] | None = None
    faults: list[str] = field(default_factory=list)
    counts: Counter[Change] = field(default_factory=Counter)
    first: dict[Change, str] = field(default_factory=dict)

    def lines(self) -> Iterator[str]:
        """Yield two lines for each kind of change: its count, and where it first occurred."""
        for rule in filter(self.counts.get, Change):
            yield f"{self.counts[rule]:>7} {rule.value}"
            yield f"{'':>7}   first: {self.first[rule]}"


_report: ContextVar[Report | None] = ContextVar("report", default=None)


@contextmanager
def report_changes(on_fault: Callable[[str], None] | None = None) -> Iterator[Report]:
    """Gather the changes of all that is read within the block."""
    token = _report.set(report := Report(on_fault))
    try:
        yield report
    finally:
        _report.reset(token)


@contextmanager
def skip_faulty_document() -> Iterator[None]:
    """Skip a document whose reading fails, and count nothing of it, if the report takes faults."""
    report = _report.get()
    if report is None or report.on_fault is None:
        yield
        return
    before = report.counts.copy(), report.first.copy()
    try:
        yield
    except EAEError as error:
        report.counts, report.first = before
        report.faults.append(str(error))
        report.on_fault(str(error))


def count_change(
    rule: Change, example: str = "", count: int = 1, warning: str | None = None
) -> None:
    """Count a change. Outside `report_changes`, give the `warning` if there is one."""
    report = _report.get()
    if report is None:
        if warning is not None:
            warn(warning)
    elif count:
        report.counts[rule] += count
        report.first.setdefault(rule, (get_place() + example).removesuffix(": "))
