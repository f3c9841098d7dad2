"""Scoring whole files: pairing their Docs, and parsing the gold for head match."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..errors import EAEError
from ..events import stored_events
from ..inputs import answer, question, reads_trees
from ..records import passed_through
from ..scoring import score_docs
from . import read

DEFAULT_PARSER = "en_core_web_sm"


def score_files(gold_path: Path, predicted_path: Path, parser: str | None) -> dict[str, Any]:
    gold = _read_gold(gold_path, None)
    return _score(gold, _counterparts(gold, predicted_path), parser)


def score_pipeline(
    pipeline: str, gold_path: Path, parser: str | None, decoding: str | None = None
) -> dict[str, Any]:
    """Run a pipeline's argument extractors on the gold tokens and triggers, and score them.

    decoding: Overrules that setting of `ot_pruned_eae`.
    """
    nlp = _load(pipeline)
    extractors = [n for n in nlp.pipe_names if "doc._.events" in nlp.get_pipe_meta(n).assigns]
    if not extractors:
        raise EAEError(f"The pipeline '{pipeline}' has no component that writes doc._.events.")
    if decoding is not None:
        _set_decoding(nlp, decoding)
    gold = _read_gold(gold_path, nlp)
    # Parses, candidates and vectors can come from any component, but the tokens must stay gold.
    upstream = nlp.pipe_names[: nlp.pipe_names.index(extractors[-1]) + 1]
    upstream = [name for name in upstream if not nlp.get_pipe_meta(name).retokenizes]
    predicted = []
    for batch in minibatch(gold, nlp.batch_size):
        docs = [question(doc, nlp) for doc in batch]
        predicted += answer(nlp, upstream if reads_trees(nlp) else extractors, docs)
    return _score(gold, predicted, parser)


def _set_decoding(nlp: Language, decoding: str) -> None:
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline if hasattr(pipe, "decoding")]
    if not pipes:
        raise EAEError("--decoding is a setting of ot_pruned_eae, which this pipeline lacks.")
    for pipe in pipes:
        pipe.decoding = decoding


def _score(gold: list[Doc], predicted: Iterable[Doc], parser: str | None) -> dict[str, Any]:
    pairs = list(zip(gold, predicted, strict=True))
    scores = score_docs(pairs)
    if parser is None and gold[0].lang_ == "en" and spacy.util.is_package(DEFAULT_PARSER):
        parser = DEFAULT_PARSER
    if parser is not None and scores["head_c_f"] is None:
        # Parsed copies, so that the parser's sentences do not change the scores by distance.
        nlp = _load(parser, exclude=["tagger", "attribute_ruler", "lemmatizer", "ner"])
        copies = (Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in gold)
        parsed = nlp.pipe(copies, batch_size=16)
        heads = score_docs(zip(parsed, (doc for _, doc in pairs), strict=True))
        scores |= {key: value for key, value in heads.items() if key.startswith("head_")}
    return scores


def _load(name: str, **options: Any) -> Language:
    try:
        return spacy.load(name, **options)
    except OSError as error:
        raise EAEError(f"Cannot load the pipeline '{name}': {error}") from None


def _read_gold(path: Path, nlp: Language | None) -> list[Doc]:
    docs = list(read(path, nlp))
    if all(stored_events(doc) is None for doc in docs):
        raise EAEError(f"{path}: no document has 'events', so there is nothing to score against")
    return docs


def _counterparts(gold: list[Doc], path: Path) -> Iterator[Doc]:
    """The predicted Doc for each gold one: by id if all have one, or else in order."""
    predicted = list(read(path))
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
