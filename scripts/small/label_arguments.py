"""Have the base extractor score the events of unlabelled text, for the small one to learn from."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import Any

import srsly
import torch
from spacy.tokens import Doc
from spacy.util import minibatch
from tqdm import tqdm

from spacy_eae.cli.common import run_script
from spacy_eae.components.hmp.windows import PIECES_PER_PASS, Window, batch_windows
from spacy_eae.events.ontology import EventType, read_ontology
from spacy_eae.events.stored import Mention, make_mention
from spacy_eae.loading.ready_made import FOLDER, load

from ..recipe.wording import choose_synonym
from .windows import cut_window

TRIGGER_LOGIT = -1.4
# The shares of the found triggers that lose their template, and of the texts in which one more
# word gets a type of the labelled corpora.
REWORDED_SHARE, OTHER_TYPE_SHARE = 0.15, 0.4
LEAST_PROBABILITY = 0.003

Event = tuple[Doc, Mention, EventType]


def main(triggers: Path, examples: Path, output: Path, count: int = 14000) -> None:
    """Write a line for each event, with the probabilities of each slot's start and end.

    triggers: What `label_triggers` wrote.
    examples: What `make_argument_examples` wrote, whose types are asked of the same words here.
    """
    rng, nlp = Random(0), load(exclude=["event_trigger_detector", "event_resolver"])
    pipe: Any = nlp.get_pipe("hmp_argument_extractor")
    known = pipe.ontology
    built_in = [(name, known[name]) for name in read_ontology(FOLDER / "ontology.yml")]
    others = _index_types(examples)
    events: list[Event] = []
    for item in torch.load(triggers, weights_only=True):
        doc = nlp.make_doc(item["text"])
        events += _list_found_events(doc, item, built_in, rng)
        if (words := [t for t in doc if t.lower_ in others]) and rng.random() < OTHER_TYPE_SHARE:
            name, event_type = rng.choice(others[(word := rng.choice(words)).lower_])
            events.append((doc, make_mention(doc[word.i : word.i + 1], name), event_type))
    batches = list(minibatch(rng.sample(events, min(count, len(events))), 200))
    lines = (line for batch in tqdm(batches, mininterval=60) for line in _label(pipe, batch))
    srsly.write_jsonl(output, lines)


def _index_types(examples: Path) -> dict[str, list[tuple[str, EventType]]]:
    """List the types that each word triggers in the examples."""
    types = defaultdict(list)
    record: Any
    for record in srsly.read_jsonl(examples):
        (event,) = record["events"]
        if len(word := event["trigger"]["text"]) > 3 and word.endswith(("ed", "s", "ing", "ion")):
            types[word.lower()].append((event["type"], EventType(**record["meta"])))
    return dict(types)


def _list_found_events(
    doc: Doc, item: Mapping[str, Any], types: Sequence[tuple[str, EventType]], rng: Random
) -> Iterator[Event]:
    logits, best = item["logits"].max(1)
    for row in (logits > TRIGGER_LOGIT).nonzero()[:, 0].tolist():
        name, event_type = types[best[row]]
        span = doc[int(item["starts"][row]) : int(item["ends"][row, best[row]])]
        if rng.random() < REWORDED_SHARE:
            roles = [choose_synonym(role, rng) for role in event_type.roles]
            event_type = replace(event_type, roles=dict.fromkeys(roles, 1), template=None)
            name = [part for part in name.split(".") if part != "Unspecified"][-1]
        yield doc, make_mention(span, name), event_type


def _label(pipe: Any, events: Sequence[Event]) -> Iterator[dict[str, Any]]:
    tokenizer = pipe.network.tokenizer
    windows = [cut_window(i, *event, tokenizer, pipe.context) for i, event in enumerate(events)]
    for batch in batch_windows(windows, PIECES_PER_PASS):
        start, end, _ = pipe.model.predict(batch).output
        counts = [len(window.rows[0].prompt.slots) for window in batch]
        for window, *sides in zip(batch, start.split(counts), end.split(counts), strict=True):
            doc, trigger, event_type = events[window.doc]
            yield {
                "text": doc.text,
                "trigger": [trigger.start, trigger.end, trigger.label],
                "type": asdict(event_type),
                "edges": [list_edges(window, logits, side) for side, logits in enumerate(sides)],
            }


def list_edges(window: Window, logits: torch.Tensor, side: int) -> list[list[tuple[int, float]]]:
    """List each slot's likely characters for a start (side 0) or an end. The rest is for no span.

    Characters are what two tokenizers have in common.
    """
    probabilities = logits[:, [0, *(pieces[side] for pieces in window.pieces)]].softmax(1)[:, 1:]
    return [
        [
            (c[side], round(p, 3))
            for c, p in zip(window.chars, row, strict=True)
            if p > LEAST_PROBABILITY
        ]
        for row in probabilities.tolist()
    ]


if __name__ == "__main__":
    run_script(main)
