"""Score the dates of time expressions that are drawn from labelled records, each read alone."""

from collections import Counter
from pathlib import Path
from random import Random

import spacy_eae
from spacy_eae.cli.common import run_script
from spacy_eae.components.resolver.dates import Direction, resolve_date
from spacy_eae.corpora.conversion_report import report_changes
from spacy_eae.corpora.records import get_record_date
from spacy_eae.events.stored import StoredEvent, get_stored_events


def count_verdicts(corpus: Path, size: int, seed: int) -> Counter[str]:
    """Count the dates that are right, vaguer than the label, wrong, unlabelled or not given."""
    times: dict[tuple[int, int, int], tuple[str, str | None, StoredEvent]] = {}
    # Without a report, each argument that cuts a token would be a warning.
    with report_changes():
        docs = list(spacy_eae.read(corpus))
    for number, doc in enumerate(docs):
        text, written = doc.text, get_record_date(doc)
        for event in get_stored_events(doc) or ():
            if event.time:
                times.setdefault((number, *event.time), (text[slice(*event.time)], written, event))
    verdicts = Counter[str]()
    for key in Random(seed).sample(sorted(times), size):
        words, written, event = times[key]
        date = resolve_date(words, written, _find_direction(event, written))
        verdicts[_judge(date, event.date)] += 1
    return verdicts


def _find_direction(event: StoredEvent, written: str | None) -> Direction:
    """Take the tense from the labels, since an expression alone has none."""
    if event.factuality == "actual":
        return "past"
    date, written = (
        (event.date or "")[: len(written or "")],
        (written or "")[: len(event.date or "")],
    )
    return None if date == written else "past" if date < written else "future"


def _judge(date: str | None, label: str | None) -> str:
    if date is None or label is None:
        return "none" if date is None else "unlabelled"
    return "right" if date == label else "vaguer" if label.startswith(date) else "wrong"


def main(corpus: Path, size: int = 200, seed: int = 0) -> None:
    print(dict(count_verdicts(corpus, size, seed)))


if __name__ == "__main__":
    run_script(main)
