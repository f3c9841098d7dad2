"""One convention for an argument's span: its phrase, less what only leads to it or adds to it."""

from spacy.tokens import Span, Token

_ARTICLES = {"a", "an", "the"}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM", "SYM"}
_ASIDES = {"relcl", "acl", "appos", "advcl", "parataxis"}
_IN_NAMES = {"amod", "compound", "nmod", "nummod", "poss", "npadvmod"}


def trim_phrase(span: Span) -> Span:
    """Cut a parsed phrase's leading prepositions and article, and what describes its noun after."""
    while len(span) > 1 and _leads(span[0]):
        span = span[1:]
    if span.root.pos_ in _NOMINAL:
        asides = [t.left_edge.i for t in span if t.i > span.root.i and _is_aside(t)]
        span = span.doc[span.start : max(min([*asides, span.end]), span.root.i + 1)]
    while len(span) > 1 and (span[-1].tag_ in (",", ".", ":", "POS", "HYPH", "-LRB-", "CC")):
        span = span[:-1]
    return span


def widen_head(span: Span) -> Span:
    """Give the trimmed phrase of a head word or a name."""
    root = span.root
    if root.pos_ not in _NOMINAL or root.dep_ in _IN_NAMES:
        return span
    # WikiEvents makes each member of a list an argument.
    ends = [t.left_edge.i for t in root.rights if t.dep_ in ("cc", "conj")]
    phrase = trim_phrase(span.doc[root.left_edge.i : min([*ends, root.right_edge.i + 1])])
    return phrase if phrase.start <= root.i < phrase.end else span


def _leads(token: Token) -> bool:
    if token.dep_ in ("quantmod", "advmod") and token.pos_ != "SCONJ":
        # As in "at least 14" and "about 300".
        return False
    joins = token.pos_ in ("ADP", "SCONJ") or token.dep_ == "prep" or token.tag_ in ("TO", ",", ":")
    return joins or token.lower_ in _ARTICLES


def _is_aside(token: Token) -> bool:
    return token.dep_ in _ASIDES or (token.dep_ == "prep" and token.lower_ != "of")
