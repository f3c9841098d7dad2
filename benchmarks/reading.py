"""How the cost of reading grows with the input: `score`'s memory, and a run of marks' time."""

import tempfile
from pathlib import Path

import spacy

import spacy_eae
from spacy_eae.corpora.files import encode_line, read_json_lines

from .inputs import Inputs
from .measuring import Figures, running, sample_memory

SAMPLE = Path(__file__).parent.parent / "assets/sample/train.jsonl"
DOCUMENTS = 10_000
WORDS = 400
MARKS = 10_000


def measure(inputs: Inputs) -> Figures:
    """Run each job at two sizes, of which the second is ten times the first."""
    most = inputs.limit or DOCUMENTS
    few, many = _score_memory(max(1, most // 10)), _score_memory(most)
    short, long = _marks_seconds(MARKS), _marks_seconds(10 * MARKS)
    return {
        f"score: most GB on {most:,} documents of {WORDS} words": many,
        "score: times that on a tenth of them": many / few,
        f"seconds to read {MARKS:,} exclamation marks": short,
        "times as long for ten times as many": long / short,
    }


def _score_memory(count: int) -> float:
    records = [entry.read() for entry in read_json_lines(SAMPLE)]
    filler = " ".join(record["text"] for record in records).split()
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "gold.jsonl")).open("wb") as file:
            for number in range(count):
                record = records[number % len(records)]
                text = " ".join([record["text"], *filler[len(record["text"].split()) : WORDS]])
                file.write(encode_line({"id": number, "text": text, "events": record["events"]}))
        # A parser would add a constant, and most of the time.
        return max(sample_memory("score", path, path, "--parser", "blank:en")) / 1e9


def _marks_seconds(count: int) -> float:
    nlp = spacy.blank("en")
    with running() as clock:
        spacy_eae.from_record(nlp, {"text": "!" * count})
    return clock.seconds
