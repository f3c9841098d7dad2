import gc
import os

import pytest

from spacy_eae.process import gc_frozen, set_environment


def test_the_process_is_as_before_even_after_a_failure(monkeypatch):
    monkeypatch.setenv("KEPT", "old")
    with pytest.raises(OSError), gc_frozen(), set_environment({"KEPT": "a", "ADDED": "b"}):
        assert (os.environ["KEPT"], os.environ["ADDED"], gc.isenabled()) == ("a", "b", False)
        raise OSError
    assert (os.environ["KEPT"], "ADDED" in os.environ, gc.isenabled()) == ("old", False, True)
