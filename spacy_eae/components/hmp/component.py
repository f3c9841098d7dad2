"""The `hmp_argument_extractor` component."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from ...encoder.shim import get_shim
from ...errors import PipelineError, locate_errors, warn
from ...events.ontology import (
    GivenOntology,
    learn_ontology,
    list_roles,
    read_types_to_find,
    restore_ontology,
)
from ...events.stored import CandidateStats, Mention, Offsets, StoredEvent
from ...loading.ready_made import fill_component
from ..base import load_source
from ..extractor import ArgumentExtractor, Prediction, get_gold_events
from .factory import FACTORY_NAME, HmpSettings
from .model import load_pretrained, load_trained, step_optimizer
from .nn.batch import Output
from .nn.network import HmpNetwork
from .nn.objective import Loss
from .nn.settings import HmpNetworkSettings, PrototypeSettings
from .prompts import Prompt, build_prompt
from .same_trigger import ArgumentSet, Choices, choose_distinct_arguments
from .slots import SlotScores, count_out_of_reach
from .windows import PIECES_PER_PASS, WindowCutter, batch_windows

MAX_RUNNERS_UP = 7


class HmpArgumentExtractor(ArgumentExtractor, HmpSettings):
    """This extractor fills a table of role slots for each window of triggers."""

    # The prompts, after the tokenizer and the ontology that they were made from.
    _prompt_cache: tuple[object, dict[str, Prompt]] = (None, {})

    @property
    def network(self) -> HmpNetwork:
        """The network is the torch module. It is an error to ask before there is one."""
        self._fill_if_bare()
        return get_shim(self.model).network or self._refuse_as_untrained()

    @property
    def trained_roles(self) -> list[str]:
        """The trained roles are those that have prototypes, whatever ontology was set since."""
        return self.cfg.get("trained_roles") or list_roles(self.ontology)

    def set_ontology(self, ontology: GivenOntology) -> None:
        """Replace the event types of a trained component, which then needs no more training.

        ontology: A dict or a YAML file. A known type with no roles or template keeps its own, or
            gets back those that it was trained with.
        """
        self._fill_if_bare()
        types, self.cfg["trained_roles"] = read_types_to_find(ontology), self.trained_roles
        # For a later call, which may name a type that this one drops or changes.
        own = {"ontology": self.label_data, "calibration": self.cfg.get("calibration", {})}
        original = self.cfg.setdefault("original", own)
        trained = restore_ontology(original["ontology"])
        self._store_ontology(now := learn_ontology([], types, self.ontology | trained))
        self.cfg["calibration"] = {
            name: c
            for name, c in original["calibration"].items()
            if now.get(name) == trained.get(name)
        }
        # It refuses a prompt that is too long.
        self.make_window_cutter(self.multi_event_inference)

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
        source = None if start_from is None else load_source(start_from, FACTORY_NAME)
        if self.cfg.pop("ready_made", False):
            self._store_ontology({})
        self._learn_ontology(get_examples(), labels, ontology, source.ontology if source else {})
        for key in ("trained_roles", "calibration", "original"):
            self.cfg.pop(key, None)
        roles = self.trained_roles
        if source is None:
            load_pretrained(self.model, roles)
        else:
            with locate_errors(f"start_from '{start_from}'"):
                load_trained(self.model, roles, source.network, source.trained_roles)
        self._report_reach(get_examples())

    def predict(self, docs: Iterable[Doc]) -> list[Prediction | None]:
        """Find the arguments of each Doc's triggers, without changing the Docs.

        RETURNS: For each Doc a prediction, or None if it has no `doc.spans["triggers"]`.
        """
        cut = self.make_window_cutter(self.multi_event_inference)
        self._limit_threads_after_fork()
        docs = list(docs)
        triggers = [self._triggers(doc) for doc in docs]
        windows = [w for i, doc in enumerate(docs) for w in cut(i, doc, triggers[i] or ())]
        runners_up = MAX_RUNNERS_UP if self.distinct_events else 0
        found, calibration = defaultdict(list), self.cfg.get("calibration", {})
        proposed: dict[tuple[int, int], list[Mention]] = defaultdict(list)
        for batch in batch_windows(windows, PIECES_PER_PASS):
            scores = self.model.predict(batch)
            for doc_index, event, choices in scores.choices(runners_up, calibration):
                if kept := [span for span in choices if span.score >= self.threshold]:
                    found[doc_index, event].append(kept)
            for doc_index, event, spans in (
                scores.proposals(self.proposals) if self.proposals else ()
            ):
                proposed[doc_index, event] += spans

        def assemble(i: int, own: Sequence[Mention]) -> Prediction:
            events = _assemble_events(own, [found[i, j] for j in range(len(own))])
            if not self.proposals:
                return Prediction(events)
            rows = [_pool_proposals(trigger, proposed[i, j]) for j, trigger in enumerate(own)]
            return Prediction(events, CandidateStats(rows))

        return [None if own is None else assemble(i, own) for i, own in enumerate(triggers)]

    def _fill_if_bare(self) -> None:
        """Take the small pipeline's weights, if nothing says that it is to be trained."""
        shim = get_shim(self.model)
        if shim.network is None and not self.labels and self.vocab.lang == "en":
            unset = HmpNetworkSettings(PrototypeSettings(), precision=shim.settings.precision)
            if shim.settings == unset:
                fill_component(self, FACTORY_NAME)
                # So that a later `initialize` learns only the types of its own data.
                self.cfg["ready_made"] = True

    def _backpropagate(self, examples: list[Example], drop: float) -> float:
        cut = self.make_window_cutter(self.multi_event_training)
        ontology, windows, total = self.ontology, [], 0.0
        for i, example in enumerate(examples):
            events = get_gold_events(example)
            self._report_unlearnable(example.predicted, events, ontology)
            windows += cut(i, example.predicted, [event.trigger for event in events])
        slots = sum(len(row.prompt.slots) for window in windows for row in window.rows)
        self.network.start_training_pass(drop)
        for batch in batch_windows(windows, PIECES_PER_PASS):
            scores, backprop = self.model.begin_update(batch)
            loss, gradient, assignment = self._loss(examples, scores)
            if assignment is not None:
                self.network.prototypes.pending.append(assignment)
            share = len(gradient.start) / slots
            backprop(Output(*(part * share for part in gradient)))
            total += loss * share
        return total

    def get_loss(self, examples: Sequence[Example], scores: SlotScores) -> tuple[float, Output]:
        """Compute the mean loss over slots, and its gradient.

        scores: The model's output for some of the examples' windows.
        """
        loss = self._loss(examples, scores)
        return loss.value, loss.gradient

    def finish_update(self, sgd: Optimizer) -> None:
        """Step the optimizer, and move the prototypes towards the arguments seen since the last."""
        self.network.prototypes.step()
        step_optimizer(self.model, sgd)

    def _loss(self, examples: Sequence[Example], scores: SlotScores) -> Loss:
        gold = {i: get_gold_events(examples[i]) for i in {window.doc for window in scores.windows}}
        classes = {role: i for i, role in enumerate(self.trained_roles, 1)}
        return scores.loss(gold, classes, self.network.prototypes)

    def _report_reach(self, examples: Iterable[Example]) -> None:
        cut = self.make_window_cutter(self.multi_event_training)
        lost: Counter[str] = Counter()
        for example in examples:
            events = get_gold_events(example)
            for window in cut(0, example.predicted, [event.trigger for event in events]):
                lost += count_out_of_reach(window, events)
        if lost:
            warn(
                f"{lost.total()} training arguments are out of the model's reach: {lost['window']} "
                f"outside their window (raise `context`), and {lost['slots']} beyond their role's "
                "slots (give counts in an ontology file)."
            )

    def make_window_cutter(self, multi_event: bool) -> WindowCutter:
        """Make what cuts a Doc's windows. multi_event: Whether nearby events share one."""
        network = self.network
        tokenizer, limit = network.tokenizer, network.transformer.config.max_pieces
        if self.max_pieces > limit:
            raise PipelineError(
                f"max_pieces is {self.max_pieces}; this encoder reads {limit} at most."
            )
        ontology = self.ontology
        # As text, since dicts are equal whatever the order of their roles.
        if self._prompt_cache[0] != (key := (tokenizer, repr(ontology))):
            prompts = {
                name: build_prompt(name, entry, tokenizer) for name, entry in ontology.items()
            }
            for name, prompt in prompts.items():
                if len(prompt.ids) > limit:
                    raise PipelineError(
                        f"The prompt of '{name}' has {len(prompt.ids)} pieces, and this encoder "
                        f"reads {limit}. Give it a shorter template or fewer slots in an ontology."
                    )
            self._prompt_cache = (key, prompts)
        prompts = self._prompt_cache[1]
        return WindowCutter(tokenizer, prompts, self.context, self.max_pieces, multi_event)


def _assemble_events(
    triggers: Sequence[Mention], slots: Sequence[Sequence[Choices]]
) -> list[StoredEvent]:
    taken: dict[tuple[int, int, str], set[ArgumentSet]] = defaultdict(set)
    return [
        StoredEvent(trigger, _merge_repeats(choose_distinct_arguments(choices, taken[trigger.key])))
        for trigger, choices in zip(triggers, slots, strict=True)
    ]


def _pool_proposals(trigger: Mention, spans: Iterable[Mention]) -> dict[str, Any]:
    """List an event's proposed spans without their roles, each with the chance that it has any."""
    missed: dict[Offsets, float] = defaultdict(lambda: 1.0)
    for span in spans:
        missed[span.offsets] *= 1 - (span.score or 0)
    scores = [1 - chance for chance in missed.values()]
    return {"trigger": list(trigger.offsets), "spans": list(map(list, missed)), "scores": scores}


def _merge_repeats(arguments: Iterable[Mention]) -> list[Mention]:
    """Sort arguments by place. Of slots that chose one span for one role, the best stays."""
    ordered = sorted(arguments, key=lambda argument: (argument.key, argument.score))
    return list({argument.key: argument for argument in ordered}.values())
