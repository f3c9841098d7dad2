"""Scoring whole files, a batch at a time: running a pipeline, and parsing for head match."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..corpora.pairing import pair_docs, read_gold
from ..corpora.records import get_language
from ..errors import EAEError, warn
from ..events.inputs import copy_tokens, make_input_doc, reads_trees, run_with_fixed_triggers
from ..events.ontology import group_alike_labels
from ..events.stored import get_stored_events
from ..events.tokenizing import make_doc
from ..events.triggers import get_gold_triggers, get_stored_triggers
from ..loading.pipeline import find_extractors, find_resolvers, find_trigger_writers, load_pipeline
from ..scoring.arguments import ArgumentTally
from ..scoring.comparison import compare, gather_counts, score_each_document
from ..scoring.fields import FieldTally, has_fields
from ..scoring.triggers import TriggerTally, rename_end_to_end

DEFAULT_PARSER = "en_core_web_sm"
COMPARED = ("arg_i", "arg_c", "rams")
PARSED_PER_BATCH = 16


def score_files(
    gold_path: Path, predicted_path: Path, parser: str | None, nlp: Language
) -> dict[str, Any]:
    """Score the arguments and the triggers of a file of predictions."""
    arguments, triggers, fields = _ParsingTally(parser), TriggerTally(), FieldTally()
    for pairs in minibatch(pair_docs(gold_path, predicted_path, nlp), PARSED_PER_BATCH):
        arguments.add_all(pairs)
        for gold, predicted in pairs:
            triggers.add(gold, get_gold_triggers(predicted))
            fields.add(gold, predicted)
    scores = arguments.scores() | triggers.scores() | fields.scores()
    for table in ("trigger_c_per_type", "arg_c_per_role"):
        for alike in group_alike_labels(scores[table]):
            warn(
                f"The labels {alike!a} differ only in case, spacing or encoding, and count as two."
            )
    return scores | rename_end_to_end(scores)


def compare_files(
    gold_path: Path, predicted_path: Path, other_path: Path, nlp: Language
) -> dict[str, dict[str, float]]:
    """Measure, for each metric, how far the predictions lie above the other file's."""

    def counted(path: Path) -> numpy.ndarray:
        """(metrics, one run, documents, counts)."""
        by_document = score_each_document(pair_docs(gold_path, path, nlp))
        return numpy.stack(
            [[gather_counts([row], key) for key in COMPARED] for row in by_document], 2
        )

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
    extracts, detects = bool(find_extractors(nlp)), bool(find_trigger_writers(nlp))
    if not extracts and not detects:
        raise EAEError("The pipeline has no component that writes doc._.events or doc._.triggers.")
    if not extracts and parser is not None:
        raise EAEError("--parser has no effect here: the pipeline finds no arguments.")
    on_gold, on_found, triggers = _ParsingTally(parser), ArgumentTally(), TriggerTally()
    resolvers, fields = find_resolvers(nlp), FieldTally()
    for gold in minibatch(read_gold(gold_path, nlp), nlp.batch_size):
        if extracts:
            given = _on_gold_triggers(nlp, gold, raw_text)
            on_gold.add_all(list(zip(gold, given, strict=True)))
            if resolvers and any(map(has_fields, gold)):
                for pair in zip(gold, run_with_fixed_triggers(nlp, resolvers, given), strict=True):
                    fields.add(*pair)
        if detects:
            bare = (make_doc(nlp, d.text) if raw_text else copy_tokens(d) for d in gold)
            found = nlp.pipe(bare, disable=resolvers)
            for doc, predicted in zip(gold, found, strict=True):
                triggers.add(doc, get_stored_triggers(predicted))
                if extracts:
                    on_found.add(doc, predicted)
    scores = (on_gold.scores() if extracts else {}) | (triggers.scores() if detects else {})
    scores |= fields.scores()
    return scores | (rename_end_to_end(on_found.scores()) if extracts and detects else {})


def _on_gold_triggers(nlp: Language, gold: Iterable[Doc], raw_text: bool) -> list[Doc]:
    names = find_extractors(nlp)
    if reads_trees(nlp):
        # Parses, candidates and vectors can come from any component, but the tokens must stay.
        upstream = nlp.pipe_names[: nlp.pipe_names.index(names[-1]) + 1]
        names = [name for name in upstream if not nlp.get_pipe_meta(name).retokenizes]
    return run_with_fixed_triggers(nlp, names, [make_input_doc(doc, nlp, raw_text) for doc in gold])


class _ParsingTally(ArgumentTally):
    """This tally parses gold that has no parse, with the named pipeline or the default one."""

    def __init__(self, parser: str | None) -> None:
        super().__init__()
        self.name = parser
        self.parser: Language | None = None

    def add_all(self, pairs: Sequence[tuple[Doc, Doc]]) -> None:
        annotated = [pair for pair in pairs if get_stored_events(pair[0]) is not None]
        parses = self._parses([gold for gold, _ in annotated])
        for (gold, predicted), parse in zip(annotated, parses, strict=True):
            self.add(gold, predicted, parse)

    def _parses(self, docs: list[Doc]) -> Iterable[Doc]:
        if not self.parsed or all(doc.has_annotation("DEP") for doc in docs):
            return docs
        if self.parser is None:
            has_default = get_language(docs[0]) == "en" and spacy.util.is_package(DEFAULT_PARSER)
            if self.name is None and not has_default:
                return docs
            unused = ["tagger", "attribute_ruler", "lemmatizer", "ner"]
            self.parser = load_pipeline(self.name or DEFAULT_PARSER, exclude=unused)
        # Copies, so that the parser's sentences do not change the scores by distance.
        unparsed = (doc for doc in docs if not doc.has_annotation("DEP"))
        copies = (Doc(self.parser.vocab).from_bytes(doc.to_bytes()) for doc in unparsed)
        parsed = self.parser.pipe(copies, batch_size=PARSED_PER_BATCH)
        return [doc if doc.has_annotation("DEP") else next(parsed) for doc in docs]
