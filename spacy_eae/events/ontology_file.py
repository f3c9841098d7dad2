"""Reading an ontology's YAML, with the cause of each usual typing slip."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NoReturn

import yaml

from ..encoding import detect_encoding
from ..errors import EAEError
from .limits import MAX_RECORD_BYTES, TOO_DEEP, TOO_LARGE

# Each is a line that YAML cannot read, or reads as nobody meant it, with the advice.
_STARTS = [
    (r"^ *[\w.-]+:[^ ]", "put a space after the colon"),
    (r"^ *-[^ -]", "put a space after the dash"),
    (r"^ *[*•–—]", "begin each item of a list with a plain dash and a space"),
]
_SLIPS = [
    (r"^[^#'\"]*\t", "it has a tab, which YAML does not allow there. Use spaces"),
    *_STARTS,
    (r"^ *\w+ *=", "write a colon in place of the equals sign"),
    (r"^ *\w+: +\{.*\} *[^\s#]", "text that starts with a brace needs quotes around it"),
    (r"^ *\w+: +[^\s'\"\[{][^#]*:(?: |$)", "text that holds a colon needs quotes around it"),
    (r"^ *\w+: +\[[^\]]*$", "its bracket is not closed"),
    (r"^ *\w+: +(?:\"[^\"]*|'[^']*)$", "its quote is not closed"),
    (r"^ *\w+: +(['\"]).*\1, *\1", "put a pair of square brackets around the list"),
    (r"^---", "remove the dashes, which would begin a second ontology"),
    (r"^ *\w+: +(['\"]).*\1 *[^\s#]", "text that holds a quote needs the other kind around it"),
]
_NO_COLON = r"^ *\w[^:]*$", "a name or a key needs a colon after it, and an item a dash before it"
_LISTS = ("roles", "triggers")
_SWALLOWED_KEY = re.compile(r"\s(?:roles|triggers|template|max_span): ")
_WRAPPED_LINE = 70
_LONGEST_LINE = 3000


class _Loader(yaml.SafeLoader):
    """This loader refuses a repeated type or role, which PyYAML would let replace the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                _refuse(key.start_mark.line, f"'{key.value}' is given twice")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path, keys: Collection[str]) -> Any:
    """Give the plain values of a file. keys: Those that an event type may have."""
    text = _read_text(path)
    lines = [line[:_LONGEST_LINE] for line in re.split("\r\n|[\n\r\x85\u2028\u2029]", text)]
    try:
        loader = _Loader(text)
        if (root := loader.get_single_node()) is None:
            return None
        for name, entry in root.value if isinstance(root, yaml.MappingNode) else ():
            _check_type(name, entry, lines, keys)
        return loader.construct_document(root)
    except EAEError:
        raise
    except RecursionError:
        raise EAEError(TOO_DEEP) from None
    except yaml.MarkedYAMLError as error:
        # A slip shows only when what follows it does not fit.
        last = error.problem_mark.line if error.problem_mark else 0
        first = error.context_mark.line if error.context_mark else last
        _refuse_slips(lines, [last, last - 1, first], [*_SLIPS, _NO_COLON])
        is_layout = re.search("block|mapping values", f"{error.context} {error.problem}")
        advice = ". Indent all the keys of a type alike, and no name of one" * bool(is_layout)
        _refuse(last, f"{error.problem}{advice}")
    except (ValueError, yaml.YAMLError) as error:
        raise EAEError(f"cannot read the ontology: {error}") from None


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_RECORD_BYTES + 1)
        if len(data) > MAX_RECORD_BYTES:
            raise ValueError(TOO_LARGE)
        text = data.decode(detect_encoding(data))
    except (OSError, ValueError) as error:
        raise EAEError(f"cannot read the ontology: {error}") from None
    # What is copied from a web page may have special spaces, and Markdown's fence around it.
    return re.sub(r"(?m)^```\w*", "", re.sub("[\u00a0\u2000-\u200a\u202f\u3000]", " ", text))


def _check_type(name: yaml.Node, entry: yaml.Node, lines: list[str], keys: Collection[str]) -> None:
    """Refuse what is valid YAML, but cannot be what was meant."""
    number, pairs = name.start_mark.line, entry.value if isinstance(entry, yaml.MappingNode) else []
    has_keys = pairs and all(str(key.value) in keys for key, _ in pairs)
    if str(name.value) in keys and not has_keys and (entry.value or name.value in _LISTS):
        _refuse(number, f"indent '{name.value}' under the name of its event type")
    if isinstance(entry, yaml.ScalarNode) and entry.tag.endswith(":str"):
        _refuse_slips(lines, _list_lines(entry), _SLIPS)
        _refuse(number, f"give '{name.value}' keys with colons, such as 'description:', below it")
    for key, value in pairs:
        if str(key.value).lower() in _LISTS:
            _check_list(value, lines)
        if key.value == "template" and isinstance(value, yaml.MappingNode):
            _refuse(key.start_mark.line, "text that starts with a brace needs quotes around it")
        inner = [k.value for k, _ in value.value] if isinstance(value, yaml.MappingNode) else []
        swallows = getattr(value, "style", None) in ("|", ">") and _SWALLOWED_KEY.search(
            value.value
        )
        if swallows or "max_span" in inner:
            _refuse(key.start_mark.line, f"a key below is indented as a part of '{key.value}'")


def _check_list(node: yaml.Node, lines: list[str]) -> None:
    """Refuse items that YAML would run together as one, or leave a stray mark in."""
    for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        if not isinstance(item, yaml.ScalarNode) or item.style or not item.value:
            continue
        *upper, last = numbers = _list_lines(item)
        if upper or item is node:
            _refuse_slips(lines, numbers, _STARTS)
        if ";" in item.value:
            _refuse(last, "part the items of a list with commas, not semicolons")
        if item is not node and "," in item.value:
            _refuse(last, "after a dash, give one item and no comma")
        if re.search(r":\d+(?:,|$)", item.value):
            _refuse(last, "write a role's count as 'Agent: 2', with no dash or square brackets")
        if re.search(r"^\(.*,|^[^\[]*\]$", item.value):
            _refuse(last, "put a pair of square brackets around the list")
        # Programs that write YAML break a long line within an item.
        if any(
            len(lines[n]) < _WRAPPED_LINE and not lines[n].rstrip().endswith(",") for n in upper
        ):
            _refuse(last, "it would run on from the line above. Part them by a comma, or by dashes")


def _list_lines(node: yaml.Node) -> list[int]:
    return list(range(node.start_mark.line, node.end_mark.line + 1))


def _refuse_slips(lines: list[str], numbers: Iterable[int], slips: list[tuple[str, str]]) -> None:
    for number in numbers:
        for pattern, advice in slips if 0 <= number < len(lines) else ():
            if re.search(pattern, lines[number]):
                _refuse(number, advice)


def _refuse(number: int, cause: str) -> NoReturn:
    raise EAEError(f"cannot read the ontology, at line {number + 1}: {cause}.")
