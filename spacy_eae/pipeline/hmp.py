"""The `hmp_argument_extractor` component."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer

from ..errors import EAEError, PipelineError, located, warn
from ..events import Mention, StoredEvent
from ..layers.hmp import HmpModel, load_from, load_pretrained, network_of, step
from ..layers.prompts import Prompt, build_prompt
from ..layers.slots import SlotScores, out_of_reach
from ..layers.windows import WindowCutter, by_length
from ..nn.network import HmpNetwork, Output
from ..nn.objective import Loss
from ..ontology import role_names
from ..pipelines import load_pipeline
from .base import (
    ArgumentExtractor,
    Prediction,
    gold_events,
    limit_threads_after_fork,
    untrained,
)
from .twins import Answer, Choices, distinct_arguments

PIECES_PER_PASS = 2048
MAX_RUNNERS_UP = 7


class HmpArgumentExtractor(ArgumentExtractor):
    """Fills a table of role slots for each window of triggers (Zhang et al., ACL 2024).

    threshold: The lowest score of an argument that is kept.
    context: How many pieces a window shows on each side of its triggers.
    max_pieces: The longest window.
    multi_event_training, multi_event_inference: Whether nearby events share a window.
    distinct_events: Whether an event that would repeat another takes a runner-up span.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: HmpModel,
        name: str,
        *,
        threshold: float,
        context: int,
        max_pieces: int,
        multi_event_training: bool,
        multi_event_inference: bool,
        scorer: Callable | None,
        distinct_events: bool = False,
    ) -> None:
        if not 0 <= threshold <= 1:
            raise EAEError(f"threshold is {threshold}. Choose from 0 to 1.")
        if not 0 < 2 * context < max_pieces - 4:
            raise EAEError(
                f"context = {context} does not fit max_pieces = {max_pieces}: a window holds a "
                "positive context on both sides, a trigger and four special pieces."
            )
        super().__init__(vocab, model, name, scorer)
        self.threshold = threshold
        self.context = context
        self.max_pieces = max_pieces
        self.multi_event_training = multi_event_training
        self.multi_event_inference = multi_event_inference
        self.distinct_events = distinct_events
        self._prompt_cache: tuple[object, dict[str, Prompt]] = (None, {})

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | None = None,
        ontology: str | Path | None = None,
        start_from: str | Path | None = None,
    ) -> None:
        """Learn the ontology, load the pretrained encoder and place the prototypes.

        labels: A `label_data`, as `spacy init labels` writes it.
        ontology: A YAML file, which overrules the data on whatever it gives.
        start_from: A pipeline whose trained weights take the place of the bare encoder.
        """
        source = None if start_from is None else _trained_extractor(start_from)
        self._learn_ontology(get_examples(), labels, ontology, source.ontology if source else {})
        roles = role_names(self.ontology)
        if source is None:
            load_pretrained(self.model, roles)
        else:
            with located(f"start_from '{start_from}'"):
                load_from(self.model, roles, source._network, role_names(source.ontology))
        self._report_reach(get_examples())

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        """The events of each Doc as plain values, or None where it has no triggers key."""
        cut = self._cutter(self.multi_event_inference)
        limit_threads_after_fork(self._process)
        docs = list(docs)
        triggers = [self._triggers(doc) for doc in docs]
        windows = [w for i, doc in enumerate(docs) for w in cut(i, doc, triggers[i] or ())]
        runners_up = MAX_RUNNERS_UP if self.distinct_events else 0
        found = defaultdict(list)
        for batch in by_length(windows, PIECES_PER_PASS):
            for doc_index, event, choices in self.model.predict(batch).choices(runners_up):
                if kept := [span for span in choices if span.score >= self.threshold]:
                    found[doc_index, event].append(kept)
        return [
            None if own is None else _events(own, [found[i, j] for j in range(len(own))])
            for i, own in enumerate(triggers)
        ]

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the references' events, on their own triggers and the predicted tokens."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, "HmpArgumentExtractor.update")
        cut = self._cutter(self.multi_event_training)
        ontology, windows = self.ontology, []
        for i, example in enumerate(examples):
            events = gold_events(example)
            self._report_unlearnable(example.predicted, events, ontology)
            windows += cut(i, example.predicted, [event.trigger for event in events])
        slots = sum(len(row.prompt.slots) for window in windows for row in window.rows)
        for batch in by_length(windows, PIECES_PER_PASS):
            with self._network.dropout(drop):
                scores, backprop = self.model.begin_update(batch)
            loss, gradient, assignment = self._loss(examples, scores)
            if assignment is not None:
                self._network.prototypes.pending.append(assignment)
            share = len(gradient.start) / slots
            backprop(Output(*(part * share for part in gradient)))
            losses[self.name] += loss * share
        if sgd:
            self.finish_update(sgd)
        return losses

    def get_loss(self, examples: Sequence[Example], scores: SlotScores) -> tuple[float, Output]:
        """The mean loss over the slots of some of the examples' windows, and its gradient."""
        return self._loss(examples, scores)[:2]

    def finish_update(self, sgd: Optimizer) -> None:
        """Step the optimizer, and move the prototypes towards the arguments seen since the last."""
        self._network.prototypes.step()
        step(self.model, self._network, sgd)

    def _loss(self, examples: Sequence[Example], scores: SlotScores) -> Loss:
        gold = {i: gold_events(examples[i]) for i in {window.doc for window in scores.windows}}
        classes = {role: i for i, role in enumerate(role_names(self.ontology), 1)}
        return scores.loss(gold, classes, self._network.prototypes)

    def _report_reach(self, examples: Iterable[Example]) -> None:
        cut = self._cutter(self.multi_event_training)
        lost: Counter[str] = Counter()
        for example in examples:
            events = gold_events(example)
            for window in cut(0, example.predicted, [event.trigger for event in events]):
                lost += out_of_reach(window, events)
        if lost:
            warn(
                f"{lost.total()} training arguments are out of the model's reach: {lost['window']} "
                f"outside their window (raise `context`), and {lost['slots']} beyond their role's "
                "slots (give counts in an ontology file)."
            )

    @property
    def _network(self) -> HmpNetwork:
        network = network_of(self.model)
        if network is None:
            raise untrained(self.name)
        return network

    def _cutter(self, multi_event: bool) -> WindowCutter:
        network = self._network
        tokenizer, limit = network.tokenizer, network.transformer.max_pieces
        if self.max_pieces > limit:
            raise PipelineError(
                f"max_pieces is {self.max_pieces}; this encoder reads {limit} at most."
            )
        ontology = self.ontology
        if self._prompt_cache[0] != (tokenizer, ontology):
            prompts = {name: build_prompt(name, own, tokenizer) for name, own in ontology.items()}
            for name, prompt in prompts.items():
                if len(prompt.ids) > limit:
                    raise PipelineError(
                        f"The prompt of '{name}' has {len(prompt.ids)} pieces, and this encoder "
                        f"reads {limit}. Give it a shorter template or fewer slots in an ontology."
                    )
            self._prompt_cache = ((tokenizer, ontology), prompts)
        prompts = self._prompt_cache[1]
        return WindowCutter(tokenizer, prompts, self.context, self.max_pieces, multi_event)


def _trained_extractor(pipeline: str | Path) -> HmpArgumentExtractor:
    with located("start_from"):
        nlp = load_pipeline(str(pipeline), exclude=["event_trigger_detector"])
        for _, pipe in nlp.components:
            if isinstance(pipe, HmpArgumentExtractor):
                return pipe
        raise EAEError(f"the pipeline '{pipeline}' has no hmp_argument_extractor")


def _events(triggers: Sequence[Mention], slots: Sequence[Sequence[Choices]]) -> list[StoredEvent]:
    taken: dict[tuple[int, int, str], set[Answer]] = defaultdict(set)
    return [
        StoredEvent(trigger, _merged(distinct_arguments(own, taken[trigger[:3]])))
        for trigger, own in zip(triggers, slots, strict=True)
    ]


def _merged(arguments: Iterable[Mention]) -> list[Mention]:
    """In text order; slots of one role that chose the same span give one, with the best score."""
    return list({argument[:3]: argument for argument in sorted(arguments)}.values())
