"""Whether `extract` streams a long CSV: its memory early in the run, and over all of it."""

import csv
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

from spacy_eae.corpora.files import read_json_lines
from spacy_eae.errors import EAEError

from .inputs import Inputs
from .measuring import Figures

SENTENCES = Path(__file__).parent.parent / "assets/news/one_liners.jsonl"
ROWS = 5000


def measure(inputs: Inputs) -> Figures:
    texts = [entry.read()["text"] for entry in read_json_lines(SENTENCES)]
    count, sizes = inputs.limit or ROWS, []
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.csv"), Path(folder, "out.csv")
        with source.open("w", encoding="utf-8", newline="") as file:
            rows = enumerate(islice(cycle(texts), count))
            csv.writer(file).writerow(["id", "date", "text", "desk"])
            csv.writer(file).writerows([n, "25/03/2019", text, f"desk {n}"] for n, text in rows)
        command = [sys.executable, "-m", "spacy_eae", "extract", str(source), str(output)]
        with psutil.Popen([*command, "--pipeline", inputs.hmp_pipeline]) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    sizes.append(process.memory_info().rss)
                time.sleep(0.1)
        if process.returncode:
            raise EAEError("extract failed, for the cause above.")
    return {
        f"most GB on a CSV of {count:,} rows": max(sizes) / 1e9,
        "times the most in the run's first fifth": max(sizes) / max(sizes[: len(sizes) // 5 + 1]),
    }
