"""The `event_trigger_detector` component: what it does whatever its model."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ...events.extensions import register_extensions
from ...events.storage import TRIGGERS_KEY
from ...events.stored import Mention
from ...events.triggers import get_stored_triggers, store_triggers
from ..base import Component
from .factory import DetectorSettings


class TriggerDetector(Component, DetectorSettings):
    """A detector finds triggers and their types, and keeps those that others set."""

    key = TRIGGERS_KEY

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels are the event types."""
        return tuple(self.cfg["labels"])

    @property
    def label_data(self) -> list[str]:
        """The label data is the event types, as `initialize` takes them back."""
        return list(self.labels)

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[list[Mention]]) -> None:
        """Write to `doc._.triggers`. Those that were set there stay, and none overlaps them."""
        register_extensions()
        for doc, found in zip(docs, predictions, strict=True):
            triggers = [
                t for t in get_stored_triggers(doc) or () if not t.predicted and t.start < t.end
            ]
            taken = {character for t in triggers for character in range(t.start, t.end)}
            for trigger in found:
                if taken.isdisjoint(characters := range(trigger.start, trigger.end)):
                    taken.update(characters)
                    triggers.append(trigger)
            store_triggers(doc, sorted(triggers, key=lambda trigger: trigger.offsets))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score our own triggers. A Doc that came with triggers is predicted again without."""
        if self.scorer is None:
            return {}
        scored = []
        for example in examples:
            doc, triggers = example.predicted, get_stored_triggers(example.predicted)
            if triggers is None or not all(trigger.predicted for trigger in triggers):
                doc = doc.copy()
                doc.spans.pop(TRIGGERS_KEY, None)
                doc = self(doc)
            scored.append(Example(doc, example.reference))
        return self.scorer(scored, **kwargs)
