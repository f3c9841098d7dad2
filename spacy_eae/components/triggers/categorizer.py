"""The detector that learns a fixed set of event types, with a span categorizer's model."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy
from spacy.language import Language
from spacy.ml import extract_spans
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, set_dropout_rate
from thinc.types import Floats2d, Ragged

from ...errors import EAEError
from ...events.spans import find_covering_span
from ...events.stored import Mention, make_mention
from ...events.triggers import get_gold_triggers
from ..base import Suggester, check_same_texts, load_source
from .component import TriggerDetector
from .factory import FACTORY_NAME, DetectorSettings

SPANS_PER_PASS = 4096


class SpanCategorizerDetector(TriggerDetector):
    """This detector gives each candidate span one event type or none.

    It learns from `doc._.events`, and scores in bounded memory.

    model: A span categorizer's, with the references `tok2vec`, `reducer` and `scorer`.
    suggester: Gives the spans that may be triggers.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        settings: DetectorSettings,
        scorer: Callable | None,
        suggester: Suggester,
    ) -> None:
        super().__init__(vocab, model, name, settings, scorer, labels=[])
        self.suggester = suggester

    def add_label(self, label: str) -> int:
        """Add an event type before `initialize`. Return 0 if it is known, and else 1."""
        if not isinstance(label, str):
            raise EAEError(f"An event type is a name, not {label!r}.")
        if label in self.labels:
            return 0
        if self._is_trained():
            raise EAEError(f"'{self.name}' is initialized, and cannot add '{label}'. Train anew.")
        self.cfg["labels"].append(label)
        self.vocab.strings.add(label)
        return 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        start_from: str | Path | None = None,
    ) -> None:
        """Learn the event types, and load the pretrained encoder.

        labels: Event types besides those in the data, as `spacy init labels` writes them.
        start_from: A pipeline whose detector's trained encoder takes the place of the bare one.
        """
        source = None if start_from is None else load_source(start_from, FACTORY_NAME)
        if source is not None and not isinstance(source, SpanCategorizerDetector):
            raise EAEError(
                f"start_from '{start_from}': its detector reads its event types, and needs another "
                "`model` block. `spacy-eae init-config --component event_trigger_detector "
                f"--start-from {start_from}` writes it; in Python, copy it from that pipeline's "
                f'get_pipe_config("{FACTORY_NAME}").'
            )
        if source is not None and not source._is_trained():
            raise EAEError(f"start_from '{start_from}': its detector was never initialized.")
        counts: Counter[str] = Counter()
        words = 0
        for example in get_examples():
            if (triggers := get_gold_triggers(example.reference)) is not None:
                counts.update(trigger.label for trigger in triggers)
                words += len(example.reference)
        for label in [*(labels or ()), *sorted(counts)]:
            self.add_label(label)
        if not self.labels:
            raise EAEError(
                f"'{self.name}' found no event types to learn. Initialize it with Examples whose "
                "reference Docs have doc._.events or doc._.triggers."
            )
        ops, docs = self.model.ops, [Doc(self.vocab, words=["word"])]
        spans = Ragged(ops.asarray2i([[0, 1]]), ops.asarray1i([1]))
        self.model.initialize(X=(docs, spans), Y=ops.alloc2f(1, len(self.labels) + 1))
        if source is not None:
            self.model.get_ref("tok2vec").from_bytes(source.model.get_ref("tok2vec").to_bytes())
        output = self.model.get_ref("scorer")
        if output.has_param("b"):
            # Nearly every span is no trigger. Unless told so, the encoder is bent to learn that.
            prior = numpy.log1p([*(counts[label] for label in self.labels), words])
            prior *= output.attrs.get("softmax_temperature", 1.0)
            output.set_param("b", output.ops.asarray1f(prior.tolist()))

    def predict(self, docs: Iterable[Doc]) -> list[list[Mention]]:
        """Find each Doc's triggers, the best first, without changing it. They may overlap."""
        self._require_training()
        self._limit_threads_after_fork()
        docs = list(docs)
        if not any(map(len, docs)):
            return [[] for _ in docs]
        vectors = self.model.get_ref("tok2vec").predict(docs)
        return [
            sorted(self._found(doc, rows), key=lambda trigger: -(trigger.score or 0))
            for doc, rows in zip(docs, vectors, strict=True)
        ]

    def _backpropagate(self, examples: list[Example], drop: float) -> float:
        self._require_training()
        docs = [example.predicted for example in examples]
        if not any(map(len, docs)):
            return 0.0
        spans = self.suggester(docs, ops=self.model.ops)
        if not spans.lengths.sum():
            return 0.0
        set_dropout_rate(self.model, drop)
        scores, backprop = self.model.begin_update((docs, spans))
        loss, gradient = self.get_loss(examples, (spans, scores))
        backprop(gradient)
        return loss

    def get_loss(
        self, examples: Iterable[Example], spans_scores: tuple[Ragged, Floats2d]
    ) -> tuple[float, Any]:
        """Compute the summed cross-entropy and its gradient, on spans whose answer is known.

        spans_scores: The suggester's spans, and their (spans, types and none) probabilities.
        """
        spans, scores = spans_scores
        ops = self.model.ops
        targets = [
            self._targets(example, ops.to_numpy(spans[i].dataXd))
            for i, example in enumerate(examples)
        ]
        target = ops.xp.asarray(numpy.concatenate(targets))
        loss = -(target * ops.xp.log(scores + 1e-12)).sum()
        return float(loss), scores * target.sum(axis=1, keepdims=True) - target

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
                    yield make_mention(span, labels[best], scores[row, best], predicted=True)

    def _targets(self, example: Example, candidates: numpy.ndarray) -> numpy.ndarray:
        """Give (candidates, types and none) targets. A row sums to 1, or to 0 if it is unknown."""
        target = numpy.zeros((len(candidates), len(self.labels) + 1), dtype="f")
        triggers = get_gold_triggers(example.reference)
        if triggers is None or not len(candidates) or not check_same_texts(example):
            return target
        known = numpy.ones(len(candidates), dtype=bool)
        for trigger in triggers:
            span = find_covering_span(example.predicted, trigger.start, trigger.end)
            rows = (candidates == (span.start, span.end)).all(axis=1)
            if trigger.label not in self.labels:
                fault = f"has the type '{trigger.label}', which '{self.name}' lacks"
            elif (span.start_char, span.end_char) != trigger.offsets:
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

    def _is_trained(self) -> bool:
        output = self.model.get_ref("scorer")
        return all(node.has_param(name) for node in output.walk() for name in node.param_names)

    def _require_training(self) -> None:
        if not self._is_trained():
            self._refuse_as_untrained()
