"""Scoring whole files: pairing their Docs, running a pipeline, and parsing for head match."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..comparison import compare, counts, document_scores
from ..errors import EAEError
from ..events import bare_copy, gold_triggers, stored_events, stored_triggers
from ..inputs import answer, question, reads_trees
from ..pipelines import extractors, load_pipeline, trigger_finders
from ..records import language_of, passed_through
from ..scoring import score_docs
from ..trigger_scoring import end_to_end, score_triggers
from . import read

DEFAULT_PARSER = "en_core_web_sm"
COMPARED = ("arg_i", "arg_c", "rams")


def paired_docs(gold_path: Path, predicted_path: Path, nlp: Language) -> Iterator[tuple[Doc, Doc]]:
    gold = _read_gold(gold_path, nlp)
    return zip(gold, _counterparts(gold, predicted_path, nlp), strict=True)


def score_files(
    gold_path: Path, predicted_path: Path, parser: str | None, nlp: Language
) -> dict[str, Any]:
    pairs = list(paired_docs(gold_path, predicted_path, nlp))
    scores = _score(pairs, parser)
    triggers = score_triggers((gold, gold_triggers(predicted)) for gold, predicted in pairs)
    return scores | triggers | end_to_end(scores)


def compare_files(
    gold_path: Path, predicted_path: Path, other_path: Path, nlp: Language
) -> dict[str, dict[str, float]]:
    """For each metric, how far the predictions lie above the other file's."""
    gold = _read_gold(gold_path, nlp)
    ours, theirs = (
        document_scores(zip(gold, _counterparts(gold, path, nlp), strict=True))
        for path in (predicted_path, other_path)
    )
    if len(ours) < 2:
        raise EAEError(
            f"{gold_path}: an interval needs several annotated documents to draw from, and this "
            "file has one"
        )
    return {key: compare(counts(ours, key)[None], counts(theirs, key)[None]) for key in COMPARED}


def score_pipeline(
    nlp: Language, gold_path: Path, parser: str | None, raw_text: bool = False
) -> dict[str, Any]:
    """Score arguments on the gold triggers, and all that the pipeline finds without them.

    raw_text: Use the pipeline's tokenizer, and not the gold tokens.
    """
    if not extractors(nlp) and not trigger_finders(nlp):
        raise EAEError("The pipeline has no component that writes doc._.events or doc._.triggers.")
    gold = _read_gold(gold_path, nlp)
    scores: dict[str, Any] = {}
    if extractors(nlp):
        answers = _on_gold_triggers(nlp, gold, raw_text)
        scores |= _score(list(zip(gold, answers, strict=True)), parser)
    if trigger_finders(nlp):
        found = nlp.pipe(doc.text if raw_text else bare_copy(doc) for doc in gold)
        pairs = list(zip(gold, found, strict=True))
        scores |= score_triggers((doc, stored_triggers(predicted)) for doc, predicted in pairs)
        if extractors(nlp):
            scores |= end_to_end(score_docs(pairs))
    return scores


def set_decoding(nlp: Language, decoding: str) -> None:
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline if hasattr(pipe, "decoding")]
    if not pipes:
        raise EAEError("--decoding is a setting of ot_pruned_eae, which this pipeline lacks.")
    for pipe in pipes:
        pipe.decoding = decoding


def _on_gold_triggers(nlp: Language, gold: Iterable[Doc], raw_text: bool) -> Iterator[Doc]:
    names = extractors(nlp)
    if reads_trees(nlp):
        # Parses, candidates and vectors can come from any component, but the tokens must stay.
        upstream = nlp.pipe_names[: nlp.pipe_names.index(names[-1]) + 1]
        names = [name for name in upstream if not nlp.get_pipe_meta(name).retokenizes]
    for batch in minibatch(gold, nlp.batch_size):
        yield from answer(nlp, names, [question(doc, nlp, raw_text) for doc in batch])


def _score(pairs: Sequence[tuple[Doc, Doc]], parser: str | None) -> dict[str, Any]:
    scores = score_docs(pairs)
    if (
        parser is None
        and language_of(pairs[0][0]) == "en"
        and spacy.util.is_package(DEFAULT_PARSER)
    ):
        parser = DEFAULT_PARSER
    if parser is not None and scores["head_c_f"] is None:
        # Parsed copies, so that the parser's sentences do not change the scores by distance.
        nlp = load_pipeline(parser, exclude=["tagger", "attribute_ruler", "lemmatizer", "ner"])
        copies = (Doc(nlp.vocab).from_bytes(gold.to_bytes()) for gold, _ in pairs)
        parsed = nlp.pipe(copies, batch_size=16)
        heads = score_docs(zip(parsed, (doc for _, doc in pairs), strict=True))
        scores |= {key: value for key, value in heads.items() if key.startswith("head_")}
    return scores


def _read_gold(path: Path, nlp: Language) -> list[Doc]:
    docs = list(read(path, nlp))
    if all(stored_events(doc) is None for doc in docs):
        raise EAEError(f"{path}: no document has 'events', so there is nothing to score against")
    return docs


def _counterparts(gold: list[Doc], path: Path, nlp: Language) -> Iterator[Doc]:
    """The predicted Doc for each gold one: by id if all have one, or else in order."""
    predicted = list(read(path, nlp))
    by_id = all(passed_through(doc).get("id") is not None for doc in (*gold, *predicted))

    def name(number: int, doc: Doc) -> str:
        return f"'{passed_through(doc)['id']}'" if by_id else f"number {number}"

    waiting: dict[str, deque[Doc]] = defaultdict(deque)
    for number, doc in enumerate(predicted, 1):
        waiting[name(number, doc)].append(doc)
    for number, doc in enumerate(gold, 1):
        key = name(number, doc)
        if not waiting[key]:
            raise EAEError(f"{path}: the gold file's document {key} is missing")
        counterpart = waiting[key].popleft()
        if counterpart.text != doc.text:
            raise EAEError(f"{path}: document {key} has another text than in the gold file")
        yield counterpart
    for key, left in waiting.items():
        if left:
            raise EAEError(f"{path}: document {key} is not in the gold file")
