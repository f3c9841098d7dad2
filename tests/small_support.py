"""A tiny pipeline in the small one's form, made by its recipe's own export."""

from support import add_tiny_resolver, train, untrained
from trigger_support import DETECTOR, tiny_reader

from scripts.export_ready_made import export
from scripts.small.export_encoder import export_encoder
from spacy_eae.encoder import small


def export_tiny_small(encoder, steps=0):
    """Write it to `small.FOLDER`, which the caller has pointed elsewhere."""
    train(trained := untrained(encoder, multi_event_training=False), steps)
    nlp = export_encoder(trained)
    nlp.add_pipe(DETECTOR, source=tiny_reader(small.NAME, {"Attack": None}, 0), first=True)
    add_tiny_resolver(nlp, small.NAME, marks_capitals=True)
    export(nlp, small.FOLDER)
    return nlp
