"""Document-level event argument extraction for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .corpora.reading import read
    from .corpora.records import from_record, to_record
    from .corpora.table_rows import to_dataframe
    from .events.event import Argument, Event
    from .loading.ready_made import load
    from .viz.rendering import render

__version__ = "0.8.0"
__all__ = [
    "Argument",
    "Event",
    "from_record",
    "load",
    "read",
    "render",
    "to_dataframe",
    "to_record",
]

_HOMES = {
    "Argument": "events.event",
    "Event": "events.event",
    "from_record": "corpora.records",
    "load": "loading.ready_made",
    "read": "corpora.reading",
    "render": "viz.rendering",
    "to_dataframe": "corpora.table_rows",
    "to_record": "corpora.records",
}


def __getattr__(name: str) -> Any:
    # Every Language() imports this package, so the extensions wait until a public name is used.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module(".events.extensions", __name__).register_extensions()
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])
