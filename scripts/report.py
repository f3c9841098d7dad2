"""Print a run's scores, and what its pipeline finds in the first test text that has events."""

import json
from pathlib import Path

import spacy

import spacy_eae
from spacy_eae.cli.common import run_script
from spacy_eae.cli.tables import print_totals
from spacy_eae.events.inputs import make_input_doc

SHOWN_EVENTS = 5


def main(pipeline: Path, corpus: Path, metrics: Path) -> None:
    print_totals(json.loads(metrics.read_text(encoding="utf-8")))
    nlp = spacy.load(pipeline)
    gold = next((doc for doc in spacy_eae.read(corpus, nlp) if doc._.events), None)
    if gold is None:
        return
    doc = nlp(make_input_doc(gold, nlp))
    events = doc._.events[:SHOWN_EVENTS]
    print(doc[: events[-1].trigger.end + 40].text, end="\n\n")
    for event in events:
        print(f"{event.type}: {event.trigger.text}")
        for argument in event.arguments:
            print(f"  {argument.role:<12} {argument.span.text} ({argument.score:.2f})")


if __name__ == "__main__":
    run_script(main)
