"""A quicker start for the command."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_for_good() -> Iterator[None]:
    """Hide what is loaded from the garbage collector, which would spend seconds rescanning it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
