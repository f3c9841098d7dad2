"""Trigger identification and classification, and argument scores on predicted triggers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from .events import Mention, gold_triggers, stored_triggers
from .scoring import Tally, on_tokens


@registry.scorers("spacy_eae.trigger_scorer.v1")
def make_trigger_scorer() -> Callable[..., dict[str, Any]]:
    return score_trigger_examples


def score_trigger_examples(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    return score_triggers((eg.reference, stored_triggers(eg.predicted)) for eg in examples)


def score_triggers(pairs: Iterable[tuple[Doc, list[Mention] | None]]) -> dict[str, Any]:
    """Score gold Docs against the triggers predicted for them. All is None without gold."""
    totals = {"trigger_i": Tally(), "trigger_c": Tally()}
    by_type: dict[str, Tally] = defaultdict(Tally)
    annotated = False
    for doc, triggers in pairs:
        if (wanted := gold_triggers(doc)) is None:
            continue
        annotated = True
        gold = {on_tokens(doc, trigger) for trigger in wanted}
        found = {on_tokens(doc, trigger) for trigger in triggers or () if trigger[0] < trigger[1]}
        totals["trigger_i"].add(list({t[:2] for t in gold}), (t[:2] for t in found))
        totals["trigger_c"].add(list(gold), found)
        for label in {trigger.label for trigger in gold | found}:
            by_type[label].add(*([t for t in side if t.label == label] for side in (gold, found)))
    scores: dict[str, Any] = {
        f"{name}_{key}": value
        for name, tally in totals.items()
        for key, value in tally.scores().items()
    }
    scores["trigger_c_per_type"] = {label: by_type[label].scores() for label in sorted(by_type)}
    return scores if annotated else dict.fromkeys(scores)


def end_to_end(argument_scores: Mapping[str, Any]) -> dict[str, Any]:
    """Arg-I and Arg-C under the names that they have on predicted triggers."""
    return {
        f"e2e_{key}": value
        for key, value in argument_scores.items()
        if key.startswith("arg_") and "_per_" not in key
    }
