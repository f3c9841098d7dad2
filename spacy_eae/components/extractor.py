"""What an argument extractor does whatever its model: labels, triggers, annotation, scoring."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from ..errors import EAEError, warn
from ..events.extensions import register_extensions
from ..events.inputs import copy_tokens_and_triggers
from ..events.limits import check_triggers
from ..events.ontology import (
    DEFAULT_MAX_SPAN,
    EventType,
    GivenType,
    Ontology,
    learn_ontology,
    parse_ontology,
    read_ontology,
    restore_ontology,
)
from ..events.storage import EVENTS_KEY
from ..events.stored import (
    CandidateStats,
    Mention,
    Offsets,
    StoredEvent,
    get_stored_events,
    keep_attributes,
    store_candidate_stats,
    store_events,
)
from ..events.triggers import get_stored_triggers, hold_triggers_by_offsets
from .base import Component, check_same_texts
from .settings import Settings


class Prediction(NamedTuple):
    """A Doc's prediction is its events, and any candidates that were looked at to find them."""

    events: list[StoredEvent]
    stats: CandidateStats | None = None


class Reach(NamedTuple):
    """A reach says which arguments an extractor could find at best, for `spacy-eae inspect`.

    find_windows: Gives the characters that the window of each of a Doc's triggers shows.
    limits_length, limits_roles: Whether it keeps to the ontology's `max_span`, and its `roles`.
    """

    ontology: Ontology
    find_windows: Callable[[Doc, Sequence[Mention]], list[Offsets]]
    limits_length: bool = True
    limits_roles: bool = True


class ArgumentExtractor(Component):
    """An argument extractor reads `doc._.triggers`, and writes `doc._.events`."""

    def __init__(self, vocab: Vocab, model: Model, name: str, settings: Settings, scorer: Any):
        super().__init__(vocab, model, name, settings, scorer, ontology={})

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels are the event types."""
        return tuple(self.cfg["ontology"])

    @property
    def label_data(self) -> dict[str, Any]:
        """The label data is a copy of the ontology, as `initialize` takes it back."""
        return deepcopy(self.cfg["ontology"])

    @property
    def ontology(self) -> Ontology:
        return restore_ontology(self.cfg["ontology"])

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

    def set_annotations(
        self, docs: Iterable[Doc], predictions: Sequence[Prediction | None]
    ) -> None:
        """Write what `predict` returned to `doc._.events`, in place of what was there.

        An event whose trigger stays keeps its factuality, time, date and group.
        """
        register_extensions()
        for doc, found in zip(docs, predictions, strict=True):
            if found is None:
                doc.spans.pop(EVENTS_KEY, None)
                continue
            store_events(doc, keep_attributes(found.events, doc))
            if found.stats is not None:
                store_candidate_stats(doc, found.stats)
            if found.events:
                hold_triggers_by_offsets(doc)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score on the gold tokens and triggers, as the papers do.

        spaCy's own reader gives the predicted Docs neither, so those are predicted again here.
        """
        if self.scorer is None:
            return {}
        annotated = [eg for eg in examples if get_stored_events(eg.reference) is not None]
        docs = [copy_tokens_and_triggers(eg.reference) for eg in annotated]
        pending = []
        for i, example in enumerate(annotated):
            if _holds_events_for(example.predicted, docs[i]):
                docs[i] = example.predicted
            else:
                pending.append((example, docs[i]))
        self._predict_for_scoring(pending)
        scored = [Example(doc, eg.reference) for doc, eg in zip(docs, annotated, strict=True)]
        return self.scorer(scored, **kwargs)

    def _predict_for_scoring(self, pending: Sequence[tuple[Example, Doc]]) -> None:
        """Write events to each Doc, which has its Example's gold tokens and triggers."""
        for _ in self.pipe([doc for _, doc in pending]):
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
        self._store_ontology(ontology)

    def _store_ontology(self, ontology: Ontology) -> None:
        self.cfg["ontology"] = {name: asdict(entry) for name, entry in ontology.items()}
        for name in ontology:
            self.vocab.strings.add(name)

    def _report_unlearnable(
        self, doc: Doc, events: Iterable[StoredEvent], ontology: Ontology
    ) -> None:
        links = ((event.trigger.label, a.key) for event in events for a in event.arguments)
        for name, (start, end, role) in links:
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
        triggers = get_stored_triggers(doc)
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
        check_triggers([trigger.offsets for trigger in triggers])
        if any(trigger.start >= trigger.end for trigger in triggers):
            warn("An empty span in doc.spans['triggers'] gives no event. Give it a word.")
        return [trigger for trigger in triggers if trigger.start < trigger.end]


def get_gold_events(example: Example) -> list[StoredEvent]:
    """Return the events to learn from; none if the reference is unannotated.

    Events on one trigger go by where their arguments lie, an order that a model can learn.
    """
    events = get_stored_events(example.reference) or []
    if events and not check_same_texts(example):
        return []
    return sorted(events, key=lambda e: (e.trigger.key, sorted(arg.key for arg in e.arguments)))


def _holds_events_for(predicted: Doc, given: Doc) -> bool:
    """Tell whether `predicted` has events for exactly the given Doc's tokens and triggers."""
    events = get_stored_events(predicted)
    return (
        events is not None
        and [event.trigger for event in events] == get_stored_triggers(given)
        and [token.text_with_ws for token in predicted] == [t.text_with_ws for t in given]
    )
