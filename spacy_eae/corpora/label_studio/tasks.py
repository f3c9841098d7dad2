"""The tasks of a Label Studio file, and the one annotation of each that counts."""

import codecs
import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator

from ...errors import EAEError, locate_errors
from ...events.limits import MAX_TASKS_BYTES, TOO_DEEP
from ..conversion_report import Change, count_change
from ..files import decode_utf8, open_bytes
from ..records import Offset

_TASKS = re.compile(rb'\s*\[\s*\{(?:\s*"data"\s*:|.*?"(?:annotations|predictions)"\s*:)', re.DOTALL)
# The export JSON-MIN has a task's data and its labels side by side.
_FLAT_TASKS = re.compile(rb'\s*\[\s*\{.*?"(?:annotator|annotation_id|labels)"\s*:', re.DOTALL)


class Value(BaseModel):
    """A value is what a result says of a span, or of the whole text."""

    start: Offset | None = None
    end: Offset | None = None
    text: str | list[str] | None = None
    labels: list[str] = []
    choices: list[str] = []
    number: Offset | float | None = None


class Result(BaseModel):
    """A result is a labelled span, a value of the span that has its id, or a relation."""

    type: str
    id: str | int | None = None
    from_name: str = ""
    to_name: str = ""
    value: Value = Value()
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: Literal["right", "left", "bi"] = "right"
    labels: list[str] | None = None


class Annotation(BaseModel):
    """An annotation is one person's work on a task. A prediction has the same results."""

    # One that was skipped may have null.
    result: Annotated[list[Result], BeforeValidator(lambda result: result or [])] = []
    was_cancelled: bool = False
    ground_truth: bool = False
    created_at: str | None = None
    updated_at: str | None = None


class Task(BaseModel):
    """A task is a text. Only an export has the key `annotations`."""

    id: str | int | None = None
    data: dict[str, Any]
    annotations: list[Annotation] | None = None
    # An export may give only their ids.
    predictions: list[Annotation | int] = []

    def choose_annotation(self, reports: bool = True) -> Annotation | None:
        """Give the ground truth, or else the last that was changed; None if nobody finished it."""
        if self.annotations is None:
            return next((one for one in self.predictions if isinstance(one, Annotation)), None)
        done = [annotation for annotation in self.annotations if not annotation.was_cancelled]
        if reports:
            count_change(Change.SKIPPED_TASK, count=bool(self.annotations) and not done)
            count_change(Change.SEVERAL_ANNOTATIONS, count=len(done) > 1)
        ranked = sorted(done, key=lambda a: (a.ground_truth, a.updated_at or a.created_at or ""))
        return ranked[-1] if ranked else None


def is_label_studio(path: Path) -> bool:
    """Tell whether a file begins as an array of tasks."""
    with open_bytes(path) as file:
        start = file.read(100_000).removeprefix(codecs.BOM_UTF8)
    return bool(_TASKS.match(start) or _FLAT_TASKS.match(start))


def read_array(path: Path) -> list[Any]:
    """Read the whole file, which is one JSON array."""
    with open_bytes(path) as file:
        chunks = iter(lambda: file.read(1 << 24) if file.tell() <= MAX_TASKS_BYTES else b"", b"")
        data = b"".join(chunks)
    with locate_errors(path):
        if len(data) > MAX_TASKS_BYTES:
            raise EAEError(f"it has more than {MAX_TASKS_BYTES:,} bytes. Export it in parts.")
        text = decode_utf8(data)
        try:
            tasks = json.loads(text)
        except RecursionError:
            raise EAEError(TOO_DEEP) from None
        except ValueError as error:
            raise EAEError(f"not one JSON array ({error}). Export the project as JSON.") from None
        tasks = [tasks] if isinstance(tasks, dict) else tasks
        if not isinstance(tasks, list) or not any(
            isinstance(t, dict) and "data" in t for t in tasks
        ):
            is_flat = _FLAT_TASKS.match(data[:100_000].removeprefix(codecs.BOM_UTF8))
            cause = (
                "this is JSON-MIN, which lacks the relations" if is_flat else "no task has 'data'"
            )
            raise EAEError(f"{cause}. Export the project as JSON, not JSON-MIN.")
        return tasks
