"""Arguments and prototypes as `hmp_argument_extractor` sees them: unit vectors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Doc
from torch.nn import functional as F

from ..events import StoredEvent
from ..layers.slots import piece_spans
from ..layers.windows import by_length
from ..ontology import role_names
from .hmp import PIECES_PER_PASS, HmpArgumentExtractor


class ArgumentVector(NamedTuple):
    role: str
    text: str
    vector: numpy.ndarray


def prototypes_of(pipe: HmpArgumentExtractor) -> dict[str, numpy.ndarray]:
    """For each role, (per role, width)."""
    vectors = F.normalize(pipe._network.prototypes.vectors.float(), dim=2).cpu().numpy()
    return dict(zip(role_names(pipe.ontology), vectors[1:], strict=True))


def argument_vectors(
    pipe: HmpArgumentExtractor, annotated: Sequence[tuple[Doc, Sequence[StoredEvent]]]
) -> Iterator[ArgumentVector]:
    """The arguments of some events of each Doc, but for those that are no words of their window."""
    cut = pipe._cutter(pipe.multi_event_inference)
    windows = [
        window
        for i, (doc, events) in enumerate(annotated)
        for window in cut(i, doc, [event.trigger for event in events])
    ]
    texts = [doc.text for doc, _ in annotated]
    for batch in by_length(windows, PIECES_PER_PASS):
        states: torch.Tensor = pipe.model.predict(batch).output.text
        for window, pieces in zip(batch, states, strict=True):
            events = annotated[window.doc][1]
            arguments = [a for row in window.rows for a in events[row.event].arguments]
            for argument, span in piece_spans(window, arguments):
                vector = F.normalize(pieces[slice(*span)].mean(0), dim=0).cpu().numpy()
                text = texts[window.doc][argument.start : argument.end]
                yield ArgumentVector(argument.label, text, vector)
