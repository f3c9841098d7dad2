"""Trigger identification and classification, and argument scores on predicted triggers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..events.stored import Mention
from ..events.triggers import get_gold_triggers, get_stored_triggers
from .arguments import Tally, snap_to_tokens


@registry.scorers("spacy_eae.trigger_scorer.v1")
def make_trigger_scorer() -> Callable[..., dict[str, Any]]:
    """Make the detector's default scorer."""
    return score_trigger_examples


def score_trigger_examples(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Score Examples as `score_triggers` does."""
    return score_triggers((eg.reference, get_stored_triggers(eg.predicted)) for eg in examples)


def score_triggers(pairs: Iterable[tuple[Doc, list[Mention] | None]]) -> dict[str, Any]:
    """Score gold Docs against the triggers predicted for them. All is None without gold."""
    tally = TriggerTally()
    for gold, triggers in pairs:
        tally.add(gold, triggers)
    return tally.scores()


class TriggerTally:
    """This tally has the counts behind the trigger scores, and takes one Doc at a time."""

    def __init__(self) -> None:
        self.totals = {name: Tally() for name in ("trigger_i", "trigger_c", "trigger_c_overlap")}
        self.by_type: dict[str, Tally] = defaultdict(Tally)
        self.annotated = False

    def add(self, doc: Doc, triggers: list[Mention] | None) -> None:
        """Count the triggers that were predicted for a gold Doc."""
        if (wanted := get_gold_triggers(doc)) is None:
            return
        self.annotated = True
        gold = {snap_to_tokens(doc, trigger) for trigger in wanted}
        found = {snap_to_tokens(doc, t) for t in triggers or () if t.start < t.end}
        self.totals["trigger_i"].add(list({t.offsets for t in gold}), (t.offsets for t in found))
        self.totals["trigger_c"].add(list(gold), found)
        self.totals["trigger_c_overlap"].add_overlaps(gold, found)
        for label in {trigger.label for trigger in gold | found}:
            sides = ([t for t in side if t.label == label] for side in (gold, found))
            self.by_type[label].add(*sides)

    def scores(self) -> dict[str, Any]:
        """Give the scores of all that was added, as `score_triggers` does."""
        scores: dict[str, Any] = {
            f"{name}_{key}": value
            for name, tally in self.totals.items()
            for key, value in tally.scores().items()
        }
        by_type = sorted(self.by_type.items())
        scores["trigger_c_per_type"] = {label: tally.scores() for label, tally in by_type}
        return scores if self.annotated else dict.fromkeys(scores)


def rename_end_to_end(argument_scores: Mapping[str, Any]) -> dict[str, Any]:
    """Give Arg-I and Arg-C under the names that they have on predicted triggers."""
    return {
        f"e2e_{key}": value
        for key, value in argument_scores.items()
        if key.startswith("arg_") and "_per_" not in key
    }
