"""The files that hold a document in each row. Each format's reader gives rows of cells."""

from collections.abc import Iterator, Sequence
from typing import Any

# The header, and then the rows, each after its place.
Rows = Iterator[tuple[str, Sequence[Any]]]
