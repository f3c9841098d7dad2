"""Whether `extract` streams a long CSV: its memory early in the run, and over all of it."""

import csv
import tempfile
from itertools import cycle, islice
from pathlib import Path

from spacy_eae.corpora.files import read_json_lines

from .inputs import Inputs
from .measuring import Figures, sample_memory

SENTENCES = Path(__file__).parent.parent / "assets/news/one_liners.jsonl"
ROWS = 5000


def measure(inputs: Inputs) -> Figures:
    texts = [entry.read()["text"] for entry in read_json_lines(SENTENCES)]
    count = inputs.limit or ROWS
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.csv"), Path(folder, "out.csv")
        with source.open("w", encoding="utf-8", newline="") as file:
            rows = enumerate(islice(cycle(texts), count))
            csv.writer(file).writerow(["id", "date", "text", "desk"])
            csv.writer(file).writerows([n, "25/03/2019", text, f"desk {n}"] for n, text in rows)
        sizes = sample_memory("extract", source, output, "--pipeline", inputs.hmp_pipeline)
    return {
        f"most GB on a CSV of {count:,} rows": max(sizes) / 1e9,
        "times the most in the run's first fifth": max(sizes) / max(sizes[: len(sizes) // 5 + 1]),
    }
