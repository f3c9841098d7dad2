"""Writing corpora, whole or not at all."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import mkdtemp

from spacy.tokens import Doc, DocBin

from ..errors import EAEError
from ..records import to_record
from .brat.writer import write_brat
from .files import json_line, whole_or_absent

ENDINGS = {"spacy": ".spacy", "jsonl": ".jsonl", "brat": ""}


def output_format(path: Path) -> str:
    if path.suffix.lower() not in (".spacy", ".jsonl"):
        raise EAEError(
            f"{path}: the output's name must end in .spacy or .jsonl. For a folder, pass "
            "--to brat or --split."
        )
    return path.suffix.lower()[1:]


def write_corpora(corpora: Mapping[Path, Iterable[Doc]], format: str) -> None:
    """None appears until all are written."""
    whole = _new_folder if format == "brat" else whole_or_absent
    with ExitStack() as stack:
        partials = [stack.enter_context(whole(path)) for path in corpora]
        for partial, docs in zip(partials, corpora.values(), strict=True):
            if format == "brat":
                write_brat(map(to_record, docs), partial)
            elif format == "spacy":
                DocBin(docs=docs).to_disk(partial)
            else:
                with partial.open("wb") as file:
                    file.writelines(json_line(to_record(doc)) for doc in docs)


@contextmanager
def _new_folder(path: Path) -> Iterator[Path]:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise EAEError(f"{path} exists, and may hold corrections. Name a new or empty folder.")
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(mkdtemp(prefix=f".{path.name}.", dir=path.parent))
    try:
        # One level down, since mkdtemp's own folder is closed to brat's web server.
        (partial := scratch / "partial").mkdir()
        yield partial
        partial.replace(path)
    finally:
        shutil.rmtree(scratch)
