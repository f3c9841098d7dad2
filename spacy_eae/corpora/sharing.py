"""The part of a record's `meta` that goes into what is made for others to read."""

from collections.abc import Iterable
from typing import Any

from ..errors import EAEError


class SharedMeta:
    """This passes on only the keys of `meta` that the user named.

    held_back: The other keys, of all that it was given.
    """

    def __init__(self, keys: str | Iterable[str] = ()) -> None:
        self.keys = [keys] if isinstance(keys, str) else list(keys)
        self.held_back: dict[str, None] = {}
        self._found: set[str] = set()

    def choose(self, meta: Any) -> Any:
        """Give what is named of a record's `meta`, or None. One that is no object is "meta"."""
        given = meta if isinstance(meta, dict) else {} if meta is None else {"meta": meta}
        chosen = {key: given[key] for key in self.keys if key in given}
        self._found.update(chosen)
        self.held_back |= {key: None for key in given if key not in chosen}
        return (chosen or None) if isinstance(meta, dict) else chosen.get("meta")

    def check_keys(self) -> None:
        """Refuse a key that no record had, which is likely misspelt."""
        if missing := [key for key in self.keys if key not in self._found]:
            known = [*sorted(self._found), *self.held_back]
            raise EAEError(
                f"No document has '{missing[0]}' in its meta, whose keys are {known!r:.200}."
            )

    def describe_held_back(self) -> str:
        """Word a line for a command's report, or give "" if nothing was left out."""
        names = f"{list(self.held_back)!r:.200}"
        return f"Left out of meta: {names}. Name a key to share by --meta." * bool(self.held_back)
