"""Document-level event argument extraction for spaCy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .corpora import read
    from .events import Argument, Event
    from .records import from_record, to_record

__all__ = ["Argument", "Event", "from_record", "read", "to_record"]

_HOMES = {
    "Argument": "events",
    "Event": "events",
    "from_record": "records",
    "read": "corpora",
    "to_record": "records",
}


def __getattr__(name: str) -> Any:
    # Every Language() imports this package, so the extensions wait until a public name is used.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module(".events", __name__).register_extensions()
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return sorted([*globals(), *__all__])
