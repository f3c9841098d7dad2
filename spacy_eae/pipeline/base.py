"""What an argument extractor does whatever its model: labels, triggers, annotation, scoring."""

import os
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import EAEError, FewWarnings, PipelineError, warn
from ..events import (
    EVENTS_KEY,
    Mention,
    StoredEvent,
    anchor_triggers,
    register_extensions,
    store_events,
    stored_events,
    stored_triggers,
    without_arguments,
)
from ..limits import check_triggers
from ..ontology import (
    DEFAULT_MAX_SPAN,
    EventType,
    GivenType,
    Ontology,
    learn_ontology,
    parse_ontology,
    read_ontology,
)

PIPELINE_FORMAT = 1

Prediction = list[StoredEvent] | None


class ArgumentExtractor(TrainablePipe):
    """Reads `doc._.triggers`, writes `doc._.events`.

    `cfg` is saved, and overwrites the config on loading, so it holds no run-time setting.
    """

    def __init__(self, vocab: Vocab, model: Model, name: str, scorer: Callable | None) -> None:
        register_extensions()
        super().__init__(vocab, model, name, format=PIPELINE_FORMAT, ontology={})
        self.scorer = scorer
        self._process = os.getpid()
        self._warn_of_gold = FewWarnings()

    @property
    def labels(self) -> tuple[str, ...]:
        """The event types."""
        return tuple(self.cfg["ontology"])

    @property
    def label_data(self) -> dict[str, Any]:
        """The ontology in the form of its file, as `initialize` takes it back."""
        return deepcopy(self.cfg["ontology"])

    @property
    def ontology(self) -> Ontology:
        check_format(self.name, self.cfg["format"])
        return {name: EventType(**entry) for name, entry in self.cfg["ontology"].items()}

    def add_label(self, label: str) -> int:
        """Add an event type before `initialize`, which learns its roles.

        Returns 0 if it is known, else 1.
        """
        if not isinstance(label, str) or not label:
            raise EAEError(f"An event type is a name, not {label!r}.")
        if label in self.cfg["ontology"]:
            return 0
        if any(entry["roles"] for entry in self.cfg["ontology"].values()):
            raise EAEError(
                f"'{self.name}' is initialized, so a new event type '{label}' would have no roles, "
                "and get no arguments. Train a new component on data or an ontology with that "
                "type; hmp_argument_extractor can start from this one's weights by `start_from`."
            )
        self.cfg["ontology"][label] = asdict(EventType({}, None, DEFAULT_MAX_SPAN))
        self.vocab.strings.add(label)
        return 1

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Prediction]) -> None:
        """Write what `predict` returned to `doc._.events`, in place of what was there."""
        register_extensions()
        for doc, events in zip(docs, predictions, strict=True):
            if events is None:
                doc.spans.pop(EVENTS_KEY, None)
            else:
                store_events(doc, events)
            if events:
                anchor_triggers(doc)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score on the gold tokens and triggers, as the papers do.

        spaCy's own reader gives the predicted Docs neither, so those are predicted again here.
        """
        if self.scorer is None:
            return {}
        annotated = [eg for eg in examples if stored_events(eg.reference) is not None]
        docs = [without_arguments(eg.reference) for eg in annotated]
        unanswered = []
        for i, example in enumerate(annotated):
            if _answers(example.predicted, docs[i]):
                docs[i] = example.predicted
            else:
                unanswered.append((example, docs[i]))
        self._predict_for_scoring(unanswered)
        scored = [Example(doc, eg.reference) for doc, eg in zip(docs, annotated, strict=True)]
        return self.scorer(scored, **kwargs)

    def _predict_for_scoring(self, unanswered: Sequence[tuple[Example, Doc]]) -> None:
        """Write events to each Doc, which has its Example's gold tokens and triggers."""
        for _ in self.pipe([doc for _, doc in unanswered]):
            pass

    def _learn_ontology(
        self,
        examples: Iterable[Example],
        labels: object,
        path: str | Path | None,
        earlier: Ontology | None = None,
    ) -> None:
        given = {label: GivenType() for label in self.labels}
        given |= {} if path is None else read_ontology(path)
        given |= {} if labels is None else parse_ontology(labels)
        ontology = learn_ontology((eg.reference for eg in examples), given, earlier)
        if not any(event_type.roles for event_type in ontology.values()):
            raise EAEError(
                f"'{self.name}' found no roles to learn. Initialize it with Examples whose "
                "reference Docs have doc._.events with arguments, or with an ontology file. "
                "spacy.Corpus.v1 loses events when it cuts Docs: leave its max_length at 0 and "
                "gold_preproc false."
            )
        self.cfg["ontology"] = {name: asdict(entry) for name, entry in ontology.items()}
        for name in ontology:
            self.vocab.strings.add(name)

    def _report_unlearnable(
        self, doc: Doc, events: Iterable[StoredEvent], ontology: Ontology
    ) -> None:
        links = ((event.trigger.label, own) for event in events for own in event.arguments)
        for name, (start, end, role, *_) in links:
            if name in ontology and role not in ontology[name].roles:
                warn(
                    f"This model's '{name}' has no role '{role}', so those arguments are not "
                    "learnt from. Initialize it on data or an ontology with it."
                )
            span = doc.char_span(start, end)
            if span is None or span[0].is_space or span[-1].is_space:
                self._warn_of_gold(
                    f"The {role} {doc.text[start:end]!r:.60} does not align with the tokens, so "
                    "it is not learnt from. Correct its offsets, change the tokenizer, or train "
                    "on gold tokens with spacy_eae.Passages.v1."
                )

    def _triggers(self, doc: Doc) -> list[Mention] | None:
        triggers = stored_triggers(doc)
        if triggers is None:
            if not len(doc):
                return []
            # Not an error, since spaCy's evaluation first runs every pipe on bare text.
            warn(
                f"'{self.name}' got a Doc without doc.spans['triggers'], so its doc._.events is "
                "None. Set doc._.triggers, or put an event_trigger_detector, or a span_ruler with "
                "spans_key = 'triggers', before it. (`spacy evaluate` needs none of these: it "
                "scores gold triggers.)"
            )
            return None
        check_triggers([trigger[:2] for trigger in triggers])
        if any(trigger.start >= trigger.end for trigger in triggers):
            warn("An empty span in doc.spans['triggers'] gives no event. Give it a word.")
        return [trigger for trigger in triggers if trigger.start < trigger.end]


def check_format(name: str, format: int) -> None:
    if format != PIPELINE_FORMAT:
        raise PipelineError(
            f"'{name}' was saved in format {format}, and this release reads format "
            f"{PIPELINE_FORMAT}. Upgrade spacy-eae."
        )


def limit_threads_after_fork(first_process: int) -> None:
    if os.getpid() != first_process:
        # A worker of `n_process`: torch's thread pool hangs after a fork.
        torch.set_num_threads(1)


def untrained(name: str) -> EAEError:
    return PipelineError(
        f"'{name}' is untrained. For English news, spacy_eae.load() gives a ready-made pipeline. "
        "For other events, train it with `spacy train` (or nlp.initialize and nlp.update), and "
        "load the result with spacy.load."
    )


def same_texts(example: Example) -> bool:
    same = example.predicted.text == example.reference.text
    if not same:
        warn(
            f"The two Docs of the Example {example.reference.text!r:.40} have different texts, "
            "so it is not learnt from. Make the predicted Doc from the reference's text."
        )
    return same


def gold_events(example: Example) -> list[StoredEvent]:
    """The events to learn from; none if the reference is unannotated.

    Events on one trigger go by where their arguments lie, an order that a model can learn.
    """
    events = stored_events(example.reference) or []
    if events and not same_texts(example):
        return []
    return sorted(events, key=lambda e: (e.trigger[:3], sorted(arg[:3] for arg in e.arguments)))


def _answers(predicted: Doc, question: Doc) -> bool:
    """Whether `predicted` already holds events for exactly these tokens and triggers."""
    events = stored_events(predicted)
    return (
        events is not None
        and [event.trigger for event in events] == stored_triggers(question)
        and [token.text_with_ws for token in predicted] == [t.text_with_ws for t in question]
    )
