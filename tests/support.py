"""Small annotated Docs and pipelines for the tests."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

import spacy_eae
from spacy_eae.components.resolver.nn.network import ResolverNetwork
from spacy_eae.encoder.huggingface import import_encoder, import_tokenizer
from spacy_eae.encoder.shim import get_shim
from spacy_eae.events.inputs import copy_tokens_and_triggers
from spacy_eae.events.stored import get_stored_events

ROOT = Path(__file__).parent.parent
# Holds the real corpora, each in a folder of its name.
DATA = Path(os.environ.get("SPACY_EAE_TEST_DATA", ROOT.parent / "shared" / "data"))
HMP = "hmp_argument_extractor"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason=f"the real corpora are not in {DATA}")


def quote(text, words):
    found = re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text)
    return {"start": found.start(), "end": found.end(), "text": words}


def record(text, *events, **keys):
    """A record from events like ("Attack", "shelled", ("Attacker", "Rebels"), ...)."""
    return {
        "text": text,
        "events": [
            {
                "type": event_type,
                "trigger": quote(text, trigger),
                "arguments": [{"role": role, **quote(text, words)} for role, words in arguments],
            }
            for event_type, trigger, *arguments in events
        ],
        **keys,
    }


RECORDS = [
    record(
        "Rebels shelled the town on Monday. They used mortars.",
        ("Attack", "shelled", ("Attacker", "Rebels"), ("Target", "the town"), ("Tool", "mortars")),
    ),
    record(
        "Police arrested Ana and Bo after gunmen raided a bank.",
        ("Arrest", "arrested", ("Authority", "Police"), ("Suspect", "Ana"), ("Suspect", "Bo")),
        ("Attack", "raided", ("Attacker", "gunmen"), ("Target", "a bank")),
    ),
    record(
        "Pirates and smugglers attacked ships and ports respectively.",
        ("Attack", "attacked", ("Attacker", "Pirates"), ("Target", "ships")),
        ("Attack", "attacked", ("Attacker", "smugglers"), ("Target", "ports")),
    ),
    record("There was an arrest.", ("Arrest", "arrest")),
]
NAMED = [one | {"id": f"d{i}"} for i, one in enumerate(RECORDS)]


def gold_docs(nlp, records=RECORDS):
    return [spacy_eae.from_record(nlp, one) for one in records]


def examples(nlp, records=RECORDS):
    return [Example(nlp.make_doc(doc.text), doc) for doc in gold_docs(nlp, records)]


def inputs(nlp, records=RECORDS):
    return [copy_tokens_and_triggers(doc) for doc in gold_docs(nlp, records)]


def answers(docs):
    """The events of each Doc without their scores, in a form that can be compared."""
    return [
        sorted((e.trigger.key, sorted(a.key for a in e.arguments)) for e in get_stored_events(doc))
        for doc in docs
    ]


def untrained(encoder, model=None, prototypes=None, **settings):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"encoder": str(encoder), "precision": "float32", "adapter_rank": 0, **(model or {})}
    model["prototypes"] = {"steps": 20, "sinkhorn_iterations": 10, **(prototypes or {})}
    config = {"context": 24, "max_pieces": 96, "threshold": 0.5, "model": model}
    config |= {
        "multi_event_training": True,
        "multi_event_inference": True,
        "distinct_events": False,
    }
    nlp.add_pipe(HMP, config=config | settings)
    return nlp


def train(nlp, steps, records=RECORDS, rate=0.003):
    data = examples(nlp, records)
    optimizer = nlp.initialize(lambda: data, sgd=Adam(rate, use_averages=False))
    return [nlp.update(data, sgd=optimizer)[HMP] for _ in range(steps)]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(one) + "\n" for one in records), encoding="utf-8")
    return path


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def lines(path="out.jsonl"):
    """The records of a file, which must be strict JSON."""
    return [
        json.loads(line, parse_constant=pytest.fail)
        for line in Path(path).read_bytes().splitlines()
    ]


def snapshot(folder="."):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def python(*arguments, **options):
    """Run Python in a new process, and return what it printed."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def blocks(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```\w*\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def add_tiny_resolver(nlp, encoder, marks_capitals=False):
    """Its weights are random."""
    model = {"encoder": str(encoder), "precision": "float32"}
    parts = import_encoder(str(encoder)), import_tokenizer(str(encoder))
    pipe = nlp.add_pipe("event_resolver", config={"model": model})
    get_shim(pipe.model).network = ResolverNetwork(*parts, "float32", marks_capitals)


def _quote(text, words):
    return {"start": text.index(words), "end": text.index(words) + len(words), "text": words}


_TEXT = "Marta Ilves hurt at least 14 people on Monday in Tartu. She was not convicted."
RESOLVED = {
    "id": "r1",
    "date": "2012-03-06",
    "text": _TEXT,
    "events": [
        {
            "type": "Injure",
            "trigger": _quote(_TEXT, "hurt"),
            "factuality": "actual",
            "time": _quote(_TEXT, "Monday"),
            "date": "2012-03-05",
            "group": 1,
            "arguments": [
                {"role": "Victim", **_quote(_TEXT, "people")}
                | {"phrase": _quote(_TEXT, "at least 14 people")}
            ],
        },
        {
            "type": "Convict",
            "trigger": _quote(_TEXT, "convicted"),
            "factuality": "negated",
            "group": 2,
            "arguments": [
                {
                    "role": "Defendant",
                    **_quote(_TEXT, "She"),
                    "referent": _quote(_TEXT, "Marta Ilves"),
                }
            ],
        },
    ],
}
