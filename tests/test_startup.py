import gc
import weakref

import pytest

from spacy_eae.startup import loading_for_good


class Cycle:
    def __init__(self):
        self.itself = self


def test_garbage_is_collected_again_even_after_a_failed_load():
    with pytest.raises(OSError), loading_for_good():
        raise OSError
    gc.unfreeze()
    garbage = weakref.ref(Cycle())
    kept = [[] for _ in range(20 * gc.get_threshold()[0])]
    assert kept and garbage() is None
