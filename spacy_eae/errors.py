"""Our error and warning, and the means to say where in a file they arose."""

import reprlib
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

Schema = TypeVar("Schema")

_get_adapter: Callable[[Any], TypeAdapter] = cache(TypeAdapter)

_place: ContextVar[str] = ContextVar("place", default="")


class EAEError(ValueError):
    """This error is about input or settings that we cannot use. Its message names the cause."""


class PipelineError(EAEError):
    """This is a fault of the pipeline, which no other document would get past either."""


class EAEWarning(UserWarning):
    """This warns of something odd that costs one annotation or one Doc, and not the batch."""


def get_place() -> str:
    """Return the places of the enclosing `locate_errors` blocks, as the start of a message."""
    return _place.get()


def warn(message: str) -> None:
    """Give an `EAEWarning` that begins with the present place."""
    warnings.warn(get_place() + message, EAEWarning, stacklevel=2)


class FewWarnings:
    """This gives the first few warnings of a kind, where each annotation could cause one."""

    SHOWN = 3

    def __init__(self) -> None:
        self.given: set[str] = set()

    def __call__(self, message: str) -> None:
        if len(self.given) < self.SHOWN:
            self.given.add(message)
        if message in self.given:
            warn(message)
        else:
            warn("More gold is not learnt from, and is not listed. `spacy-eae inspect` counts it.")


def show_plain_warnings() -> None:
    """Show warnings without a line of our source, for which a command's user has no use."""
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"


def describe_internal_error(error: Exception, during: str = "") -> str:
    """Describe an exception that no input should cause, with its traceback."""
    return (
        f"an internal error stopped the run{during}. It is a fault of spacy-eae or of a component, "
        "not of your input. Please report it, with this:\n"
    ) + "".join(traceback.format_exception(error)).rstrip()


@contextmanager
def locate_errors(place: object) -> Iterator[None]:
    """Put `place` in front of our errors and warnings from inside the block."""
    token = _place.set(f"{_place.get()}{place}: ")
    try:
        yield
    except EAEError as error:
        raise type(error)(f"{place}: {error}") from None
    finally:
        _place.reset(token)


def validate(schema: type[Schema], value: object, context: Any = None) -> Schema:
    """Parse `value`, or raise an error that names the first bad fields.

    context: What the schema's validators get besides.
    """
    if not isinstance(value, dict):
        raise EAEError(f"expected keys with values, but found {reprlib.repr(value):.60}")
    try:
        return _get_adapter(schema).validate_python(value, context=context)
    except ValidationError as error:
        faults = [
            f"field '{'.'.join(map(str, fault['loc']))}': " * bool(fault["loc"])
            + fault["msg"].removeprefix("Value error, ")
            for fault in error.errors()[:3]
        ]
        raise EAEError("; ".join(faults)) from None
