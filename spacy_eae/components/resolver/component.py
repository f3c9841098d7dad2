"""The `event_resolver` component."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ...encoder import small
from ...encoder.shim import get_shim
from ...events.stored import (
    StoredEvent,
    get_candidate_stats,
    get_stored_events,
    store_candidate_stats,
    store_events,
)
from ...loading.ready_made import fill_component
from ..base import Component
from ..settings import Settings
from .factory import FACTORY_NAME
from .resolving import resolve_events

# Bounds the memory of a batch's vectors. A longer Doc is a batch of its own.
TOKENS_PER_BATCH = 10_000


class EventResolver(Component):
    """The resolver says whether each event happened, when, to whom, and which others repeat it.

    It fills only the fields that are None. Its weights are the ready-made ones, and do not train.
    """

    def __init__(self, vocab: Vocab, model: Model, name: str) -> None:
        super().__init__(vocab, model, name, Settings(), None)

    @property
    def is_trainable(self) -> bool:
        return False

    @property
    def labels(self) -> tuple[str, ...]:
        """It has no labels: it takes events of any type."""
        return ()

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]] | None = None,
        *,
        nlp: Language | None = None,
    ) -> None:
        """Load the ready-made weights, unless it has weights. Its first use does that too."""
        self._fill_if_bare()

    def predict(self, docs: Iterable[Doc]) -> list[list[StoredEvent] | None]:
        """Give each Doc's events with their fields, without changing it."""
        self._limit_threads_after_fork()
        docs = list(docs)
        events = list(map(get_stored_events, docs))
        todo = [i for i, own in enumerate(events) if own]
        for batch in minibatch_by_words(todo, TOKENS_PER_BATCH, get_length=lambda i: len(docs[i])):
            self.initialize()
            shim = get_shim(self.model)
            network: Any = shim.inference_network
            with torch.no_grad(), torch.autocast(shim.device.type, enabled=False):
                given = [events[i] or [] for i in batch]
                resolved = resolve_events(network, [docs[i] for i in batch], given)
            for i, own in zip(batch, resolved, strict=True):
                events[i] = own
        return events

    def set_annotations(
        self, docs: Iterable[Doc], predictions: Sequence[list[StoredEvent] | None]
    ) -> None:
        """Write what `predict` returned to `doc._.events`."""
        for doc, events in zip(docs, predictions, strict=True):
            if events:
                stats = get_candidate_stats(doc)
                store_events(doc, events)
                if stats is not None:
                    store_candidate_stats(doc, stats)

    def finish_update(self, sgd: Optimizer) -> None:
        """Change nothing."""

    def _fill_if_bare(self) -> None:
        if (shim := get_shim(self.model)).network is None:
            size = "small" if shim.settings.encoder == small.NAME else "base"
            fill_component(self, FACTORY_NAME, size)

    def _backpropagate(self, examples: list[Example], drop: float) -> float:
        return 0.0
