"""Which arguments `hmp_argument_extractor` could find with a config, for `spacy-eae inspect`."""

from collections.abc import Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from ...encoder.huggingface import import_tokenizer
from ...events.ontology import Ontology
from ...events.stored import Mention, Offsets
from ..extractor import Reach
from ..settings import DEFAULT_ENCODER
from .factory import HmpSettings
from .prompts import build_prompt
from .windows import WindowCutter


def make_reach(settings: HmpSettings, model: Mapping[str, Any], ontology: Ontology) -> Reach:
    """Make the reach for a config's settings and its `model` block. Only a tokenizer is loaded."""
    tokenizer = import_tokenizer(str(model.get("encoder") or DEFAULT_ENCODER))
    prompts = {name: build_prompt(name, ontology[name], tokenizer) for name in ontology}
    sizes = settings.context, settings.max_pieces
    cut = WindowCutter(tokenizer, prompts, *sizes, settings.multi_event_inference)

    def find_windows(doc: Doc, triggers: Sequence[Mention]) -> list[Offsets]:
        shown = {
            row.event: (window.chars[0][0], window.chars[-1][1])
            for window in cut(0, doc, triggers)
            for row in window.rows
        }
        return [shown.get(event, (0, 0)) for event in range(len(triggers))]

    return Reach(ontology, find_windows)
