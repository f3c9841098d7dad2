"""Scoring whole files, a batch at a time: running a pipeline, and parsing for head match."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..comparison import compare, counts, document_scores
from ..errors import EAEError, warn
from ..events import bare_copy, gold_triggers, stored_events, stored_triggers
from ..inputs import answer, question, reads_trees
from ..ontology import alike_labels
from ..pipelines import extractors, load_pipeline, trigger_finders
from ..records import language_of
from ..scoring import ArgumentTally
from ..tokenizing import make_doc
from ..trigger_scoring import TriggerTally, end_to_end
from .pairing import paired_docs, read_gold

DEFAULT_PARSER = "en_core_web_sm"
COMPARED = ("arg_i", "arg_c", "rams")
PARSED_PER_BATCH = 16


def score_files(
    gold_path: Path, predicted_path: Path, parser: str | None, nlp: Language
) -> dict[str, Any]:
    """Score the arguments and the triggers of a file of predictions."""
    arguments, triggers = _ParsingTally(parser), TriggerTally()
    for pairs in minibatch(paired_docs(gold_path, predicted_path, nlp), PARSED_PER_BATCH):
        arguments.add_all(pairs)
        for gold, predicted in pairs:
            triggers.add(gold, gold_triggers(predicted))
    scores = arguments.scores() | triggers.scores()
    for table in ("trigger_c_per_type", "arg_c_per_role"):
        for alike in alike_labels(scores[table]):
            warn(
                f"The labels {alike!a} differ only in case, spacing or encoding, and count as two."
            )
    return scores | end_to_end(scores)


def compare_files(
    gold_path: Path, predicted_path: Path, other_path: Path, nlp: Language
) -> dict[str, dict[str, float]]:
    """For each metric, how far the predictions lie above the other file's."""

    def counted(path: Path) -> numpy.ndarray:
        """(metrics, one run, documents, counts)."""
        by_document = document_scores(paired_docs(gold_path, path, nlp))
        return numpy.stack([[counts([own], key) for key in COMPARED] for own in by_document], 2)

    ours, theirs = counted(predicted_path), counted(other_path)
    if ours.shape[2] < 2:
        raise EAEError(
            f"{gold_path}: an interval needs several annotated documents to draw from, and this "
            "file has one"
        )
    return dict(zip(COMPARED, map(compare, ours, theirs), strict=True))


def score_pipeline(
    nlp: Language, gold_path: Path, parser: str | None, raw_text: bool = False
) -> dict[str, Any]:
    """Score arguments on the gold triggers, and all that the pipeline finds without them.

    raw_text: Use the pipeline's tokenizer, and not the gold tokens.
    """
    extracts, detects = bool(extractors(nlp)), bool(trigger_finders(nlp))
    if not extracts and not detects:
        raise EAEError("The pipeline has no component that writes doc._.events or doc._.triggers.")
    if not extracts and parser is not None:
        raise EAEError("--parser has no effect here: the pipeline finds no arguments.")
    on_gold, on_found, triggers = _ParsingTally(parser), ArgumentTally(), TriggerTally()
    for gold in minibatch(read_gold(gold_path, nlp), nlp.batch_size):
        if extracts:
            on_gold.add_all(list(zip(gold, _on_gold_triggers(nlp, gold, raw_text), strict=True)))
        if detects:
            found = nlp.pipe(make_doc(nlp, d.text) if raw_text else bare_copy(d) for d in gold)
            for doc, predicted in zip(gold, found, strict=True):
                triggers.add(doc, stored_triggers(predicted))
                if extracts:
                    on_found.add(doc, predicted)
    scores = (on_gold.scores() if extracts else {}) | (triggers.scores() if detects else {})
    return scores | (end_to_end(on_found.scores()) if extracts and detects else {})


def set_decoding(nlp: Language, decoding: str) -> None:
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline if hasattr(pipe, "decoding")]
    if not pipes:
        raise EAEError("--decoding is a setting of ot_pruned_eae, which this pipeline lacks.")
    for pipe in pipes:
        pipe.decoding = decoding


def _on_gold_triggers(nlp: Language, gold: Iterable[Doc], raw_text: bool) -> list[Doc]:
    names = extractors(nlp)
    if reads_trees(nlp):
        # Parses, candidates and vectors can come from any component, but the tokens must stay.
        upstream = nlp.pipe_names[: nlp.pipe_names.index(names[-1]) + 1]
        names = [name for name in upstream if not nlp.get_pipe_meta(name).retokenizes]
    return answer(nlp, names, [question(doc, nlp, raw_text) for doc in gold])


class _ParsingTally(ArgumentTally):
    """Parses the gold that has no parse, with the named pipeline or else the default one."""

    def __init__(self, parser: str | None) -> None:
        super().__init__()
        self.name = parser
        self.parser: Language | None = None

    def add_all(self, pairs: Sequence[tuple[Doc, Doc]]) -> None:
        annotated = [pair for pair in pairs if stored_events(pair[0]) is not None]
        parses = self._parses([gold for gold, _ in annotated])
        for (gold, predicted), parse in zip(annotated, parses, strict=True):
            self.add(gold, predicted, parse)

    def _parses(self, docs: list[Doc]) -> Iterable[Doc]:
        if not self.parsed or all(doc.has_annotation("DEP") for doc in docs):
            return docs
        if self.parser is None:
            has_default = language_of(docs[0]) == "en" and spacy.util.is_package(DEFAULT_PARSER)
            if self.name is None and not has_default:
                return docs
            unused = ["tagger", "attribute_ruler", "lemmatizer", "ner"]
            self.parser = load_pipeline(self.name or DEFAULT_PARSER, exclude=unused)
        # Copies, so that the parser's sentences do not change the scores by distance.
        unparsed = (doc for doc in docs if not doc.has_annotation("DEP"))
        copies = (Doc(self.parser.vocab).from_bytes(doc.to_bytes()) for doc in unparsed)
        parsed = self.parser.pipe(copies, batch_size=PARSED_PER_BATCH)
        return [doc if doc.has_annotation("DEP") else next(parsed) for doc in docs]
