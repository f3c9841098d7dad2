"""The `event_trigger_detector` component."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy
from spacy.language import Language
from spacy.ml import extract_spans
from spacy.pipeline import SpanCategorizer
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from thinc.types import Floats2d, Ragged

from ..anchors import covering_span
from ..errors import EAEError, FewWarnings
from ..events import (
    TRIGGERS_KEY,
    Mention,
    gold_triggers,
    mention_of,
    register_extensions,
    store_triggers,
    stored_triggers,
)
from .base import PIPELINE_FORMAT, check_format, limit_threads_after_fork, same_texts, untrained
from .suggesters import Suggester

SPANS_PER_PASS = 4096


class TriggerDetector(SpanCategorizer):
    """spaCy's span categorizer, with one event type or none for each span.

    It learns from `doc._.events`, keeps the triggers that others set, and scores in bounded memory.

    suggester: Gives the spans that may be triggers.
    threshold: The lowest probability of a span's best type at which the span is a trigger.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        suggester: Suggester,
        threshold: float,
        scorer: Callable | None,
    ) -> None:
        if not 0 < threshold <= 1:
            raise EAEError(f"threshold is {threshold}. Choose above 0, and at most 1.")
        register_extensions()
        super().__init__(vocab, model, suggester, name, add_negative_label=True, scorer=scorer)
        # This is saved, and overwrites the config on loading, so it holds no run-time setting.
        self.cfg = {
            "format": PIPELINE_FORMAT,
            "labels": [],
            "spans_key": TRIGGERS_KEY,
            "negative_weight": 1.0,
        }
        self.threshold = threshold
        self._process = os.getpid()
        self._warn_of_gold = FewWarnings()

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        """Learn the event types, and load the pretrained encoder.

        labels: Event types besides those in the data, as `spacy init labels` writes them.
        """
        counts: Counter[str] = Counter()
        words = 0
        for example in get_examples():
            if (triggers := gold_triggers(example.reference)) is not None:
                counts.update(trigger.label for trigger in triggers)
                words += len(example.reference)
        for label in [*(labels or ()), *sorted(counts)]:
            self.add_label(label)
        if not self.labels:
            raise EAEError(
                f"'{self.name}' found no event types to learn. Initialize it with Examples whose "
                "reference Docs have doc._.events or doc._.triggers."
            )
        sample = Doc(self.vocab, words=["word"])
        super().initialize(lambda: [Example(sample, sample)], nlp=nlp, labels=list(self.labels))
        output = self.model.get_ref("scorer")
        if output.has_param("b"):
            # Nearly every span is no trigger. Unless told so, the encoder is bent to learn that.
            prior = numpy.log1p([*(counts[label] for label in self.labels), words])
            prior *= output.attrs.get("softmax_temperature", 1.0)
            output.set_param("b", output.ops.asarray1f(prior.tolist()))

    def predict(self, docs: Iterable[Doc]) -> list[list[Mention]]:
        """Each Doc's triggers as plain values, the best first. They may overlap."""
        self._require_training()
        limit_threads_after_fork(self._process)
        docs = list(docs)
        if not any(map(len, docs)):
            return [[] for _ in docs]
        vectors = self.model.get_ref("tok2vec").predict(docs)
        return [
            sorted(self._found(doc, own), key=lambda trigger: -(trigger.score or 0))
            for doc, own in zip(docs, vectors, strict=True)
        ]

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[list[Mention]]) -> None:
        """Write to `doc._.triggers`. Those there without a score stay, and none overlaps them."""
        register_extensions()
        for doc, found in zip(docs, predictions, strict=True):
            triggers = [t for t in stored_triggers(doc) or () if t.score is None and t[0] < t[1]]
            taken = {character for t in triggers for character in range(t.start, t.end)}
            for trigger in found:
                if taken.isdisjoint(characters := range(trigger.start, trigger.end)):
                    taken.update(characters)
                    triggers.append(trigger)
            store_triggers(doc, sorted(triggers, key=lambda trigger: trigger[:2]))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the references' triggers, on the predicted tokens."""
        self._require_training()
        examples = list(examples)
        validate_examples(examples, "TriggerDetector.update")
        return super().update(examples, drop=drop, sgd=sgd, losses=losses)

    def get_loss(
        self, examples: Iterable[Example], spans_scores: tuple[Ragged, Floats2d]
    ) -> tuple[float, Any]:
        """The summed cross-entropy and its gradient, without the spans whose answer is unknown."""
        spans, scores = spans_scores
        ops = self.model.ops
        targets = [
            self._targets(example, ops.to_numpy(spans[i].dataXd))
            for i, example in enumerate(examples)
        ]
        target = ops.xp.asarray(numpy.concatenate(targets))
        loss = -(target * ops.xp.log(scores + 1e-12)).sum()
        return float(loss), scores * target.sum(axis=1, keepdims=True) - target

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score our own triggers. A Doc that came with triggers is predicted again without."""
        if self.scorer is None:
            return {}
        scored = []
        for example in examples:
            doc, triggers = example.predicted, stored_triggers(example.predicted)
            if triggers is None or any(trigger.score is None for trigger in triggers):
                doc = doc.copy()
                doc.spans.pop(TRIGGERS_KEY, None)
                doc = self(doc)
            scored.append(Example(doc, example.reference))
        return self.scorer(scored, **kwargs)

    def _found(self, doc: Doc, vectors: Floats2d) -> Iterator[Mention]:
        model, ops, labels = self.model, self.model.ops, self.labels
        candidates: Any = self.suggester([doc], ops=ops).dataXd
        words = Ragged(vectors, ops.asarray1i([len(doc)]))
        for first in range(0, len(candidates), SPANS_PER_PASS):
            spans = candidates[first : first + SPANS_PER_PASS]
            hidden = extract_spans().predict((words, Ragged(spans, ops.asarray1i([len(spans)]))))
            scores = model.get_ref("scorer").predict(model.get_ref("reducer").predict(hidden))
            scores = ops.to_numpy(scores[:, :-1])
            for row in numpy.flatnonzero(scores.max(axis=1) >= self.threshold):
                span, best = doc[slice(*spans[row].tolist())], scores[row].argmax()
                if not (span[0].is_space or span[-1].is_space):
                    yield mention_of(span, labels[best], scores[row, best])

    def _targets(self, example: Example, candidates: numpy.ndarray) -> numpy.ndarray:
        """(candidates, types and none). A row sums to 1, or to 0 if its answer is unknown."""
        target = numpy.zeros((len(candidates), self._n_labels), dtype="f")
        triggers = gold_triggers(example.reference)
        if triggers is None or not len(candidates) or not same_texts(example):
            return target
        known = numpy.ones(len(candidates), dtype=bool)
        for trigger in triggers:
            span = covering_span(example.predicted, trigger.start, trigger.end)
            rows = (candidates == (span.start, span.end)).all(axis=1)
            if trigger.label not in self.labels:
                fault = f"has the type '{trigger.label}', which '{self.name}' lacks"
            elif (span.start_char, span.end_char) != trigger[:2]:
                fault = "does not align with the tokens"
            elif not rows.any():
                fault = "is not among the suggester's spans"
            else:
                target[rows, self.labels.index(trigger.label)] = 1
                continue
            self._warn_of_gold(f"The trigger {span.text!r:.60} {fault}, so it is not learnt from.")
            known &= (candidates[:, 1] <= span.start) | (span.end <= candidates[:, 0])
        target[known & ~target.any(axis=1), -1] = 1
        return target / target.sum(axis=1, keepdims=True).clip(min=1)

    def _require_training(self) -> None:
        check_format(self.name, self.cfg["format"])
        output = self.model.get_ref("scorer")
        if not all(node.has_param(name) for node in output.walk() for name in node.param_names):
            raise untrained(self.name)
