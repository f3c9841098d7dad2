"""A document of 2,000 words against one ten times longer, each pipeline in a process of its own."""

import multiprocessing
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_eae.loading.pipeline import find_extractors, find_trigger_writers, load_pipeline

from .inputs import Inputs
from .measuring import Figures, running

WORDS = 2000
TRIGGERS = 35
FACTOR = 10


def measure(inputs: Inputs) -> Figures:
    docs = chain(*(inputs.docs("wikievents", split) for split in ("dev", "test")))
    words = list(islice(cycle(word.text for doc in docs for word in doc), FACTOR * WORDS))
    loaders = {
        "hmp_argument_extractor": partial(inputs.extractor, "auto"),
        "raw text to events": partial(load_pipeline, inputs.hmp_pipeline),
        "parser and ot_pruned_eae": partial(load_pipeline, inputs.ot_path()),
    }
    figures: Figures = {}
    for name, load in loaders.items():
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            short, long, peak = pool.submit(_time_both, load, words).result()
        figures[f"{name}: seconds for {len(words):,} words"] = long
        figures[f"{name}: times the seconds for a tenth"] = long / short
        figures[f"{name}: peak GB"] = peak / 1e9
    return figures


def _time_both(load: Callable[[], Language], words: Sequence[str]) -> tuple[float, float, int]:
    nlp = load()
    tenths = [words[start : start + WORDS] for start in range(0, len(words), WORDS)]
    nlp(_document(nlp, tenths[0]))
    # All ten, so that both sides hold the same text and as many triggers.
    short, long = [_document(nlp, tenth) for tenth in tenths], _document(nlp, words)
    with running() as each:
        for doc in short:
            nlp(doc)
    with running() as whole:
        nlp(long)
    return each.seconds / len(short), whole.seconds, _peak_bytes()


def _document(nlp: Language, words: Sequence[str]) -> Doc:
    """Unless the pipeline finds its own, triggers lie evenly, each with three candidates."""
    doc = Doc(nlp.vocab, list(words))
    if not find_trigger_writers(nlp):
        extractor: Any = nlp.get_pipe(find_extractors(nlp)[0])
        count = len(doc) * TRIGGERS // WORDS
        usable = [word.i for word in doc[8:-8] if not word.is_space]
        places = [usable[len(usable) * i // count] for i in range(count)]
        types = cycle(islice(cycle(extractor.labels), TRIGGERS))
        doc._.triggers = [Span(doc, i, i + 1, next(types)) for i in places]
        doc.spans["candidates"] = [doc[i + j : i + j + 1] for i in places for j in (-6, -2, 3)]
    return doc


def _peak_bytes() -> int:
    # getrusage would count the parent's memory too.
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kilobytes)
