"""Arguments and prototypes as `hmp_argument_extractor` sees them: unit vectors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy
import torch
from spacy.tokens import Doc
from torch.nn import functional as F

from ...events.stored import StoredEvent
from .component import HmpArgumentExtractor
from .slots import align_to_pieces
from .windows import PIECES_PER_PASS, batch_windows


class ArgumentVector(NamedTuple):
    """An argument vector is the unit mean of an argument's pieces, with its role and text."""

    role: str
    text: str
    vector: numpy.ndarray


def get_prototypes(pipe: HmpArgumentExtractor) -> dict[str, numpy.ndarray]:
    """Return each role's prototypes, (per role, width)."""
    vectors = F.normalize(pipe.network.prototypes.vectors.float(), dim=2).cpu().numpy()
    return dict(zip(pipe.trained_roles, vectors[1:], strict=True))


def encode_arguments(
    pipe: HmpArgumentExtractor, annotated: Sequence[tuple[Doc, Sequence[StoredEvent]]]
) -> Iterator[ArgumentVector]:
    """Yield the vectors of some events' arguments, if those are whole words of their window."""
    cut = pipe.make_window_cutter(pipe.multi_event_inference)
    windows = [
        window
        for i, (doc, events) in enumerate(annotated)
        for window in cut(i, doc, [event.trigger for event in events])
    ]
    texts = [doc.text for doc, _ in annotated]
    for batch in batch_windows(windows, PIECES_PER_PASS):
        states: torch.Tensor = pipe.model.predict(batch).output.text
        for window, pieces in zip(batch, states, strict=True):
            events = annotated[window.doc][1]
            arguments = [a for row in window.rows for a in events[row.event].arguments]
            for argument, span in align_to_pieces(window, arguments):
                vector = F.normalize(pieces[slice(*span)].mean(0), dim=0).cpu().numpy()
                text = texts[window.doc][argument.start : argument.end]
                yield ArgumentVector(argument.label, text, vector)
