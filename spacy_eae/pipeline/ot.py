"""The `ot_pruned_eae` component."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..anchors import covering_span
from ..errors import EAEError, warn
from ..events import Mention, StoredEvent, register_extensions, stored_triggers
from ..layers.ot import Gradient, OtModel, Reading, accumulate_gradients, build_network, network_of
from ..layers.pairs import Pair
from ..nn.pairs import PairOutput
from ..ontology import role_names
from ..search import Search, store_search
from .base import (
    ArgumentExtractor,
    gold_events,
    limit_threads_after_fork,
    untrained,
)
from .decoding import decode
from .lessons import Lesson, lesson_loss, lessons
from .questions import Asker, Question, question_of
from .suggesters import Suggester

DECODINGS = ("standard", "constrained")
SAMPLE_DOCS = 10
SCORED_PER_BATCH = 128


class Answer(NamedTuple):
    events: list[StoredEvent]
    search: Search


class OtPrunedExtractor(ArgumentExtractor):
    """Gives roles to candidate spans, over pruned dependency trees (Veyseh et al., 2022).

    suggester: Gives a Doc's candidates, in the form of spancat's suggesters.
    decoding: "constrained" keeps to the event type's roles and counts; "standard" does not.
    threshold: The lowest score of an argument that is kept.
    extra_role_threshold: The lowest score of a span's second or later role.
    context: How many tokens a window shows on each side of its trigger.
    sentences: The most sentences in a window, an odd number; None for no such limit.
    margin: How many tokens a pair reads beyond its spans and their path; None for all the window.
    negatives: About how many candidates without a role a step takes for each event; None for all.
    explain: Whether each argument gets its `explanation`.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: OtModel,
        name: str,
        *,
        suggester: Suggester,
        decoding: str,
        threshold: float,
        extra_role_threshold: float,
        context: int,
        sentences: int | None,
        margin: int | None,
        negatives: int | None,
        explain: bool,
        scorer: Callable | None,
    ) -> None:
        register_extensions(needed=["dep_tree"])
        super().__init__(vocab, model, name, scorer)
        self.suggester = suggester
        self.decoding = decoding
        self.threshold = threshold
        self.extra_role_threshold = extra_role_threshold
        self.context = context
        self.sentences = sentences
        self.margin = margin
        self.negatives = negatives
        self.explain = explain
        self._check_settings()

    @property
    def candidates_key(self) -> str | None:
        """The key of the span group that the suggester reads, if it has a `spans_key`."""
        return getattr(self.suggester, "keywords", {}).get("spans_key")

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
        ontology: str | Path | None = None,
    ) -> None:
        """Learn the ontology, and start the tok2vec layer and the network.

        labels: A `label_data`, as `spacy init labels` writes it.
        ontology: A YAML file, which overrules the data on whatever it gives.
        """
        self._learn_ontology(get_examples(), labels, ontology)
        docs = list(islice(filter(len, (eg.predicted for eg in get_examples())), SAMPLE_DOCS))
        classes = 1 + len(role_names(self.ontology))
        build_network(self.model, docs or [Doc(self.vocab, words=["word"])], classes)
        self._report_reach(get_examples())

    def predict(self, docs: Iterable[Doc]) -> list[Answer | None]:
        """The events of each Doc as plain values, or None where it has no triggers key."""
        ask = self._asker()
        limit_threads_after_fork(self._process)
        docs = list(docs)
        triggers = [self._triggers(doc) for doc in docs]
        questions = [
            Question(doc, doc, own) for doc, own in zip(docs, triggers, strict=True) if own
        ]
        answers = iter(self._answer(ask, questions))
        nothing = Answer([], Search([], 0, 0))
        return [None if own is None else next(answers) if own else nothing for own in triggers]

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Any]) -> None:
        """Write what `predict` returned to `doc._.events`, in place of what was there."""
        docs = list(docs)
        super().set_annotations(docs, [answer and answer.events for answer in predictions])
        for doc, answer in zip(docs, predictions, strict=True):
            if answer is not None:
                store_search(doc, answer.search)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the references' events, on their own triggers."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "OtPrunedExtractor.update")
        taught = self._lessons(examples)
        links = sum(len(lesson.classes) for lesson in taught.values())

        def mean_loss(pairs: Sequence[Pair], output: PairOutput) -> tuple[float, Gradient]:
            loss, (d_logits, d_penalty) = self.get_loss([taught[pair] for pair in pairs], output)
            return loss / links, (d_logits / links, d_penalty / links)

        docs = [example.predicted for example in examples]
        if any(map(len, docs)):
            losses[self.name] += accumulate_gradients(self.model, docs, [*taught], mean_loss, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def get_loss(self, taught: Sequence[Lesson], output: PairOutput) -> tuple[float, Gradient]:
        """The summed loss over some pairs, and its gradient."""
        return lesson_loss(taught, output)

    def _lessons(self, examples: Sequence[Example]) -> dict[Pair, Lesson]:
        ask = self._asker()
        gold = [gold_events(example) for example in examples]
        questions = [
            question_of(example, [event.trigger for event in events], self.candidates_key)
            for example, events in zip(examples, gold, strict=True)
        ]
        for question, events in zip(questions, gold, strict=True):
            self._report_unlearnable(question.doc, events, ask.ontology)
        classes = {role: i for i, role in enumerate(role_names(ask.ontology), 1)}
        taught: dict[Pair, Lesson] = {}
        for number, event, window, candidates in ask(questions):
            trigger, arguments = gold[number][event]
            own = {role: classes[role] for role in ask.ontology[trigger.label].roles}
            doc = questions[number].doc
            for span, lesson in lessons(doc, window, candidates, arguments, own, self.negatives):
                taught[window.pair(span, self.margin)] = lesson
        return taught

    def _answer(self, ask: Asker, questions: Sequence[Question]) -> list[Answer]:
        asked = list(ask(questions))
        by_event = [[one.window.pair(s, self.margin) for s in one.candidates] for one in asked]
        pairs = [pair for own in by_event for pair in own]
        docs = [question.encoded for question in questions]
        readings = self.model.predict((docs, pairs)) if pairs else {}
        classes = {role: i for i, role in enumerate(role_names(ask.ontology), 1)}
        by_question = defaultdict(list)
        for one, own in zip(asked, by_event, strict=True):
            by_question[one.question].append((one.event, own))
        return [
            self._assemble(question, by_question[number], readings, classes)
            for number, question in enumerate(questions)
        ]

    def _assemble(
        self,
        question: Question,
        pairs_by_event: Sequence[tuple[int, list[Pair]]],
        readings: Mapping[Pair, Reading],
        classes: Mapping[str, int],
    ) -> Answer:
        doc, _, triggers = question
        arguments: dict[int, list[Mention]] = defaultdict(list)
        considered, off_path, kept = [], 0, 0
        for event, pairs in pairs_by_event:
            own = [readings[pair] for pair in pairs]
            chars = [[doc[start].idx, doc[start:end].end_char] for _, (start, end) in pairs]
            considered.append([list(triggers[event][:2]), *chars])
            off_path += sum(len(pair.window) - len(readings[pair].path) for pair in pairs)
            kept += sum(len(reading.kept) for reading in own)
            for number, role, score in self._links(own, triggers[event].label, classes):
                why = [[doc[i].idx for i in words.tolist()] for words in own[number][1:]]
                start, end = chars[number]
                arguments[event].append(
                    Mention(start, end, role, score, why if self.explain else None)
                )
        events = [StoredEvent(trigger, arguments[i]) for i, trigger in enumerate(triggers)]
        return Answer(events, Search(considered, off_path, kept))

    def _links(
        self, readings: Sequence[Reading], event_type: str, classes: Mapping[str, int]
    ) -> list[tuple[int, str, float]]:
        if not readings:
            return []
        counts = self.cfg["ontology"][event_type]["roles"]
        room = {classes[role]: count for role, count in counts.items()}
        links = decode(
            numpy.stack([reading.logits for reading in readings]),
            room if self.decoding == "constrained" else None,
            self.threshold,
            self.extra_role_threshold,
        )
        names = list(classes)
        return [(link.candidate, names[link.role - 1], link.score) for link in links]

    def _predict_for_scoring(self, unanswered: Sequence[tuple[Example, Doc]]) -> None:
        # The predicted Docs hold the parses and the vectors that upstream components gave.
        for batch in minibatch(unanswered, SCORED_PER_BATCH):
            asked = [(eg, doc, own) for eg, doc in batch if (own := stored_triggers(doc))]
            questions = [
                question_of(_same_text(eg, doc), own, self.candidates_key) for eg, doc, own in asked
            ]
            answers = self._answer(self._asker(), questions)
            self.set_annotations([doc for _, doc, _ in asked], answers)

    def _report_reach(self, examples: Iterable[Example]) -> None:
        lost = 0
        for example in examples:
            doc = example.reference
            for trigger, arguments in gold_events(example):
                centre = covering_span(doc, trigger.start, trigger.end)
                spans = [covering_span(doc, argument.start, argument.end) for argument in arguments]
                reach = [max(centre.start - span.start, span.end - centre.end) for span in spans]
                lost += sum(tokens > self.context for tokens in reach)
        if lost:
            warn(f"{lost} training arguments lie outside their window. Raise `context`.")

    def _asker(self) -> Asker:
        if network_of(self.model) is None:
            raise untrained(self.name)
        self._check_settings()
        return Asker(self.name, self.ontology, self.suggester, self.context, self.sentences)

    def _check_settings(self) -> None:
        if self.decoding not in DECODINGS:
            raise EAEError(f"decoding is {self.decoding!r}. Choose from {', '.join(DECODINGS)}.")
        for key in ("threshold", "extra_role_threshold"):
            if not 0 <= getattr(self, key) <= 1:
                raise EAEError(f"{key} is {getattr(self, key)}. Choose from 0 to 1.")
        if self.context < 1 or (self.negatives is not None and self.negatives < 1):
            raise EAEError("context and negatives must be above zero.")
        if self.margin is not None and self.margin < 0:
            raise EAEError("margin cannot be negative. Choose null to read the whole window.")
        if self.sentences is not None and (self.sentences < 1 or self.sentences % 2 == 0):
            raise EAEError(
                f"sentences is {self.sentences}. A window has the trigger's sentence and as many "
                "on each side: choose 1, 3, 5 and so on, or null for no limit."
            )


def _same_text(example: Example, bare: Doc) -> Example:
    """Gold offsets mean nothing in a predicted Doc with another text."""
    return example if example.predicted.text == bare.text else Example(bare, example.reference)
