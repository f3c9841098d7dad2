"""Small trigger detectors for the tests."""

import spacy
from support import RECORDS, examples, record
from thinc.api import Adam, fix_random_seed

from spacy_eae.events.triggers import get_stored_triggers

DETECTOR = "event_trigger_detector"
TRIGGER_RECORDS = [
    *RECORDS,
    record("Soldiers opened fire at dawn.", ("Attack", "opened fire")),
    record("The shop opened at dawn."),
]


def untrained_detector(encoder, tok2vec=None, **settings):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    own = {"encoder": str(encoder), "precision": "float32", "width": 32, "max_pieces": 32}
    nlp.add_pipe(DETECTOR, config={"model": {"tok2vec": own | (tok2vec or {})}, **settings})
    return nlp


def train_detector(nlp, steps, records=TRIGGER_RECORDS):
    data = examples(nlp, records)
    optimizer = nlp.initialize(lambda: data, sgd=Adam(0.003, use_averages=False))
    return [nlp.update(data, sgd=optimizer)[DETECTOR] for _ in range(steps)]


def found(doc):
    return [(span.text, span.label_) for span in doc._.triggers]


def scores(doc):
    return [trigger.score for trigger in get_stored_triggers(doc)]
