"""Handing a corpus's candidates and parses, but never its events, to a pipeline."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from .anchors import AnchoredGroup, anchors, covering_span
from .dep_tree import TREE_KEY
from .events import (
    EVENTS_KEY,
    TRIGGERS_KEY,
    bare_copy,
    store_triggers,
    stored_events,
    stored_triggers,
)

PARSE = ["TAG", "POS", "MORPH", "LEMMA", "ENT_IOB", "ENT_TYPE"]


def question(gold: Doc, nlp: Language, raw_text: bool = False) -> Doc:
    """What `nlp` may see of a gold Doc. Its parse is used only by a pipeline without a parser.

    raw_text: Give the pipeline's own tokens, and so no parse.
    """
    doc = nlp.make_doc(gold.text) if raw_text else bare_copy(gold)
    store_triggers(doc, [event.trigger for event in stored_events(gold) or ()])
    if reads_trees(nlp):
        copy_span_groups(gold, doc)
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


def missing_span_groups(source: Doc, target: Doc) -> list[str]:
    """Candidates can lie under any key. A tree that was set counts only on the same tokens."""
    keys = set(source.spans) - {*target.spans, EVENTS_KEY, TRIGGERS_KEY}
    if TREE_KEY in keys and source.to_array("IDX").tolist() != target.to_array("IDX").tolist():
        keys.remove(TREE_KEY)
    return sorted(keys)


def copy_span_groups(source: Doc, target: Doc) -> None:
    """Add the groups that `target`, a Doc of the same text, lacks."""
    for key in missing_span_groups(source, target):
        group, strings = source.spans[key], source.vocab.strings
        spans = [
            covering_span(target, span.start_char, span.end_char, strings[span.label])
            for span in anchors(group)
            if span.start < span.end
        ]
        target.spans[key] = AnchoredGroup(target, name=key, attrs=group.attrs, spans=spans)


def copy_parse(source: Doc, target: Doc) -> None:
    """Copy tags, entities, sentences and heads between Docs of the same tokens."""
    columns: Any = PARSE + (["HEAD", "DEP"] if source.has_annotation("DEP") else ["SENT_START"])
    target.from_array(columns, source.to_array(columns))  # type: ignore[arg-type]
