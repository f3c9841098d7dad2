"""The folder that `--split` fills, which never holds parts of two splits."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from ..errors import locate_errors
from .atomic import check_output, lock_output, remove, stage_replacement
from .files import parse_line, read_bytes
from .splitting import SPLITS
from .writing import ENDINGS, guard_corpus, open_corpus_output

# Lists the last split's files, which a user's own test.jsonl beside them cannot be told from.
LIST_FILE = ".split.json"


def make_split_paths(folder: Path, names: Iterable[str], format: str) -> list[Path]:
    """Give the path of each named part."""
    return [folder / f"{name}{ENDINGS[format]}" for name in names]


def list_replaced_paths(folder: Path, format: str) -> list[Path]:
    """List all that a new split replaces or removes: the last one, and any part in its format."""
    listed = []
    if (list_file := folder / LIST_FILE).is_file():
        data = read_bytes(list_file)
        with locate_errors(list_file):
            listed = list(map(str, value if isinstance(value := parse_line(data), list) else ()))
    known = (path for other in ENDINGS for path in make_split_paths(folder, SPLITS, other))
    new = make_split_paths(folder, SPLITS, format)
    return [path for path in known if path in new or path.name in listed]


@contextmanager
def open_split_output(
    folder: Path, paths: list[Path], format: str, force: bool
) -> Iterator[list[Path]]:
    """Give a path to write each part to. None appears, and nothing goes, until all are written."""
    check_output(folder, None, folder=True)
    with lock_output(folder / LIST_FILE, folder), ExitStack() as stack:
        new_list = stack.enter_context(stage_replacement(folder / LIST_FILE))
        temporary = [stack.enter_context(open_corpus_output(path, format, force)) for path in paths]
        stale = [path for path in list_replaced_paths(folder, format) if path not in paths]
        for path in stale:
            check_output(path, partial(guard_corpus, force=force), folder=not path.suffix)
        yield temporary
        new_list.write_text(json.dumps([path.name for path in paths]), encoding="utf-8")
        for path in stale:
            remove(path)
