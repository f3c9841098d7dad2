"""Score the ready-made resolver on gold triggers, for the model card."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc, Span

from spacy_eae.cli.common import run_script
from spacy_eae.components.resolver.mentions import PRONOUNS
from spacy_eae.corpora.atomic import write_text
from spacy_eae.events.storage import RECORD_KEY, store_values
from spacy_eae.events.stored import StoredEvent, get_stored_events, make_mention, store_events
from spacy_eae.loading.ready_made import load
from spacy_eae.scoring.arguments import Tally

from . import corpora
from .corpora import Passage

Resolve = Callable[[Doc], Doc]


def resolve_passage(passage: Passage, resolve: Resolve) -> dict[corpora.Range, StoredEvent]:
    """Resolve a passage's triggers, which all get one type and no arguments."""
    doc, triggers = passage.doc, sorted(passage.facts)
    store_values(doc, RECORD_KEY, date=passage.date)
    store_events(doc, [StoredEvent(make_mention(doc[a:b], "Event")) for a, b in triggers])
    return dict(zip(triggers, get_stored_events(resolve(doc)) or (), strict=True))


def score_meantime(passages: Iterable[Passage], resolve: Resolve) -> dict[str, Any]:
    """Score factuality, and the dates of the events that the gold puts within a date of the text.

    A date is right if it is the gold's. One that only holds the gold's, as its month does, is
    neither right nor wrong.
    """
    unreal, negated, dates = Tally(), Tally(), Counter[str]()
    for passage in passages:
        found = resolve_passage(passage, resolve)
        gold = {at: fact for at, fact in passage.facts.items() if fact}
        for tally, kinds in ((unreal, ("negated", "possible")), (negated, ("negated",))):
            wanted = [at for at in gold if gold[at] in kinds]
            tally.add(wanted, [at for at in gold if found[at].factuality in kinds])
        for at, date in passage.dates.items():
            ours = found[at].date or ""
            verdict = (
                "right" if ours == date else "wrong" if not date.startswith(ours) else "coarser"
            )
            dates[verdict if ours else "none"] += 1
    return {"not_actual": unreal.scores(), "negated": negated.scores(), "dates": dict(dates)}


def score_tdg(passages: Iterable[Passage], resolve: Resolve) -> dict[str, Any]:
    """Score the links of events to a time expression in their sentence, which we find too."""
    tally = Tally()
    for passage in passages:
        for at, event in resolve_passage(passage, resolve).items():
            link, doc = passage.links[at], passage.doc
            time = doc[link[0] : link[1]] if link and doc[link[0]].sent == doc[at[0]].sent else None
            tally.gold += time is not None
            tally.predicted += event.time is not None
            if time is not None and event.time is not None:
                tally.correct += event.time[0] < time.end_char and time.start_char < event.time[1]
    return tally.scores()


def score_ecb(passages: Iterable[Passage], resolve: Resolve) -> dict[str, Any]:
    """Score the pairs of events in one group, beside pairs whose head words have one lemma."""
    ours, baseline = Tally(), Tally()
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    for passage in passages:
        parsed = nlp(Doc(nlp.vocab, [token.text for token in passage.doc]))
        gold = {at: n for n, cluster in enumerate(passage.happenings) for at in cluster}
        groups = {at: event.group for at, event in resolve_passage(passage, resolve).items()}
        lemmas = {at: parsed[at[0] : at[1]].root.lemma_.lower() for at in gold}
        ours.add(_list_pairs(gold), _list_pairs(groups))
        baseline.add(_list_pairs(gold), _list_pairs(lemmas))
    return {"ours": ours.scores(), "same_lemma": baseline.scores()}


def _list_pairs(keys: dict[corpora.Range, Any]) -> list[Any]:
    return [(a, b) for a, b in combinations(sorted(keys), 2) if keys[a] == keys[b]]


def read_pronouns(
    data: Path, split: str
) -> Iterator[tuple[Doc, list[tuple[Span, list[Span], bool]]]]:
    """Yield WikiEvents' articles, with each pronoun argument, its cluster, and if that is named.

    A name is a mention with a capital that is no pronoun, and that is not just a sentence's start.
    """
    lines = (data / f"wikievents/coref/{split}.jsonlines").read_text("utf-8").splitlines()
    clusters = {id: ids for line in lines for ids in json.loads(line)["clusters"] for id in ids}
    pronouns = " ".join(PRONOUNS.values()).split()
    for line in (data / f"wikievents/{split}.jsonl").read_text("utf-8").splitlines():
        article = json.loads(line)
        doc = corpora.join_sentences([[t[0] for t in tokens] for tokens, _ in article["sentences"]])
        spans = {one["id"]: doc[one["start"] : one["end"]] for one in article["entity_mentions"]}
        events, cases = [], []
        for event in article["event_mentions"]:
            trigger = doc[event["trigger"]["start"] : event["trigger"]["end"]]
            arguments = [make_mention(spans[a["entity_id"]], a["role"]) for a in event["arguments"]]
            events.append(StoredEvent(make_mention(trigger, event["event_type"]), arguments))
            for id in (argument["entity_id"] for argument in event["arguments"]):
                others = [spans[other] for other in clusters.get(id, ()) if other in spans]
                others = [span for span in others if span.text.lower() not in pronouns]
                names = [
                    s for s in others if any(t.text[0].isupper() and not t.is_sent_start for t in s)
                ]
                if spans[id].text.lower() in pronouns:
                    cases.append((spans[id], others, bool(names)))
        store_events(doc, events)
        yield doc, cases


def score_referents(articles: Iterable[Any], resolve: Resolve) -> dict[str, Any]:
    """Count the pronouns that get a referent, and those whose referent is of their cluster."""
    counts = {"named": Counter[str](), "unnamed": Counter[str]()}
    for doc, cases in articles:
        events = get_stored_events(resolve(doc)) or ()
        found = {argument.start: argument.referent for e in events for argument in e.arguments}
        for pronoun, cluster, has_name in cases:
            start, end = found[pronoun.start_char] or (0, 0)
            right = any(start < span.end_char and span.start_char < end for span in cluster)
            counts["named" if has_name else "unnamed"].update(
                pronouns=1, given=end > 0, right=right
            )
    return {name: dict(count) for name, count in counts.items()}


def main(data: Path, output: Path, split: str = "dev", size: str = "base") -> None:
    others = ["event_trigger_detector", "hmp_argument_extractor"]
    resolve = load(size=size, exclude=others).get_pipe("event_resolver")
    scores = {
        "meantime": score_meantime(corpora.read_meantime(data, split), resolve),
        "tdg": score_tdg(corpora.read_tdg(data, split), resolve),
        "wikievents": score_referents(read_pronouns(data, split), resolve),
        "ecb": score_ecb(corpora.read_ecb(data, split), resolve),
    }
    write_text(output, json.dumps(scores, indent=2) + "\n")
    print(output.read_text())


if __name__ == "__main__":
    run_script(main)
