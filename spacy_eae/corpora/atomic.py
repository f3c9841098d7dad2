"""The one way to write a file or a folder: locked, and whole or not at all."""

import glob
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import EAEError

# Raises an EAEError if what lies at the path must not be replaced.
Guard = Callable[[Path], None]


@contextmanager
def atomic_write(path: Path, guard: Guard | None = None, folder: bool = False) -> Iterator[Path]:
    """Give a temporary path to write, which replaces `path` only if the block ends well.

    guard: Decides whether a file at `path`, or a folder with files, may go. Without one it may.
    folder: Write a folder, not a file.
    """
    with lock_output(path):
        check_output(path, guard, folder)
        with stage_replacement(path) as temporary:
            if folder:
                temporary.mkdir()
            yield temporary


def write_text(path: Path, text: str, guard: Guard | None = None) -> None:
    """Write UTF-8 text through `atomic_write`."""
    with atomic_write(path, guard) as temporary:
        temporary.write_text(text, encoding="utf-8")


def refuse_without_force(path: Path) -> None:
    """Refuse to replace anything. This is the guard of a command that was not given --force."""
    raise EAEError(f"{path} exists. Pass --force to replace it, or choose another name.")


def has_content(path: Path) -> bool:
    """Tell whether anything would be lost with `path`: an empty file or folder holds nothing."""
    return any(path.iterdir()) if path.is_dir() else path.exists() and path.stat().st_size > 0


def check_ending(path: Path, *endings: str) -> None:
    """Refuse an output whose name has none of the endings."""
    if path.suffix.lower() not in endings:
        choices = " or ".join(filter(None, [", ".join(endings[:-1]), endings[-1]]))
        raise EAEError(f"{path}: the output's name must end in {choices}")


def check_output(path: Path, guard: Guard | None, folder: bool = False) -> None:
    """Refuse a path that holds the wrong kind of thing, or content that the guard protects."""
    if path.exists() and not (path.is_dir() if folder else path.is_file()):
        kind = "a folder" if path.is_dir() else "a file" if path.is_file() else "a device or a pipe"
        raise EAEError(f"{path} is {kind}. Choose another name for the output.")
    if guard is not None and (path.is_file() or has_content(path)):
        guard(path)


@contextmanager
def lock_output(path: Path, name: Path | None = None) -> Iterator[None]:
    """Keep other runs from writing `path`, and make the folders above it.

    name: What a refusal calls the output, if not `path`.
    """
    target = resolve_links(path)
    made = [parent for parent in target.parents if not parent.exists()]
    target.parent.mkdir(parents=True, exist_ok=True)
    lock_file = target.with_name(f".{target.name}.lock")
    try:
        lock = FileLock(lock_file).acquire(blocking=False)
    except Timeout:
        raise EAEError(
            f"Another run is writing to {name or path}. Stop it, or let it end."
        ) from None
    except OSError as error:
        raise EAEError(f"{name or path}: cannot write it: {error.strerror}") from None
    try:
        with lock:
            try:
                # What a killed run left. Only the holder of the lock knows that it is abandoned.
                for stale in target.parent.glob(f".{glob.escape(target.name)}.????????.partial"):
                    shutil.rmtree(stale, ignore_errors=True)
                yield
            finally:
                # While it is held, so that a run which has opened it sees that it is gone.
                with suppress(OSError):
                    lock_file.unlink()
    finally:
        # These are empty only if nothing was written.
        with suppress(OSError):
            for parent in made:
                parent.rmdir()


@contextmanager
def stage_replacement(path: Path) -> Iterator[Path]:
    """Do the replacing of `atomic_write`, for a caller that holds the lock."""
    target = resolve_links(path)
    with make_scratch_folder(target) as scratch:
        yield (temporary := scratch / "new")
        with keep_if_refused(temporary, target):
            if target.is_dir():
                _copy_permissions(target, temporary)
                # No system renames one folder over another that has files.
                target.rename(scratch / "old")
                try:
                    temporary.rename(target)
                except BaseException:
                    (scratch / "old").rename(target)
                    raise
            else:
                move_into_place(temporary, target)


class _LeftInScratch(EAEError):
    """This error leaves a finished output in its scratch folder, which must then stay."""


@contextmanager
def keep_if_refused(finished: Path, target: Path) -> Iterator[None]:
    """Keep a finished output beside its target if the block cannot move it there, and say so.

    Windows replaces no file that another program, such as Excel, has open.
    """
    try:
        yield
    except OSError as error:
        if not finished.exists():
            raise
        cause = f"{target} cannot be replaced ({error.strerror}), as when a program has it open."
        names = (target.with_name(f"{target.stem}.new{n or ''}{target.suffix}") for n in count())
        spare = next(name for name in names if not os.path.lexists(name))
        try:
            finished.rename(spare)
        except OSError:
            raise _LeftInScratch(
                f"{cause} The new output is whole, at {finished}. Move it before the next run, "
                "which deletes it."
            ) from None
        raise EAEError(f"{cause} The new output is whole, at {spare}.") from None


@contextmanager
def make_scratch_folder(path: Path) -> Iterator[Path]:
    """Make a folder of a unique name beside `path`, private to its owner except on Windows."""
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    # On Windows, the 0o700 of `mkdtemp` gives each file made inside an access list for its owner
    # alone, which a rename keeps. With another mode it inherits that of the output's folder.
    scratch.mkdir(0o777 if sys.platform == "win32" else 0o700)
    stays = False
    try:
        yield scratch
    except _LeftInScratch:
        stays = True
        raise
    finally:
        if not stays:
            shutil.rmtree(scratch, ignore_errors=True)


def move_into_place(temporary: Path, target: Path) -> None:
    """Rename a finished file over `target`, whose permissions it takes."""
    if temporary.is_file():
        # Or else a power cut could leave the new name with no content.
        with temporary.open("ab") as file:
            os.fsync(file.fileno())
    if target.exists():
        _copy_permissions(target, temporary)
    temporary.replace(target)


def remove(path: Path) -> None:
    """Delete a file or a folder if it is there; of a link, only the link."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def resolve_links(path: Path) -> Path:
    """Follow an output's links, so that they stay links and all its names share a lock."""
    return Path(os.path.realpath(path))


def _copy_permissions(old: Path, new: Path) -> None:
    if hasattr(os, "chown"):
        status = old.stat()
        # Anyone may hand a file to a group of theirs, but only root to another owner.
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(new, owner, group)
    shutil.copymode(old, new)
