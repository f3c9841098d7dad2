"""All the findings on a training corpus and its dev set, as plain values."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from .ceiling import Reach, ceiling
from .contents import alike, contents, overlap, unseen


def findings(train: Sequence[Doc], dev: Sequence[Doc] | None, reach: Reach) -> dict[str, Any]:
    corpora = {"corpus": train} if dev is None else {"corpus": train, "dev": dev}
    found: dict[str, Any] = {
        name: contents(docs) | {"ceiling": ceiling(docs, reach)} for name, docs in corpora.items()
    }
    found["alike_labels"] = alike(list(found.values()))
    if dev is not None:
        found["overlap"] = overlap(train, dev) | unseen(found["corpus"], found["dev"])
    return found
