"""Finding the files of each brat document, in a folder or an archive."""

import re
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath

from ...errors import EAEError
from ...events.limits import MAX_RECORD_BYTES, TOO_LARGE
from ..conversion_report import Change, count_change
from ..files import Entry, fail, list_files, read_bytes

COMPANION = "eae.json"
ARCHIVE_ENDINGS = (".tar", ".tar.gz", ".tgz")
_NAME = re.compile(r"(.+)\.(txt|ann|a1|a2|eae\.json)(?:\.gz)?", re.IGNORECASE | re.DOTALL)
_CACHES = (".stats_cache", ".DS_Store")


def is_brat(path: Path) -> bool:
    """Tell whether a path is a folder, an archive or a file with one of brat's endings."""
    name = path.name.lower()
    return path.is_dir() or name.endswith(ARCHIVE_ENDINGS) or bool(_NAME.fullmatch(name))


def is_collection(folder: Path) -> bool:
    """Tell whether a folder is a brat collection, and holds nothing else."""
    return (folder / "annotation.conf").exists() and all(
        path.is_file()
        and (_NAME.fullmatch(path.name) or path.suffix == ".conf" or path.name in _CACHES)
        for path in folder.iterdir()
    )


def find_documents(path: Path) -> Iterator[tuple[str, dict[str, Entry]]]:
    """Yield each document's name, with its files by ending. Numbers in names sort by value."""
    found: dict[str, dict[str, Entry]] = defaultdict(dict)
    for name, file in _files(path):
        if any(part.startswith(".") for part in name.parts) or name.suffix == ".conf":
            continue
        if (match := _NAME.fullmatch(name.as_posix())) is None:
            count_change(Change.OTHER_FILE, file.place)
        elif (first := found[match[1]].setdefault(match[2].lower(), file)) is not file:
            fault = f"{first.place} and {file.place} are one document's. Remove one."
            found[match[1]][match[2].lower()] = Entry(first.place, partial(fail, fault))
    if not found:
        raise EAEError(
            f"{path}: no brat documents are there: .txt files, each with an .ann, or an .a1 and "
            "an .a2. For another format, name a file."
        )
    for stem in sorted(found, key=lambda stem: re.sub("[0-9]+", lambda m: m[0].zfill(20), stem)):
        yield stem, found[stem]


def _files(path: Path) -> Iterator[tuple[PurePosixPath, Entry]]:
    if not path.exists():
        raise EAEError(f"{path}: cannot read it: No such file or directory")
    if path.is_dir():
        folder, paths = path, list_files(path)
    elif path.name.lower().endswith(ARCHIVE_ENDINGS):
        yield from _members(path)
        return
    else:
        folder, named = path.parent, _NAME.fullmatch(path.name)
        others = ((one, _NAME.fullmatch(one.name)) for one in sorted(folder.iterdir()))
        paths = [one for one, match in others if named and match and match[1] == named[1]]
    for one in paths:
        name = PurePosixPath(one.relative_to(folder).as_posix())
        yield name, Entry(str(one), partial(read_bytes, one))


def _members(path: Path) -> Iterator[tuple[PurePosixPath, Entry]]:
    """Yield an archive's files, without unpacking any to disk."""
    try:
        with tarfile.open(path, ignore_zeros=True) as archive:
            for member in archive:
                if not member.isdir():
                    place = f"{path}/{member.name}"
                    yield PurePosixPath(member.name), Entry(place, _content(archive, member, place))
    except (tarfile.TarError, OSError, EOFError, zlib.error):
        raise EAEError(f"{path}: cannot read it: it is damaged, or is not a tar archive") from None


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo, place: str) -> Callable[[], bytes]:
    if not _NAME.fullmatch(member.name):
        return bytes
    if not member.isfile():
        return partial(fail, f"{place}: it is a link. Unpack the archive first.")
    if member.size > MAX_RECORD_BYTES:
        return partial(fail, f"{place}: {TOO_LARGE}")
    return partial(bytes, archive.extractfile(member).read())  # type: ignore[union-attr]
