"""Arg-I, Arg-C and head match, within each event, as the papers count them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy
from scipy.optimize import linear_sum_assignment
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from .anchors import covering_span
from .events import Mention, stored_events

Arguments = Sequence[Mention]


@dataclass
class Tally:
    gold: int = 0
    predicted: int = 0
    correct: int = 0

    def add(self, gold: Sequence[Hashable], predicted: Iterable[Hashable]) -> None:
        """Predictions count once each. A repeated gold item counts, and is earned, each time."""
        distinct = set(predicted)
        self.gold += len(gold)
        self.predicted += len(distinct)
        self.correct += sum(item in distinct for item in gold)

    def scores(self) -> dict[str, float]:
        # Repeated gold can earn more than was predicted.
        p = min(1.0, self.correct / self.predicted) if self.predicted else 0.0
        r = self.correct / self.gold if self.gold else 0.0
        f = 2 * p * r / (p + r) if p + r else 0.0
        return {"p": p, "r": r, "f": f, **vars(self)}


@registry.scorers("spacy_eae.argument_scorer.v1")
def make_argument_scorer() -> Callable[..., dict[str, Any]]:
    return score_examples


def score_examples(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    return score_docs((example.reference, example.predicted) for example in examples)


def score_docs(pairs: Iterable[tuple[Doc, Doc]]) -> dict[str, Any]:
    """Score (gold, predicted) Docs of the same text, skipping unannotated gold.

    All scores are None without gold, and head match is None unless all gold is parsed.
    """
    totals = {name: Tally() for name in ("arg_i", "arg_c", "head_i", "head_c")}
    tables: dict[str, dict[Any, Tally]] = {
        name: defaultdict(Tally) for name in ("role", "type", "distance")
    }
    annotated, parsed = False, True
    for gold_doc, predicted_doc in pairs:
        if stored_events(gold_doc) is None:
            continue
        annotated = True
        parsed = parsed and gold_doc.has_annotation("DEP")
        _count_doc(gold_doc, predicted_doc, parsed, totals, tables)
    scores: dict[str, Any] = {}
    for name, tally in totals.items():
        known = annotated and (parsed or name.startswith("arg"))
        scores |= {f"{name}_{k}": value if known else None for k, value in tally.scores().items()}
    for name, table in tables.items():
        rows = {str(key): table[key].scores() for key in sorted(table)}
        scores[f"arg_c_per_{name}"] = rows if annotated else None
    return scores


def _count_doc(
    doc: Doc,
    predicted_doc: Doc,
    parsed: bool,
    totals: dict[str, Tally],
    tables: dict[str, dict[Any, Tally]],
) -> None:
    sentences = _sentence_numbers(doc)

    def sentence(mention: Mention) -> int:
        return int(sentences[covering_span(doc, mention.start, mention.end).start])

    def head(mention: Mention) -> str:
        return covering_span(doc, mention.start, mention.end).root.text

    for trigger, gold, predicted in _paired_events(doc, predicted_doc):
        totals["arg_i"].add(list({a[:2] for a in gold}), [a[:2] for a in predicted])
        totals["arg_c"].add([a[:3] for a in gold], [a[:3] for a in predicted])
        if parsed:
            totals["head_i"].add(list(set(map(head, gold))), map(head, predicted))
            totals["head_c"].add(
                [(head(a), a.label) for a in gold], [(head(a), a.label) for a in predicted]
            )
        cells: dict[tuple[str, Any], tuple[list, list]] = defaultdict(lambda: ([], []))
        for side, arguments in enumerate((gold, predicted)):
            for argument in arguments:
                cells["role", argument.label][side].append(argument[:3])
                cells["type", trigger.label][side].append(argument[:3])
                cells["distance", sentence(argument) - sentence(trigger)][side].append(argument[:3])
        for (table, key), sides in cells.items():
            tables[table][key].add(*sides)


def _paired_events(gold: Doc, predicted: Doc) -> Iterator[tuple[Mention, Arguments, Arguments]]:
    """Each trigger with its gold and predicted arguments; an unpaired event faces none.

    Events that share a trigger and a type are paired for the best Arg-C, then Arg-I.
    """
    groups: dict[Mention, tuple[list[Arguments], list[Arguments]]] = defaultdict(lambda: ([], []))
    for side, doc in enumerate((gold, predicted)):
        for trigger, arguments in stored_events(doc) or ():
            # A gold trigger inside a token reaches a component as that whole token.
            span = covering_span(gold, trigger.start, trigger.end)
            groups[Mention(span.start_char, span.end_char, trigger.label)][side].append(arguments)
    for trigger, (golds, predictions) in groups.items():
        size = max(len(golds), len(predictions))
        golds += [()] * (size - len(golds))
        predictions += [()] * (size - len(predictions))
        gains = [[_agreement(g, p) for p in predictions] for g in golds]
        for row, column in zip(*linear_sum_assignment(gains, maximize=True), strict=True):
            yield trigger, golds[row], predictions[column]


def _agreement(gold: Arguments, predicted: Arguments) -> float:
    labelled = {argument[:3] for argument in predicted}
    found = {argument[:2] for argument in gold} & {argument[:2] for argument in predicted}
    return sum(argument[:3] in labelled for argument in gold) + len(found) * 1e-6


def _sentence_numbers(doc: Doc) -> numpy.ndarray:
    if doc.has_annotation("SENT_START"):
        return numpy.cumsum(doc.to_array("SENT_START") == 1)
    return numpy.cumsum(Sentencizer().predict([doc])[0])
