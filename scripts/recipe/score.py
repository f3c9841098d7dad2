"""Measure the ready-made pipeline on event types that it saw, and on others, for its model card."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Annotated, Any

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_eae.cli.common import run_script
from spacy_eae.corpora.atomic import write_text
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.corpora.records import get_id_and_meta
from spacy_eae.events.inputs import copy_tokens, make_input_doc
from spacy_eae.events.ontology import read_ontology
from spacy_eae.events.stored import (
    Mention,
    get_stored_events,
    make_mention,
    store_events,
)
from spacy_eae.events.triggers import get_gold_triggers, get_stored_triggers
from spacy_eae.loading.ready_made import load
from spacy_eae.scoring.arguments import Tally, score_docs
from spacy_eae.scoring.triggers import score_triggers

from .sources import HELD_OUT_TYPES, read_news
from .trigger_corpora import count_trigger_lemmas, name_maven_split, read_maven

DETECTOR, EXTRACTOR, RESOLVER = "event_trigger_detector", "hmp_argument_extractor", "event_resolver"
LABELLED_EXAMPLES, FEW_SHOT_STEPS, UNRELATED_SENTENCES = 20, 25, 500

Figures = dict[str, float]


def score_maven(data: Path, split: str, size: str) -> Figures:
    """Find the held-out types by their names and their three most frequent lemmas in train."""
    nlp = load(size=size, exclude=[EXTRACTOR, RESOLVER])
    ontology = _word_held_out_types(data, nlp)
    return _score_detector(nlp, ontology, _read_held_out_types(data, split, nlp))


def score_phee(data: Path, split: str, size: str) -> Figures:
    """Find the triggers, and the arguments of gold ones. Roles that we do not ask are missed."""
    nlp = load(size=size, ontology=(ontology := Path("assets/ontologies/phee.yml")))
    gold = list(read_corpus(data / f"phee/eeqa/{split}.json", "dygie", nlp))
    return _score_detector(nlp, ontology, gold) | _score_extractor(nlp, gold, raw_text=False)


def score_rams(data: Path, split: str, size: str) -> Figures:
    """Find the arguments of gold triggers."""
    nlp = load(size=size, ontology="assets/ontologies/rams.yml", exclude=[DETECTOR])
    gold = list(read_corpus(data / f"rams/{split}.jsonlines", "rams", nlp))
    return _score_extractor(nlp, gold, raw_text=False)


def score_wikievents(
    data: Path, split: str, size: str, spell: Callable[[str], str] = str
) -> Figures:
    """Run the built-in ontology on the raw articles, and count the types that WikiEvents has."""
    nlp, own = (
        load(size=size, exclude=[RESOLVER]),
        read_ontology("assets/ontologies/wikievents.yml"),
    )
    articles = read_corpus(data / f"wikievents/{split}.jsonl", "wikievents", nlp)
    gold = [_respell(article, spell) for article in articles]
    found = [_keep_types(doc, own) for doc in nlp.pipe(doc.text for doc in gold)]
    pairs = list(zip(gold, found, strict=True))
    triggers = score_triggers((doc, get_gold_triggers(predicted)) for doc, predicted in pairs)
    figures = _pick(triggers, "trigger_c_p", "trigger_c_r", "trigger_c_f")
    figures["e2e_arg_c_f"] = _pick(score_docs(pairs), "arg_c_f")["arg_c_f"]
    return figures | _score_extractor(nlp, gold, raw_text=True)


def score_capitals(data: Path, split: str, size: str) -> Figures:
    """Score WikiEvents' articles in capitals."""
    return score_wikievents(
        data, split, size, lambda word: word.upper() if word.isascii() else word
    )


def score_reach(data: Path, split: str, size: str) -> Figures:
    """Find the arguments of gold triggers in the usual window, and in one three times as wide."""
    figures = {}
    for corpus, path, ontology in [
        ("wikievents", f"wikievents/{split}.jsonl", None),
        ("rams", f"rams/{split}.jsonlines", "assets/ontologies/rams.yml"),
    ]:
        nlp = load(size=size, ontology=ontology, exclude=[DETECTOR, RESOLVER])
        extractor: Any = nlp.get_pipe(EXTRACTOR)
        gold = list(read_corpus(data / path, corpus, nlp))
        for context in (extractor.context, 3 * extractor.context):
            extractor.context = context
            scores = _score_arguments(nlp, gold, raw_text=False)
            figures[f"{corpus}, {context} pieces"] = _pick(scores, "arg_c_f")["arg_c_f"]
            figures[f"{corpus}, {context} pieces, other sentences"] = _score_other_sentences(scores)
    return figures


def score_few_examples(data: Path, split: str, size: str) -> Figures:
    """Train on a few labelled sentences of PHEE's adverse events, and run on those and on news."""
    name, nlp = "Adverse_event", load(size=size, exclude=[EXTRACTOR, RESOLVER])
    ontology = {name: read_ontology("assets/ontologies/phee.yml")[name]}
    train, gold = (
        [
            _keep_types(doc, ontology)
            for doc in read_corpus(data / f"phee/eeqa/{s}.json", "dygie", nlp)
        ]
        for s in ("train", split)
    )
    rng, pipe = Random(0), _set_ontology(nlp, ontology)
    labelled = rng.sample([doc for doc in train if get_gold_triggers(doc)], LABELLED_EXAMPLES)
    examples = [Example(copy_tokens(doc), doc) for doc in labelled]
    news = read_news(data, held_out=True)[-UNRELATED_SENTENCES:]
    figures = {}
    for stage in ("none", "few"):
        if stage == "few":
            fix_random_seed(0)
            pipe.initialize(lambda: examples)
            optimizer = Adam(0.0005)
            for _ in range(FEW_SHOT_STEPS):
                pipe.update(rng.sample(examples, 8), sgd=optimizer)
        figures[f"{stage}: F1"] = _score_triggers(gold, _detect(nlp, gold))["trigger_c_overlap_f"]
        fired = sum(bool(doc._.triggers) for doc in nlp.pipe(news))
        figures[f"{stage}: % of news items that fire"] = 100 * fired / len(news)
    return figures


PARTS = {
    "maven": score_maven,
    "phee": score_phee,
    "rams": score_rams,
    "wikievents": score_wikievents,
    "capitals": score_capitals,
    "reach": score_reach,
    "few": score_few_examples,
}


def main(
    data: Path,
    output: Path,
    parts: Annotated[list[str] | None, typer.Argument()] = None,
    split: str = "dev",
    size: str = "base",
) -> None:
    """data: The folder of the corpora. parts: By default all."""
    figures = {}
    for part in parts or PARTS:
        figures[part] = PARTS[part](data, split, size)
        print(part, split, figures[part], flush=True)
        write_text(output, json.dumps(figures, indent=2) + "\n")


def _word_held_out_types(data: Path, nlp: Language) -> dict[str, Any]:
    detector: Any = nlp.get_pipe(DETECTOR)
    counts = count_trigger_lemmas(read_maven(data, "train"), detector.network.lexicon)
    return {n: {"triggers": [word for word, _ in counts[n].most_common(3)]} for n in HELD_OUT_TYPES}


def _read_held_out_types(data: Path, split: str, nlp: Language) -> list[Doc]:
    docs = read_corpus(data / "maven/complete.jsonl.gz", "maven", nlp)
    return [
        _keep_types(d, HELD_OUT_TYPES)
        for d in docs
        if name_maven_split(get_id_and_meta(d)["id"]) == split
    ]


def _keep_types(doc: Doc, types: Iterable[str]) -> Doc:
    store_events(doc, [e for e in get_stored_events(doc) or () if e.trigger.label in types])
    return doc


def _respell(doc: Doc, spell: Callable[[str], str]) -> Doc:
    copy = Doc(doc.vocab, [spell(t.text) for t in doc], [bool(t.whitespace_) for t in doc])
    store_events(copy, get_stored_events(doc) or ())
    return copy


def _set_ontology(nlp: Language, ontology: Any) -> Any:
    detector: Any = nlp.get_pipe(DETECTOR)
    detector.set_ontology(ontology)
    return detector


def _detect(nlp: Language, gold: Sequence[Doc]) -> list[list[Mention] | None]:
    detector: Any = nlp.get_pipe(DETECTOR)
    return list(map(get_stored_triggers, detector.pipe(map(copy_tokens, gold))))


def _score_detector(nlp: Language, ontology: Any, gold: Sequence[Doc]) -> Figures:
    """Score the detector, and beside it spaCy's lemmas of the words matched to the examples."""
    _set_ontology(nlp, ontology)
    types = {
        word: n for n, entry in read_ontology(ontology).items() for word in entry.triggers or ()
    }
    tagger = spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    matched = [
        [
            make_mention(doc[t.i : t.i + 1], name)
            for t in doc
            if (name := types.get(t.lemma_.lower()) or types.get(t.lower_))
        ]
        for doc in tagger.pipe(
            Doc(tagger.vocab).from_bytes(copy_tokens(d).to_bytes()) for d in gold
        )
    ]
    baseline = {f"lemma matching: {key}": v for key, v in _score_triggers(gold, matched).items()}
    return _score_triggers(gold, _detect(nlp, gold)) | baseline


def _score_triggers(gold: Sequence[Doc], found: Sequence[list[Mention] | None]) -> Figures:
    scores = score_triggers(zip(gold, found, strict=True))
    return _pick(scores, "trigger_c_f", *(f"trigger_c_overlap_{key}" for key in "prf"))


def _score_extractor(nlp: Language, gold: Sequence[Doc], raw_text: bool) -> Figures:
    scores = _score_arguments(nlp, gold, raw_text)
    return _pick(scores, "arg_c_p", "arg_c_r", "arg_c_f", "arg_c_overlap_f")


def _score_arguments(nlp: Language, gold: Sequence[Doc], raw_text: bool) -> dict[str, Any]:
    extractor: Any = nlp.get_pipe(EXTRACTOR)
    found = extractor.pipe(make_input_doc(doc, nlp, raw_text) for doc in gold)
    return score_docs(zip(gold, found, strict=True))


def _score_other_sentences(scores: Mapping[str, Any]) -> float:
    rows = [row for distance, row in scores["arg_c_per_distance"].items() if int(distance)]
    tally = Tally(*(sum(row[key] for row in rows) for key in ("gold", "predicted", "correct")))
    return _pick(tally.scores(), "f")["f"]


def _pick(scores: Mapping[str, Any], *keys: str) -> Figures:
    return {key: round(100 * scores[key], 1) for key in keys}


if __name__ == "__main__":
    run_script(main)
