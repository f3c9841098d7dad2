"""The limits on input that docs/data.md states."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..errors import EAEError

MAX_RECORD_BYTES = 64_000_000
# Unpacked, at about 105 bytes a token.
MAX_DOCBIN_BYTES = 2_000_000_000
# Unpacked. Its texts are held in memory.
MAX_WORKBOOK_BYTES = 2_000_000_000
MAX_TASKS_BYTES = 500_000_000
MAX_NESTING = 100
MAX_TRIGGERS = 50_000
# Scoring pairs each event on a trigger with each other one.
MAX_SHARING = 500

TOO_LARGE = f"it has more than {MAX_RECORD_BYTES:,} bytes, the limit of a record. Split it."
TOO_DEEP = f"it is nested too deeply; the limit is {MAX_NESTING} levels"


def check_nesting(value: Any) -> None:
    """Refuse lists and dicts that are nested too deeply."""
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list | tuple)]
        if not containers:
            return
        level = [x for c in containers for x in (c.values() if isinstance(c, dict) else c)]
    raise EAEError(TOO_DEEP)


def check_trigger_count(count: int) -> None:
    """Refuse too many triggers in one document."""
    if count > MAX_TRIGGERS:
        raise EAEError(
            f"the document has {count:,} triggers, and the limit is {MAX_TRIGGERS:,}. Split it."
        )


def check_triggers(ranges: Sequence[tuple[int, int]]) -> None:
    """Refuse too many triggers, in all or on one range."""
    check_trigger_count(len(ranges))
    for (start, end), count in Counter(ranges).most_common(1):
        if count > MAX_SHARING:
            raise EAEError(
                f"{count:,} events share the trigger at {start}-{end}, and the limit is "
                f"{MAX_SHARING}. Remove the repeats."
            )
