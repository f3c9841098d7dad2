"""The folder that `--split` fills, which never holds parts of two splits."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from ..errors import located
from .atomic import check_output, lock_output, remove, staged
from .files import parsed_line, whole_bytes
from .splitting import SPLITS
from .writing import ENDINGS, corpus_output, guard_corpus

# Lists the last split's files, which a user's own test.jsonl beside them cannot be told from.
LIST_FILE = ".split.json"


def split_paths(folder: Path, names: Iterable[str], format: str) -> list[Path]:
    """Give the path of each named part."""
    return [folder / f"{name}{ENDINGS[format]}" for name in names]


def replaced_paths(folder: Path, format: str) -> list[Path]:
    """List all that a new split replaces or removes: the last one, and any part in its format."""
    listed = []
    if (list_file := folder / LIST_FILE).is_file():
        data = whole_bytes(list_file)
        with located(list_file):
            listed = list(map(str, value if isinstance(value := parsed_line(data), list) else ()))
    known = (path for other in ENDINGS for path in split_paths(folder, SPLITS, other))
    own = split_paths(folder, SPLITS, format)
    return [path for path in known if path in own or path.name in listed]


@contextmanager
def split_output(folder: Path, paths: list[Path], format: str, force: bool) -> Iterator[list[Path]]:
    """Give a path to write each part to. None appears, and nothing goes, until all are written."""
    check_output(folder, None, folder=True)
    with lock_output(folder / LIST_FILE, folder), ExitStack() as stack:
        new_list = stack.enter_context(staged(folder / LIST_FILE))
        temporary = [stack.enter_context(corpus_output(path, format, force)) for path in paths]
        stale = [path for path in replaced_paths(folder, format) if path not in paths]
        for path in stale:
            check_output(path, partial(guard_corpus, force=force), folder=not path.suffix)
        yield temporary
        new_list.write_text(json.dumps([path.name for path in paths]), encoding="utf-8")
        for path in stale:
            remove(path)
