"""Small trigger detectors for the tests."""

import spacy
from support import RECORDS, examples, record
from thinc.api import Adam, fix_random_seed

from spacy_eae.components.triggers.nn.lexicon import Lexicon
from spacy_eae.components.triggers.nn.token_encoder import TokenEncoderSettings
from spacy_eae.components.triggers.nn.type_reader import TypeReader
from spacy_eae.encoder.huggingface import import_encoder, import_tokenizer
from spacy_eae.encoder.shim import get_shim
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


def tiny_lexicon():
    verbs = ["lay", "recall", "find", "found", "hope", "hop", "stop", "wound", "wind", "shell"]
    irregular = {"laid": "lay", "found": "find", "wound": "wind"}
    lexicon = Lexicon([*verbs, "flood", "election", "town", "party"], len(verbs), irregular, 8)
    lexicon.vectors.random_(-127, 127)
    lexicon.traits.uniform_(0.2, 1)
    return lexicon


def tiny_reader(encoder, ontology, adapter_rank=4):
    """Its scorer is untrained, and finds nothing until a type gets corrections."""
    fix_random_seed(0)
    settings = TokenEncoderSettings(
        str(encoder), adapter_rank=adapter_rank, max_pieces=32, precision="float32"
    )
    parts = import_encoder(str(encoder)), import_tokenizer(str(encoder))
    reader = TypeReader(*parts, settings, tiny_lexicon())
    reader.scorer[-1].bias.data[:] = -3
    tok2vec = {"@architectures": "spacy_eae.ReaderEncoder.v1", "precision": "float32"}
    tok2vec["encoder"] = str(encoder)
    model = {"@architectures": "spacy_eae.TypeReader.v1", "tok2vec": tok2vec}
    pipe = (nlp := spacy.blank("en")).add_pipe(DETECTOR, config={"model": model})
    get_shim(pipe.model.get_ref("tok2vec")).network = reader
    pipe.set_ontology(ontology)
    return nlp
