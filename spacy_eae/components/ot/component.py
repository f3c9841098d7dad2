"""The `ot_pruned_eae` component."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab

from ...encoder.shim import get_shim
from ...errors import warn
from ...events.extensions import register_extensions
from ...events.inputs import copy_tokens
from ...events.ontology import list_roles
from ...events.spans import find_covering_span
from ...events.stored import CandidateStats, Mention, StoredEvent
from ...events.triggers import get_stored_triggers, store_triggers
from ..base import Suggester, reads_triggers
from ..extractor import ArgumentExtractor, Prediction, get_gold_events
from .decoding import decode_roles
from .factory import OtSettings
from .inputs import CandidateBuilder, DocInput, make_doc_input
from .model import Gradient, OtModel, PairPrediction, accumulate_gradients, build_network
from .nn.network import PairNetwork, PairOutput
from .suggesters import get_proposals, suggest_nothing, suggest_proposals
from .targets import PairTarget, compute_pair_loss, sample_targets
from .windows import Pair

SAMPLE_DOCS = 10
SCORED_PER_BATCH = 128


class OtPrunedExtractor(ArgumentExtractor, OtSettings):
    """This extractor gives roles to candidate spans, over pruned dependency trees.

    suggester: Gives a Doc's candidates, in the form of spancat's suggesters.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: OtModel,
        name: str,
        settings: OtSettings,
        scorer: Callable | None,
        suggester: Suggester,
    ) -> None:
        register_extensions(needed=["dep_tree"])
        super().__init__(vocab, model, name, settings, scorer)
        self.suggester = suggester

    @property
    def network(self) -> PairNetwork | None:
        """The network is the torch module, or None before there is one."""
        return get_shim(self.model.get_ref("network")).network

    @property
    def candidates_key(self) -> str | None:
        """This key names the span group that the suggester reads, if it has a `spans_key`."""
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
        classes = 1 + len(list_roles(self.ontology))
        build_network(self.model, docs or [Doc(self.vocab, words=["word"])], classes)
        self._report_reach(get_examples())

    def predict(self, docs: Iterable[Doc]) -> list[Prediction | None]:
        """Find the arguments of each Doc's triggers, without changing the Docs.

        RETURNS: For each Doc a prediction, or None if it has no `doc.spans["triggers"]`.
        """
        build = self.make_candidate_builder()
        self._limit_threads_after_fork()
        docs = list(docs)
        triggers = [self._triggers(doc) for doc in docs]
        inputs = [
            DocInput(doc, doc, found) for doc, found in zip(docs, triggers, strict=True) if found
        ]
        results = iter(self._predict_inputs(build, inputs))
        nothing = Prediction([], CandidateStats())
        return [
            None if found is None else next(results) if found else nothing for found in triggers
        ]

    def _backpropagate(self, examples: list[Example], drop: float) -> float:
        targets = self._sample_targets(examples)
        links = sum(len(target.role_ids) for target in targets.values())

        def mean_loss(pairs: Sequence[Pair], output: PairOutput) -> tuple[float, Gradient]:
            loss, (d_logits, d_penalty) = self.get_loss([targets[pair] for pair in pairs], output)
            return loss / links, (d_logits / links, d_penalty / links)

        docs = [
            self._show_triggers(eg.predicted, [event.trigger for event in get_gold_events(eg)])
            for eg in examples
        ]
        if not any(map(len, docs)):
            return 0.0
        return accumulate_gradients(self.model, docs, [*targets], mean_loss, drop)

    def get_loss(self, targets: Sequence[PairTarget], output: PairOutput) -> tuple[float, Gradient]:
        """Compute the summed loss over some pairs, and its gradient."""
        return compute_pair_loss(targets, output)

    def _sample_targets(self, examples: Sequence[Example]) -> dict[Pair, PairTarget]:
        build = self.make_candidate_builder()
        if self.suggester is suggest_proposals:
            # Their scores say which spans are arguments, so only the roles are left to learn.
            build = replace(build, suggester=suggest_nothing)
        gold = [get_gold_events(example) for example in examples]
        inputs = [
            make_doc_input(example, [event.trigger for event in events], self.candidates_key)
            for example, events in zip(examples, gold, strict=True)
        ]
        for doc_input, events in zip(inputs, gold, strict=True):
            self._report_unlearnable(doc_input.doc, events, build.ontology)
        classes = {role: i for i, role in enumerate(list_roles(build.ontology), 1)}
        targets: dict[Pair, PairTarget] = {}
        for number, event, window, candidates in build(inputs):
            trigger, arguments = gold[number][event].trigger, gold[number][event].arguments
            roles = {role: classes[role] for role in build.ontology[trigger.label].roles}
            doc = inputs[number].doc
            for span, target in sample_targets(
                doc, window, candidates, arguments, roles, self.negatives
            ):
                targets[window.pair(span, self.margin)] = target
        return targets

    def _predict_inputs(
        self, build: CandidateBuilder, inputs: Sequence[DocInput]
    ) -> list[Prediction]:
        triggers = list(build(inputs))
        by_event = [[one.window.pair(s, self.margin) for s in one.candidates] for one in triggers]
        pairs = [pair for event_pairs in by_event for pair in event_pairs]
        docs = [self._show_triggers(encoded, given) for _, encoded, given in inputs]
        predictions = self.model.predict((docs, pairs)) if pairs else {}
        classes = {role: i for i, role in enumerate(list_roles(build.ontology), 1)}
        by_input = defaultdict(list)
        for one, event_pairs in zip(triggers, by_event, strict=True):
            by_input[one.doc_input].append((one.event, event_pairs))
        return [
            self._assemble(doc_input, by_input[number], predictions, classes)
            for number, doc_input in enumerate(inputs)
        ]

    def _show_triggers(self, doc: Doc, triggers: Sequence[Mention]) -> Doc:
        """Give the Doc for the tok2vec layer: a copy with these triggers, if that reads any."""
        if not reads_triggers(self.model):
            return doc
        store_triggers(copy := copy_tokens(doc), triggers)
        return copy

    def _assemble(
        self,
        doc_input: DocInput,
        pairs_by_event: Sequence[tuple[int, list[Pair]]],
        predictions: Mapping[Pair, PairPrediction],
        classes: Mapping[str, int],
    ) -> Prediction:
        doc, _, triggers = doc_input
        arguments: dict[int, list[Mention]] = defaultdict(list)
        proposals = get_proposals(doc) if self.suggester is suggest_proposals else {}
        considered, off_path, kept = [], 0, 0
        for event, pairs in pairs_by_event:
            scored = [predictions[pair] for pair in pairs]
            chars = [[doc[start].idx, doc[start:end].end_char] for _, (start, end) in pairs]
            considered.append({"trigger": list(triggers[event].offsets), "spans": chars})
            off_path += sum(len(pair.window) - len(predictions[pair].path) for pair in pairs)
            kept += sum(len(prediction.kept) for prediction in scored)
            own = proposals.get(triggers[event].offsets)
            chances = [own[pair.candidate] for pair in pairs] if own else None
            links = self.decode_links(scored, triggers[event].label, classes, chances)
            for number, role, score in links:
                words = {"path": scored[number].path, "kept": scored[number].kept}
                why = {name: [doc[i].idx for i in words[name].tolist()] for name in words}
                start, end = chars[number]
                arguments[event].append(
                    Mention(start, end, role, score, explanation=why if self.explain else None)
                )
        events = [StoredEvent(trigger, arguments[i]) for i, trigger in enumerate(triggers)]
        return Prediction(events, CandidateStats(considered, off_path, kept))

    def decode_links(
        self,
        predictions: Sequence[PairPrediction],
        event_type: str,
        classes: Mapping[str, int],
        chances: Sequence[float] | None = None,
    ) -> list[tuple[int, str, float]]:
        """Choose one event's arguments, each as a candidate's number, a role and a score.

        chances: How likely each candidate is to be an argument, if its suggester says so.
        """
        if not predictions:
            return []
        counts = self.cfg["ontology"][event_type]["roles"]
        room = {classes[role]: count for role, count in counts.items()}
        links = decode_roles(
            numpy.stack([prediction.logits for prediction in predictions]),
            room if self.decoding == "constrained" else None,
            self.threshold,
            self.extra_role_threshold,
            chances,
        )
        names = list(classes)
        return [(link.candidate, names[link.role - 1], link.score) for link in links]

    def _predict_for_scoring(self, pending: Sequence[tuple[Example, Doc]]) -> None:
        # The predicted Docs hold the parses and the vectors that upstream components gave.
        for batch in minibatch(pending, SCORED_PER_BATCH):
            triggers = [
                (eg, doc, given) for eg, doc in batch if (given := get_stored_triggers(doc))
            ]
            inputs = [
                make_doc_input(_same_text(eg, doc), given, self.candidates_key)
                for eg, doc, given in triggers
            ]
            results = self._predict_inputs(self.make_candidate_builder(), inputs)
            self.set_annotations([doc for _, doc, _ in triggers], results)

    def _report_reach(self, examples: Iterable[Example]) -> None:
        lost = 0
        for example in examples:
            doc = example.reference
            for event in get_gold_events(example):
                centre, *spans = (find_covering_span(doc, *m.offsets) for m in event.mentions)
                reach = [max(centre.start - span.start, span.end - centre.end) for span in spans]
                lost += sum(tokens > self.context for tokens in reach)
        if lost:
            warn(f"{lost} training arguments lie outside their window. Raise `context`.")

    def make_candidate_builder(self) -> CandidateBuilder:
        """Make what finds each trigger's window and candidates, with the present settings."""
        if self.network is None:
            self._refuse_as_untrained()
        self.check_settings()
        return CandidateBuilder(
            self.name, self.ontology, self.suggester, self.context, self.sentences
        )


def _same_text(example: Example, bare: Doc) -> Example:
    """Replace a predicted Doc of another text, in which gold offsets would mean nothing."""
    return example if example.predicted.text == bare.text else Example(bare, example.reference)
