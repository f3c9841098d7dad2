"""Event types and roles as brat can store them: in ASCII letters, digits, `_` and `-`."""

import re
import sys

_UNSAFE = re.compile(r"[^A-Za-z0-9_-]|_(?=x[0-9A-F])")
_ESCAPE = re.compile(r"_x([0-9A-F]{2,6})_")
# In these the number is the role's meaning, and not a count.
_PROPBANK = re.compile(r"arg[-_]?|a", re.IGNORECASE)


def escape_label(label: str) -> str:
    """Spell a label for brat. A last digit is escaped too, as brat would take it for a number."""
    name = _UNSAFE.sub(_escape, label)
    return re.sub(r"[0-9]\Z", _escape, name)


def unescape_label(name: str) -> str:
    """Undo `escape_label`."""
    return _ESCAPE.sub(_character, name)


def strip_number(role: str) -> str:
    """Turn 'Theme2' into 'Theme'. PropBank's 'Arg1' stays as it is."""
    stem = role.rstrip("0123456789")
    return role if not stem or _PROPBANK.fullmatch(stem) else stem


def add_number(name: str, number: int) -> str:
    """Name a role's filler, counted from 1, so that `strip_number` gives the role back."""
    return name if number == 1 or _PROPBANK.fullmatch(name) else f"{name}{number}"


def _escape(match: re.Match[str]) -> str:
    return f"_x{ord(match[0]):02X}_"


def _character(match: re.Match[str]) -> str:
    code = int(match[1], 16)
    return chr(code) if code <= sys.maxunicode else match[0]
