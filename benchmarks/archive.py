"""Raw text through the whole pipeline: its rate on articles, and `extract`'s memory over time."""

import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import psutil
from spacy.util import minibatch

from spacy_eae.components.resolver.component import EventResolver
from spacy_eae.corpora.files import encode_line
from spacy_eae.corpora.sources import Item
from spacy_eae.errors import EAEError
from spacy_eae.extraction.worker import Job, Worker

from .inputs import Inputs
from .measuring import Figures, running, time_inside

DOCUMENTS = 5000
WORDS_PER_DOCUMENT = 20
BATCH_SIZE = 8
MEMORY_READINGS = 5


def measure_rate(inputs: Inputs) -> Figures:
    docs = inputs.docs("wikievents", "test")
    items = [Item("", {"text": doc.text}) for doc in docs]
    worker = Worker(Job(inputs.hmp_pipeline))
    worker(items[:1])
    with running() as clock, time_inside(EventResolver, "predict", "set_annotations") as resolving:
        batches = list(map(worker, minibatch(items, BATCH_SIZE)))
    events = sum(len(outcome.record["events"]) for batch in batches for outcome in batch)
    return {
        "words an article": sum(map(len, docs)) / len(docs),
        "events found in an article": events / len(docs),
        "seconds an article": clock.seconds / len(docs),
        "percent that the resolver adds": 100
        * resolving.seconds
        / (clock.seconds - resolving.seconds),
    }


def measure_memory(inputs: Inputs) -> Figures:
    """The texts are short, which takes less time and leaves as much behind for each document."""
    docs = inputs.docs("wikievents", "train")
    starts = ((doc, start) for doc in docs for start in range(0, len(doc), WORDS_PER_DOCUMENT))
    texts = [doc[start : start + WORDS_PER_DOCUMENT].text for doc, start in starts]
    count = inputs.limit or DOCUMENTS
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "texts.jsonl")
        source.write_bytes(b"".join(encode_line({"text": t}) for t in islice(cycle(texts), count)))
        command = [sys.executable, "-m", "spacy_eae", "extract", str(source), "-"]
        command += ["--pipeline", inputs.hmp_pipeline]
        with psutil.Popen(command, stdout=subprocess.PIPE) as process:
            sizes = [process.memory_info().rss for _ in process.stdout]
    if len(sizes) != count:
        raise EAEError(f"extract wrote {len(sizes)} of {count} documents.")
    step = -(-count // MEMORY_READINGS)
    return {
        f"most GB in documents {i + 1:,} to {i + step:,}": max(sizes[i : i + step]) / 1e9
        for i in range(0, count, step)
    }
