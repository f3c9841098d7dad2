"""From Docs and Examples to the input of the OT model: windows with candidates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import NumpyOps

from ...errors import PipelineError, warn
from ...events.dep_tree import get_heads, has_tree
from ...events.inputs import copy_candidates, copy_parse, copy_tokens_and_triggers
from ...events.ontology import Ontology, describe_unknown_type
from ...events.spans import find_covering_span
from ...events.stored import (
    Mention,
    get_candidate_stats,
    get_stored_events,
    store_candidate_stats,
    store_events,
)
from ..base import Suggester
from .suggesters import get_proposals, suggest_proposals
from .windows import TokenRange, TreeCutter, TreeWindow


class DocInput(NamedTuple):
    """A Doc's input is its triggers, and the one or two Docs that the model reads for them.

    doc: The Doc with the tree and the candidates.
    encoded: A Doc of the same text, whose tokens get the word vectors.
    """

    doc: Doc
    encoded: Doc
    triggers: Sequence[Mention]


class TriggerCandidates(NamedTuple):
    """These are a trigger's window and candidates, after the numbers of its input and event."""

    doc_input: int
    event: int
    window: TreeWindow
    candidates: list[TokenRange]


def make_doc_input(example: Example, triggers: Sequence[Mention], key: str | None) -> DocInput:
    """Put gold triggers on the predicted Doc, with the reference's parse if it has none.

    key: That of the suggester's span group, which likewise comes from the reference if need be.
    """
    predicted, gold = example.predicted, example.reference
    if not triggers:
        return DocInput(predicted, predicted, triggers)
    if has_tree(predicted):
        lacks_candidates = key in gold.spans and key not in predicted.spans
        doc = predicted.copy() if lacks_candidates else predicted
    else:
        doc = copy_tokens_and_triggers(gold)
        copy_parse(gold, doc)
        copy_candidates(predicted, doc, key)
        if (earlier := get_stored_events(predicted)) is not None:
            store_events(doc, earlier)
        if (stats := get_candidate_stats(predicted)) is not None:
            store_candidate_stats(doc, stats)
    copy_candidates(gold, doc, key)
    return DocInput(doc, predicted, triggers)


@dataclass(frozen=True)
class CandidateBuilder:
    """The builder finds each trigger's window, and the candidates within it."""

    name: str
    ontology: Ontology
    suggester: Suggester
    context: int
    sentences: int | None

    def __call__(self, inputs: Sequence[DocInput]) -> Iterator[TriggerCandidates]:
        """Yield each readable trigger. Its window's rows count over all the `encoded` Docs."""
        first_row = 0
        for number, (doc, encoded, triggers) in enumerate(inputs):
            if triggers:
                starts = encoded.to_array("IDX")
                rows = first_row + starts.searchsorted(doc.to_array("IDX"), side="right") - 1
                cut = TreeCutter(doc, self._heads(doc), rows, self.context, self.sentences)
                spans = self._candidates(doc)
                proposals = get_proposals(doc) if self.suggester is suggest_proposals else None
                for event, trigger in enumerate(triggers):
                    if (window := self._window(doc, trigger, cut)) is not None:
                        near = _within(spans, window)
                        if proposals is not None:
                            near = [s for s in near if s in proposals.get(trigger.offsets, ())]
                        yield TriggerCandidates(number, event, window, near)
            first_row += len(encoded)

    def _heads(self, doc: Doc) -> numpy.ndarray:
        heads = get_heads(doc)
        if heads is None:
            raise PipelineError(
                f"'{self.name}' needs a dependency parse, and the Doc {doc.text!r:.40} has none. "
                "Put a parser before it, such as that of en_core_web_sm, or set doc._.dep_tree. "
                "To train, use a parsed corpus, or name a frozen parser in the `annotate` of "
                "spacy_eae.Documents.v1 or in [training] annotating_components."
            )
        return heads

    def _candidates(self, doc: Doc) -> numpy.ndarray:
        """Give (candidates, 2) ranges: distinct and sorted, so that their order tells nothing."""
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
        span = find_covering_span(doc, *trigger.offsets)
        if trigger.label not in self.ontology:
            warn(describe_unknown_type(trigger.label, list(self.ontology)))
        elif span.text.isspace() or len(span) > self.context:
            warn(
                f"The trigger {span.text!r:.60} is blank or longer than context = {self.context} "
                "tokens, so it gets no arguments. Mark only the words that name the event."
            )
        else:
            return cut(span)
        return None


def _within(spans: numpy.ndarray, window: TreeWindow) -> list[TokenRange]:
    low, high = spans[:, 0].searchsorted([window.first, window.first + len(window)])
    return [(start, end) for start, end in spans[low:high].tolist() if window.holds((start, end))]
