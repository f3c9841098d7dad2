"""What our labelling config calls its parts, and labels as Label Studio can hold them."""

import re

TEXT, TRIGGER, ARGUMENT = "text", "trigger", "argument"
ARGUMENT_LABEL = "Argument"
# The key in a task's data for what Label Studio cannot hold.
COMPANION_KEY = "spacy_eae"

# Label Studio reads "$name" as a task's value, and XML loses control characters and odd spaces.
_UNSAFE = re.compile(r"[$\x00-\x1f\x7f-\x9f\ufffe\uffff]|[^\S ]|\A | \Z|(?<= ) |_(?=x[0-9A-F])")


def escape_label(label: str) -> str:
    """Spell a label so that brat's `unescape_label` gives it back. Most stay as they are."""
    return _UNSAFE.sub(lambda match: f"_x{ord(match[0]):02X}_", label)
