"""Draw the examples that teach HMP wide windows, and arguments in other sentences."""

import gc
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc

from spacy_eae.cli.common import run_script
from spacy_eae.corpora.reading import read
from spacy_eae.corpora.records import from_record
from spacy_eae.events.inputs import copy_tokens
from spacy_eae.events.ontology import EventType, Ontology, learn_ontology, read_ontology
from spacy_eae.events.stored import get_stored_events

from ..resolver.corpora import read_wikievents_articles
from .make_argument_examples import Record, make_record, reword_wikievents_type, widen_heads
from .other_sentences import borrow_arguments, drop_repeated_mention, restate_argument
from .phrases import widen_head
from .sources import read_news
from .span_events import SpanEvent, find_spans

WIKIEVENTS_SHARE, COREFERENCE_SHARE = 0.36, 0.18
# How many words an example shows on each side of its trigger.
CONTEXTS = range(16, 90)


def main(
    data: Path, wikievents: Path, ontology: Path, examples: Path, output: Path, count: int = 12000
) -> None:
    """data, wikievents, ontology: As for `make_argument_examples`. examples: What that wrote."""
    gc.disable()
    rng, parser = Random(0), spacy.load("en_core_web_sm")
    articles = list(read(wikievents, parser))
    types = learn_ontology(articles, read_ontology(ontology))
    events = [
        (event.trigger.label, find_spans(parsed, event))
        for doc, parsed in zip(articles, parser.pipe(map(copy_tokens, articles)), strict=True)
        for event in get_stored_events(doc) or ()
    ]
    own, linked = int(WIKIEVENTS_SHARE * count), int(COREFERENCE_SHARE * count)
    records = list(islice(_draw_wikievents(events, types, rng), own))
    records += islice(_draw_by_coreference(data, types, parser, rng), linked)
    records += islice(_draw_sentences(data, examples, types, parser, rng), count - len(records))
    rng.shuffle(records)
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, records)


def _draw_wikievents(
    events: list[tuple[str, SpanEvent]], types: Ontology, rng: Random
) -> Iterator[Record]:
    """Draw events with their own prompts. These borrow nothing, since WikiEvents' labels do not."""
    rng.shuffle(events)
    for name, event in cycle(events):
        restated = restate_argument(event, {}, rng) if rng.random() < 0.4 else None
        yield make_record(_crop(restated or event, rng), name, types[name])


def _draw_by_coreference(
    data: Path, types: Ontology, parser: Language, rng: Random
) -> Iterator[Record]:
    """Draw WikiEvents' events with other prompts, and with the arguments that they leave unsaid."""
    found = []
    for article, events in read_wikievents_articles(data, "train"):
        doc = parser(Doc(parser.vocab).from_bytes(article.to_bytes()))
        for event in events:
            roles = {role for role, _ in event.arguments}
            names = [n for n in types if n.startswith(event.type) and roles <= {*types[n].roles}]
            if names:
                borrowed = borrow_arguments(doc, event, events)
                found += [(doc, event, borrowed, names[-1])] * (2 if borrowed else 1)
    rng.shuffle(found)
    for doc, event, borrowed, name in cycle(found):
        own = [(role, doc[slice(*cluster[0])]) for role, cluster in event.arguments]
        spans = widen_heads(SpanEvent(doc[slice(*event.trigger)], own + borrowed))
        spans = spans._replace(arguments=[a for a in spans.arguments if a[0] in types[name].roles])
        wording = reword_wikievents_type(name, types[name], spans, rng)
        mentions = [[widen_head(doc[slice(*m)]) for m in cluster] for _, cluster in event.arguments]
        changed = drop_repeated_mention(spans, [*mentions, *[[]] * len(borrowed)], rng)
        if not changed and rng.random() < 0.4:
            changed = restate_argument(spans, wording[2], rng)
        if changed or borrowed or rng.random() < 0.5:
            yield make_record(_crop(changed or spans, rng), *wording)


def _draw_sentences(
    data: Path, examples: Path, types: Ontology, parser: Language, rng: Random
) -> Iterator[Record]:
    """Draw the other corpora's events, of one sentence each, and put news around half of them."""
    news, taken = read_news(data), {part for name in types for part in (name, *name.split("."))}
    records = (r for r in srsly.read_jsonl(examples) if r["events"][0]["type"] not in taken)
    golds = ((from_record(parser, record), record) for record in records)
    inputs = ((copy_tokens(gold), (gold, record)) for gold, record in golds)
    for doc, (gold, record) in parser.pipe(inputs, as_tuples=True):
        (stored,) = get_stored_events(gold) or []
        event = find_spans(doc, stored)
        event = (restate_argument(event, {}, rng) if rng.random() < 0.5 else None) or event
        if rng.random() < 0.5:
            before, after = (_split(parser, rng.sample(news, 2)) for _ in range(2))
            event = _crop(event.rearrange([before, event.doc[:], after]), rng)
        yield make_record(event, stored.trigger.label, EventType(**record["meta"]))


def _split(nlp: Language, texts: Sequence[str]) -> list[str]:
    return [token.text for text in texts for token in nlp.make_doc(text) if not token.is_space]


def _crop(event: SpanEvent, rng: Random) -> SpanEvent:
    """Keep a random number of words on each side of the trigger, and enough for the arguments."""
    trigger = event.trigger
    needed = [max(trigger.start - s.start, s.end - trigger.end) for _, s in event.arguments]
    context = max(rng.choice(CONTEXTS), max(needed, default=0) + rng.randrange(12))
    return event.rearrange([event.doc[max(0, trigger.start - context) : trigger.end + context]])


if __name__ == "__main__":
    run_script(main)
