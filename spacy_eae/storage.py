"""Plain, versioned values on a Doc."""

from typing import Any

from spacy.tokens import Doc, SpanGroup

from .errors import EAEError

STORAGE_VERSION = 1


def store(doc: Doc, key: str, **values: Any) -> None:
    """Keep plain values on a Doc.

    A SpanGroup's attrs survive a default DocBin, and spaCy drops them when it joins or cuts
    Docs, so offsets in them are never shifted.
    """
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"version": STORAGE_VERSION, **values})


def stored(doc: Doc, key: str) -> dict[str, Any]:
    """What `store` kept under `key`; empty if nothing."""
    values = doc.spans[key].attrs if key in doc.spans else {}
    if values and values.get("version") != STORAGE_VERSION:
        raise EAEError(
            f"This Doc holds '{key}' in format {values.get('version')}, and this release reads "
            f"format {STORAGE_VERSION}. Upgrade spacy-eae."
        )
    return values
