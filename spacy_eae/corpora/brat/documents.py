"""Finding the files of each brat document, in a folder or an archive."""

import re
import tarfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...adjustments import Rule, note
from ...errors import EAEError
from ...limits import MAX_RECORD_BYTES, TOO_LARGE
from ..files import whole_bytes

COMPANION = "eae.json"
ARCHIVE_ENDINGS = (".tar", ".tar.gz", ".tgz")
_NAME = re.compile(r"(.+)\.(txt|ann|a1|a2|eae\.json)(?:\.gz)?", re.IGNORECASE | re.DOTALL)


class File(NamedTuple):
    place: str
    read: Callable[[], bytes]


def is_brat(path: Path) -> bool:
    name = path.name.lower()
    return path.is_dir() or name.endswith(ARCHIVE_ENDINGS) or bool(_NAME.fullmatch(name))


def documents(path: Path) -> Iterator[tuple[str, dict[str, File]]]:
    """Each document's name, with its files by their endings. Numbers in names sort by value."""
    found: dict[str, dict[str, File]] = defaultdict(dict)
    for name, file in _files(path):
        if any(part.startswith(".") for part in name.parts) or name.suffix == ".conf":
            continue
        if (match := _NAME.fullmatch(name.as_posix())) is None:
            note(Rule.OTHER_FILE, file.place)
        elif (first := found[match[1]].setdefault(match[2].lower(), file)) is not file:
            raise EAEError(f"{first.place} and {file.place} are one document's. Remove one.")
    if not found:
        raise EAEError(
            f"{path}: no brat documents are there: .txt files, each with an .ann, or an .a1 and "
            "an .a2. For another format, name a file."
        )
    for stem in sorted(found, key=lambda stem: re.sub("[0-9]+", lambda m: m[0].zfill(20), stem)):
        yield stem, found[stem]


def _files(path: Path) -> Iterator[tuple[PurePosixPath, File]]:
    if not path.exists():
        raise EAEError(f"{path}: cannot read it: No such file or directory")
    if path.is_dir():
        folder, paths = path, [one for one in sorted(path.rglob("*")) if not one.is_dir()]
    elif path.name.lower().endswith(ARCHIVE_ENDINGS):
        yield from _members(path)
        return
    else:
        folder, own = path.parent, _NAME.fullmatch(path.name)
        others = ((one, _NAME.fullmatch(one.name)) for one in sorted(folder.iterdir()))
        paths = [one for one, match in others if own and match and match[1] == own[1]]
    for one in paths:
        name = PurePosixPath(one.relative_to(folder).as_posix())
        yield name, File(str(one), partial(whole_bytes, one))


def _members(path: Path) -> Iterator[tuple[PurePosixPath, File]]:
    """Nothing is unpacked to disk."""
    try:
        with tarfile.open(path, ignore_zeros=True) as archive:
            for member in archive:
                place, content = f"{path}/{member.name}", b""
                if member.isfile() and _NAME.fullmatch(member.name):
                    if member.size > MAX_RECORD_BYTES:
                        raise EAEError(f"{place}: {TOO_LARGE}")
                    content = archive.extractfile(member).read()  # type: ignore[union-attr]
                elif member.isdir():
                    continue
                elif _NAME.fullmatch(member.name):
                    raise EAEError(f"{place}: it is a link. Unpack the archive first.")
                yield PurePosixPath(member.name), File(place, partial(bytes, content))
    except (tarfile.TarError, OSError, EOFError, zlib.error):
        raise EAEError(f"{path}: cannot read it: it is damaged, or is not a tar archive") from None
