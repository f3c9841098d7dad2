"""Handing a corpus's candidates and parses, but never its events, to a pipeline."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .anchors import AnchoredGroup, anchors, covering_span
from .dep_tree import TREE_KEY
from .events import (
    bare_copy,
    store_triggers,
    stored_events,
    stored_triggers,
)
from .storage import store, stored
from .tokenizing import make_doc

PARSE = ["TAG", "POS", "MORPH", "LEMMA", "ENT_IOB", "ENT_TYPE"]


def question(gold: Doc, nlp: Language, raw_text: bool = False) -> Doc:
    """What `nlp` may see of a gold Doc. Its parse is used only by a pipeline without a parser.

    raw_text: Give the pipeline's own tokens, and so no parse.
    """
    doc = make_doc(nlp, gold.text) if raw_text else bare_copy(gold)
    store_triggers(doc, [event.trigger for event in stored_events(gold) or ()])
    if reads_trees(nlp):
        # What a component of the pipeline finds must not come from the gold.
        found = {getattr(pipe, "key", None) for _, pipe in nlp.components}
        found |= {getattr(pipe, "cfg", {}).get("spans_key") for _, pipe in nlp.components}
        for key in {getattr(pipe, "candidates_key", None) for _, pipe in nlp.components} - found:
            copy_candidates(gold, doc, key)
        parses = any("token.dep" in nlp.get_pipe_meta(n).assigns for n in nlp.component_names)
        if not parses and not raw_text:
            copy_parse(gold, doc)
    return doc


def answer(nlp: Language, names: Sequence[str], docs: list[Doc]) -> list[Doc]:
    """Run the named components, none of which gets to replace the Docs' triggers."""
    triggers = [stored_triggers(doc) or [] for doc in docs]
    for name in names:
        with nlp.select_pipes(enable=name):
            docs = list(nlp.pipe(docs))
        for doc, own in zip(docs, triggers, strict=True):
            store_triggers(doc, own)
    return docs


def reads_trees(nlp: Language) -> bool:
    return any(nlp.get_pipe_meta(name).factory == "ot_pruned_eae" for name in nlp.component_names)


def copy_candidates(source: Doc, target: Doc, key: str | None) -> None:
    """Add a span group that `target`, a Doc of the same text, lacks.

    Its labels, order and repeats stay behind, as they could tell the roles.
    """
    if key is None or key not in source.spans or key in target.spans:
        return
    ranges = {(a.start_char, a.end_char) for a in anchors(source.spans[key]) if a.start < a.end}
    spans = [covering_span(target, start, end) for start, end in sorted(ranges)]
    target.spans[key] = AnchoredGroup(target, name=key, spans=spans)


def copy_parse(source: Doc, target: Doc) -> None:
    """Copy tags, entities, sentences and heads, parsed or set, between Docs of the same tokens."""
    columns: Any = PARSE + (["HEAD", "DEP"] if source.has_annotation("DEP") else ["SENT_START"])
    target.from_array(columns, source.to_array(columns))  # type: ignore[arg-type]
    if tree := stored(source, TREE_KEY):
        store(target, TREE_KEY, **tree)
