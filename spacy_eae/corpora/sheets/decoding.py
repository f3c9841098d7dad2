"""The lines of a sheet that is saved as text, in one of the encodings that Excel writes."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ...encoding import detect_encoding
from ...errors import EAEError
from ...events.limits import MAX_RECORD_BYTES, TOO_LARGE
from ..files import open_bytes

SAMPLE_BYTES = 1 << 18

# It puts a lone surrogate for bytes that cannot be decoded, so that their line can be named.
_MARK_FAULTS = "spacy_eae.mark_faults"
codecs.register_error(_MARK_FAULTS, lambda error: ("\udfff", getattr(error, "end")))  # noqa: B009
_SURROGATE = re.compile("[\ud800-\udfff]")


def find_encoding(path: Path) -> str:
    """Name a file's encoding, by its first block that is more than plain ASCII."""
    with open_bytes(path) as file:
        blocks = iter(partial(file.read, SAMPLE_BYTES), b"")
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
        sample += file.read(SAMPLE_BYTES)
    return detect_encoding(sample)


def check_one_encoding(path: Path, encoding: str) -> None:
    """Refuse a file of UTF-8 that a stray byte would have us read as Windows-1252."""
    if codecs.lookup(encoding).name != "cp1252":
        return
    for number, line in enumerate(read_text_lines(path, encoding), 1):
        if not line.isascii() and "\ufffd" not in line.encode(encoding).decode(errors="replace"):
            raise EAEError(
                f"{path}, line {number}: it is UTF-8, and another line is not. --encoding utf-8 "
                "names that line, and --encoding cp1252 reads all as Windows-1252."
            )


def read_text_lines(path: Path, encoding: str) -> Iterator[str]:
    """Yield a file's lines with their ends, and without a BOM."""
    with open_bytes(path) as file:
        text = io.TextIOWrapper(file, encoding, _MARK_FAULTS, newline="")
        number = 0
        try:
            while line := text.readline(MAX_RECORD_BYTES):
                number += 1
                if _SURROGATE.search(line) or (number == 1 and "\0" in line):
                    raise UnicodeError
                if len(line) == MAX_RECORD_BYTES:
                    raise EAEError(f"{path}, line {number}: {TOO_LARGE}")
                yield line.removeprefix("\ufeff") if number == 1 else line
        except UnicodeError:
            raise EAEError(
                f"{path}, line {number or 1}: it is not text in {encoding}. Name the file's "
                "encoding by --encoding, or save the sheet as 'CSV UTF-8'."
            ) from None
