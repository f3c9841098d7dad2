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
    (r"^ *[\u00a0\u2000-\u200a\u3000]", "it is indented with a special space. Use plain ones"),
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
    (r"^ *\w+: +(['\"]).*\1 *[^\s#]", "text that holds a quote needs the other kind around it"),
]
_NO_COLON = r"^ *[\w.-]+(?: \[.*)? *$", "a name or a key needs a colon after it"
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
        return data.decode(detect_encoding(data))
    except (OSError, ValueError) as error:
        raise EAEError(f"cannot read the ontology: {error}") from None


def _check_type(name: yaml.Node, entry: yaml.Node, lines: list[str], keys: Collection[str]) -> None:
    """Refuse what is valid YAML, but cannot be what was meant."""
    number = name.start_mark.line
    if str(name.value)[:1].isspace():
        _refuse_slips(lines, [number], _SLIPS)
    if isinstance(entry, yaml.MappingNode) and str(name.value) != "roles":
        for key, value in entry.value:
            if str(key.value).lower() in ("roles", "triggers"):
                _check_list(value, lines)
            elif key.value == "template" and isinstance(value, yaml.MappingNode):
                _refuse(key.start_mark.line, "text that starts with a brace needs quotes around it")
    elif entry.value and str(name.value).lower() in keys and not _holds_keys(entry, keys):
        _refuse(number, f"indent '{name.value}' under the name of its event type")
    elif isinstance(entry, yaml.ScalarNode) and entry.tag.endswith(":str"):
        _refuse_slips(lines, _list_lines(entry), [*_SLIPS, _NO_COLON])
        _refuse(number, f"'{name.value}' has only text. Put that below it, after 'description:'")


def _holds_keys(entry: yaml.Node, keys: Collection[str]) -> bool:
    return isinstance(entry, yaml.MappingNode) and all(str(k.value) in keys for k, _ in entry.value)


def _check_list(node: yaml.Node, lines: list[str]) -> None:
    """Refuse items that YAML would run together as one."""
    for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
        if not isinstance(item, yaml.ScalarNode) or item.style in ("'", '"') or not item.value:
            continue
        *upper, last = numbers = _list_lines(item)
        if upper or item is node:
            _refuse_slips(lines, numbers, _STARTS)
        if ";" in item.value:
            _refuse(last, "part the items of a list with commas, not semicolons")
        if upper and not (item.style or getattr(node, "flow_style", False) or "," in item.value):
            _refuse(last, "it would run on from the line above. Begin it with a dash and a space")


def _list_lines(node: yaml.Node) -> list[int]:
    return list(range(node.start_mark.line, node.end_mark.line + 1))


def _refuse_slips(lines: list[str], numbers: Iterable[int], slips: list[tuple[str, str]]) -> None:
    for number in numbers:
        for pattern, advice in slips if 0 <= number < len(lines) else ():
            if re.search(pattern, lines[number]):
                _refuse(number, advice)


def _refuse(number: int, cause: str) -> NoReturn:
    raise EAEError(f"cannot read the ontology, at line {number + 1}: {cause}.")
