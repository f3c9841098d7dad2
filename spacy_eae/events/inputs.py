"""Handing a corpus's candidates and parses, but never its events, to a pipeline."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from .spans import CharOffsetSpanGroup, find_covering_span, read_char_spans
from .storage import RECORD_KEY, TREE_KEY, get_stored_values, store_values
from .stored import get_stored_events
from .tokenizing import make_doc
from .triggers import get_stored_triggers, store_triggers

PARSE = ["TAG", "POS", "MORPH", "LEMMA", "ENT_IOB", "ENT_TYPE"]


def make_input_doc(gold: Doc, nlp: Language, raw_text: bool = False) -> Doc:
    """Copy what `nlp` may see of a gold Doc; its parse only if the pipeline has no parser.

    raw_text: Give the pipeline's own tokens, and so no parse.
    """
    doc = make_doc(nlp, gold.text) if raw_text else copy_tokens(gold)
    store_triggers(doc, [event.trigger for event in get_stored_events(gold) or ()])
    if date := get_stored_values(gold, RECORD_KEY).get("date"):
        store_values(doc, RECORD_KEY, date=date)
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


def run_with_fixed_triggers(nlp: Language, names: Sequence[str], docs: list[Doc]) -> list[Doc]:
    """Run the named components, none of which gets to replace the Docs' triggers."""
    triggers = [get_stored_triggers(doc) or [] for doc in docs]
    for name in names:
        with nlp.select_pipes(enable=name):
            docs = list(nlp.pipe(docs))
        for doc, fixed in zip(docs, triggers, strict=True):
            store_triggers(doc, fixed)
    return docs


def reads_trees(nlp: Language) -> bool:
    """Tell whether the pipeline has an extractor that needs a dependency parse."""
    declared = map(nlp.get_pipe_meta, nlp.component_names)
    return any("token.dep" in meta.requires and "doc._.events" in meta.assigns for meta in declared)


def copy_candidates(source: Doc, target: Doc, key: str | None) -> None:
    """Add a span group that `target`, a Doc of the same text, lacks.

    Its labels, order and repeats stay behind, as they could tell the roles.
    """
    if key is None or key not in source.spans or key in target.spans:
        return
    ranges = {
        (a.start_char, a.end_char) for a in read_char_spans(source.spans[key]) if a.start < a.end
    }
    spans = [find_covering_span(target, start, end) for start, end in sorted(ranges)]
    target.spans[key] = CharOffsetSpanGroup(target, name=key, spans=spans)


def copy_parse(source: Doc, target: Doc) -> None:
    """Copy tags, entities, sentences and heads, parsed or set, between Docs of the same tokens."""
    columns: Any = PARSE + (["HEAD", "DEP"] if source.has_annotation("DEP") else ["SENT_START"])
    target.from_array(columns, source.to_array(columns))  # type: ignore[arg-type]
    if tree := get_stored_values(source, TREE_KEY):
        store_values(target, TREE_KEY, **tree)


def copy_tokens(tokens: Doc | Span) -> Doc:
    """Make a Doc with these tokens and nothing else."""
    return Doc(tokens.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])


def copy_tokens_and_triggers(doc: Doc) -> Doc:
    """Make an extractor's input: a Doc with the tokens and triggers of an annotated one."""
    bare = copy_tokens(doc)
    store_triggers(bare, [event.trigger for event in get_stored_events(doc) or ()])
    return bare
