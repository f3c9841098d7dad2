"""The findings of `inspect` as tables, with a column for each corpus."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import wasabi

from ..inspection.ceiling import CAUSES
from ..inspection.contents import RARE

TOTALS = ("documents", "unannotated", "events", "arguments")
TABLES = {
    "types": "Events by type",
    "roles": "Arguments by role",
    "argument_length": "Argument length, in tokens",
    "token_distance": "Tokens from trigger to far end",
    "sentence_distance": "Sentences from the trigger",
}


def print_findings(found: Mapping[str, Any], has_windows: bool) -> None:
    """Print what `inspect_corpora` found. has_windows: Whether a config was given."""
    corpora = {name: found[name] for name in ("corpus", "dev") if name in found}

    def table(title: str, columns: Sequence[Mapping[str, Any]], by_number: bool = False) -> None:
        keys = list(dict.fromkeys(key for column in columns for key in column))
        rows = [
            (key if key.isprintable() else repr(key), *(column.get(key, 0) for column in columns))
            for key in (sorted(keys, key=int) if by_number else keys)
        ]
        if rows:
            aligns: Any = ("l", *"r" * len(columns))
            text = wasabi.table(rows, (title, *corpora), divider=True, aligns=aligns, max_col=80)
            print(text.rstrip())

    table("Totals", [{key: corpus[key] for key in TOTALS} for corpus in corpora.values()])
    for key, title in TABLES.items():
        table(title, [corpus[key] for corpus in corpora.values()], key == "sentence_distance")
    ceilings = [_ceiling(corpus["ceiling"], has_windows) for corpus in corpora.values()]
    table("Arguments that a model cannot find", ceilings)
    print("", *_remarks(found, has_windows), sep="\n")


def _ceiling(ceiling: Mapping[str, Any], has_windows: bool) -> dict[str, Any]:
    lost = {CAUSES[k]: n for k, n in ceiling["lost"].items() if has_windows or k != "window"}
    recall = "-" if ceiling["recall"] is None else f"{100 * ceiling['recall']:.1f}%"
    return lost | {"Recall ceiling": recall}


def _remarks(found: Mapping[str, Any], has_windows: bool) -> Iterator[str]:
    overlap = found.get("overlap", {})
    lists = {
        f"Types with fewer than {RARE} events": found["corpus"]["rare_types"],
        f"Roles with fewer than {RARE} arguments": found["corpus"]["rare_roles"],
        "Labels that differ only in case or spacing": found["alike_labels"],
        "Types only in dev": overlap.get("unseen_types"),
        "Roles only in dev": overlap.get("unseen_roles"),
    }
    for title, labels in lists.items():
        if labels:
            yield f"{title}: {', '.join(map(repr, labels))}"
    if overlap:
        yield (
            f"Overlap: {overlap['same_text']} dev documents have a text of the corpus, and "
            f"{overlap['same_source']} an id or meta.doc_id of it."
        )
    if not has_windows:
        yield "Pass --config to count the arguments outside a model's window too."
