"""From Docs and Examples to what `ot_pruned_eae` asks its model: windows with candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import NumpyOps

from ..anchors import covering_span
from ..dep_tree import has_tree, tree_of
from ..errors import PipelineError, warn
from ..events import Mention, store_events, stored_events, without_arguments
from ..inputs import copy_candidates, copy_parse
from ..layers.pairs import Range, TreeCutter, TreeWindow
from ..ontology import Ontology, unknown_type
from .suggesters import Suggester


class Question(NamedTuple):
    """doc: Has the tree and the candidates. encoded: Has its text, and gives the word vectors."""

    doc: Doc
    encoded: Doc
    triggers: Sequence[Mention]


class Asked(NamedTuple):
    """A trigger, by the number of its question and its number there."""

    question: int
    event: int
    window: TreeWindow
    candidates: list[Range]


def question_of(example: Example, triggers: Sequence[Mention], key: str | None) -> Question:
    """Put gold triggers on the predicted Doc, with the reference's parse if it has none.

    key: That of the suggester's span group, which likewise comes from the reference if need be.
    """
    predicted, gold = example.predicted, example.reference
    if not triggers:
        return Question(predicted, predicted, triggers)
    if has_tree(predicted):
        lacks_candidates = key in gold.spans and key not in predicted.spans
        doc = predicted.copy() if lacks_candidates else predicted
    else:
        doc = without_arguments(gold)
        copy_parse(gold, doc)
        copy_candidates(predicted, doc, key)
        if (earlier := stored_events(predicted)) is not None:
            store_events(doc, earlier)
    copy_candidates(gold, doc, key)
    return Question(doc, predicted, triggers)


@dataclass(frozen=True)
class Asker:
    name: str
    ontology: Ontology
    suggester: Suggester
    context: int
    sentences: int | None

    def __call__(self, questions: Sequence[Question]) -> Iterator[Asked]:
        """Windows' rows count over the tokens of all the `encoded` Docs, end to end."""
        first_row = 0
        for number, (doc, encoded, triggers) in enumerate(questions):
            if triggers:
                starts = encoded.to_array("IDX")
                rows = first_row + starts.searchsorted(doc.to_array("IDX"), side="right") - 1
                cut = TreeCutter(doc, self._heads(doc), rows, self.context, self.sentences)
                spans = self._candidates(doc)
                for event, trigger in enumerate(triggers):
                    if (window := self._window(doc, trigger, cut)) is not None:
                        yield Asked(number, event, window, _within(spans, window))
            first_row += len(encoded)

    def _heads(self, doc: Doc) -> numpy.ndarray:
        heads = tree_of(doc)
        if heads is None:
            raise PipelineError(
                f"'{self.name}' needs a dependency parse, and the Doc {doc.text!r:.40} has none. "
                "Put a parser before it, such as that of en_core_web_sm, or set doc._.dep_tree. "
                "To train, use a parsed corpus, or name a frozen parser in the `annotate` of "
                "spacy_eae.Documents.v1 or in [training] annotating_components."
            )
        return heads

    def _candidates(self, doc: Doc) -> numpy.ndarray:
        """(candidates, 2): distinct and in text order, so that their order tells nothing."""
        ops = NumpyOps()
        spans = ops.to_numpy(self.suggester([doc], ops=ops).dataXd).reshape(-1, 2)
        bad = (spans[:, 0] < 0) | (spans[:, 0] >= spans[:, 1]) | (spans[:, 1] > len(doc))
        if bad.any():
            raise PipelineError(
                f"The suggester of '{self.name}' gave the tokens {spans[bad][0].tolist()}, which "
                f"are empty or outside the Doc of {len(doc)} tokens."
            )
        return numpy.unique(spans, axis=0)

    def _window(self, doc: Doc, trigger: Mention, cut: TreeCutter) -> TreeWindow | None:
        span = covering_span(doc, trigger.start, trigger.end)
        if trigger.label not in self.ontology:
            warn(unknown_type(trigger.label, list(self.ontology)))
        elif span.text.isspace() or len(span) > self.context:
            warn(
                f"The trigger {span.text!r:.60} is blank or longer than context = {self.context} "
                "tokens, so it gets no arguments. Mark only the words that name the event."
            )
        else:
            return cut(span)
        return None


def _within(spans: numpy.ndarray, window: TreeWindow) -> list[Range]:
    low, high = spans[:, 0].searchsorted([window.first, window.first + len(window)])
    return [(start, end) for start, end in spans[low:high].tolist() if window.holds((start, end))]
