import stat
from pathlib import Path
from types import SimpleNamespace

import pytest

from spacy_eae.corpora import atomic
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


@pytest.mark.parametrize("platform, is_private", [("linux", True), ("win32", False)])
def test_on_windows_the_scratch_folder_inherits_its_permissions(
    tmp_path, monkeypatch, platform, is_private
):
    modes, mkdir = [], Path.mkdir
    monkeypatch.setattr(atomic, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(Path, "mkdir", lambda path, mode: modes.append(mode) or mkdir(path))
    with atomic.make_scratch_folder(tmp_path / "out"):
        assert (modes == [0o700]) == is_private


def test_an_output_that_can_be_moved_nowhere_stays_where_it_was_written(tmp_path, monkeypatch):
    def refuse(*paths):
        raise PermissionError(13, "Access is denied")

    for name in ("rename", "replace"):
        monkeypatch.setattr(Path, name, refuse)
    with (
        pytest.raises(EAEError, match="is whole, at .*partial"),
        atomic_write(tmp_path / "a") as new,
    ):
        new.write_text("hours")
    assert new.read_text() == "hours"
