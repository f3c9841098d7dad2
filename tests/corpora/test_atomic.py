import stat

import pytest

from spacy_eae.corpora.atomic import atomic_write
from spacy_eae.errors import EAEError


def test_one_writer_at_a_time_under_any_name_and_in_private(tmp_path):
    (tmp_path / "link").symlink_to("out")
    with atomic_write(tmp_path / "out") as first:
        first.write_text("first")
        assert stat.S_IMODE(first.parent.stat().st_mode) == 0o700
        with pytest.raises(EAEError, match="Another run"), atomic_write(tmp_path / "link"):
            pass
    with atomic_write(tmp_path / "out") as second:
        second.write_text("second")
        assert second != first and (tmp_path / "out").read_text() == "first"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["link", "out"]


def test_what_a_killed_writer_left_goes_but_not_another_outputs(tmp_path):
    for name in (".train.abcd1234.partial", ".train.spacy.abcd1234.partial"):
        (tmp_path / name).mkdir()
    with atomic_write(tmp_path / "train", folder=True):
        pass
    assert sorted(p.name for p in tmp_path.iterdir()) == [".train.spacy.abcd1234.partial", "train"]
