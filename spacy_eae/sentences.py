"""Sentences of a Doc, whether or not they are marked."""

import numpy
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc


def sentence_numbers(doc: Doc) -> numpy.ndarray:
    """For each token, by the Doc's own sentences or else by spaCy's rules."""
    if doc.has_annotation("SENT_START"):
        return numpy.cumsum(doc.to_array("SENT_START") == 1)
    return numpy.cumsum(Sentencizer().predict([doc])[0])
