"""Which arguments `ot_pruned_eae` could find with a config, for `spacy-eae inspect`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from spacy.tokens import Doc

from ...events.ontology import Ontology
from ...events.spans import find_covering_span
from ...events.stored import Mention, Offsets
from ..extractor import Reach
from .factory import OtSettings
from .windows import TreeCutter


def make_reach(settings: OtSettings, model: Mapping[str, Any], ontology: Ontology) -> Reach:
    """Make the reach for a config's settings, whatever its candidates and its `model` block."""

    def find_windows(doc: Doc, triggers: Sequence[Mention]) -> list[Offsets]:
        # Any tree will do, as it has no say in where a window lies.
        tokens = numpy.arange(len(doc))
        cut = TreeCutter(doc, tokens * 0, tokens, settings.context, settings.sentences)
        windows = [cut(find_covering_span(doc, *trigger.offsets)) for trigger in triggers]
        spans = [doc[window.first : window.first + len(window)] for window in windows]
        return [(span.start_char, span.end_char) for span in spans]

    return Reach(ontology, find_windows, False, settings.decoding == "constrained")
