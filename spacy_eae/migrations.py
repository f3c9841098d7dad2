"""The one path by which stored values of an older format reach the current one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .errors import EAEError

Values = dict[str, Any]


@dataclass(frozen=True)
class Format:
    """A format numbers one kind of stored values, and knows the steps from its earlier numbers.

    To change what is stored, append a step and add a frozen fixture to tests/fixtures.

    name: What an error calls the values.
    steps: The first turns format 1 into format 2, and so on. None changes its argument.
    key: Where the values hold their number. Without it they are in format 1.
    """

    name: str
    steps: Sequence[Callable[[Values], Values]] = ()
    key: str = "format"

    def stamp(self, values: Mapping[str, Any]) -> Values:
        """Add the current number to values that are about to be stored."""
        return {self.key: len(self.steps) + 1, **values}

    def upgrade(self, stored: Mapping[str, Any]) -> Values:
        """Return stored values in the current format, without their number."""
        values, newest = dict(stored), len(self.steps) + 1
        number = values.pop(self.key, 1)
        if type(number) is not int or number < 1:
            raise EAEError(f"{self.name} is damaged: its format is {number!r:.20}.")
        if number > newest:
            raise EAEError(
                f"{self.name} has format {number}, and this release reads up to format {newest}. "
                "Upgrade spacy-eae."
            )
        for step in self.steps[number - 1 :]:
            values = step(values)
        return values
