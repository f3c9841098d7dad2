"""What the tagger learns of a parsed passage: people's labels, and rules' where there are none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy.tokens import Span, Token

from scripts.recipe.phrases import trim_phrase
from spacy_eae.components.resolver.nn.tagger import TAGS

from .corpora import Passage, Range
from .factuality_rules import ACTUAL, NEGATED, POSSIBLE, find_tense, judge

UNKNOWN = -100
_NAMES = {"PERSON": "person"} | dict.fromkeys(["ORG", "GPE", "LOC", "FAC"], "other")
_FUNCTIONS = {"nsubj": "subject", "nsubjpass": "subject", "dobj": "object", "poss": "possessor"}
_MODIFIERS = ("compound", "amod", "nmod", "nummod", "quantmod", "det", "predet", "advmod")
_CALENDAR = re.compile(r"day\b|\b(1[6-9]|20)\d\d\b|\b(last|next|this|ago)\b|^(\d+ )?[A-Z][a-z]+")


@dataclass
class Labels:
    """These are a passage's labels, by the indices of its tokens.

    tags: For each tag of `TAGS`, each token's class, or UNKNOWN.
    links: For a trigger, its time expression, or None.
    phrases: Spans as an extractor might give them, each with its whole phrase.
    """

    tags: dict[str, list[int]]
    links: dict[Range, Range | None] = field(default_factory=dict)
    phrases: list[tuple[Range, Range]] = field(default_factory=list)


def make_labels(passage: Passage, event_nouns: set[str]) -> Labels:
    """Label a passage whose Doc is parsed. event_nouns: The lemmas of nouns that can be events."""
    doc = passage.doc
    tags: dict[str, list[str | None]] = {name: [None] * len(doc) for name in TAGS}
    said = {doc[start:end].root.i: fact for (start, end), fact in passage.facts.items()}
    for token in doc:
        is_verb = token.pos_ == "VERB" and token.dep_ != "amod"
        if token.i in said or is_verb or (token.pos_ == "NOUN" and token.lemma_ in event_nouns):
            fact = said.get(token.i)
            if passage.corpus != "invented" or fact:
                tags["factuality"][token.i] = _reconcile(judge(token), fact, passage.corpus)
            tense = fact if fact in TAGS["tense"] else None
            tags["tense"][token.i] = (find_tense(token) if is_verb else None) or tense
        tags["name"][token.i] = _NAMES.get(token.ent_type_, "none")
        tags["function"][token.i] = _name_function(token)
        tags["time"][token.i] = "none"
    links: dict[Range, Range | None] = {}
    times = [doc[start:end] for start, end in passage.times or ()]
    for entity in doc.ents if passage.times is None else ():
        if entity.label_ in ("DATE", "TIME"):
            tags["time"][entity.start : entity.end] = [None] * len(entity)
            if _CALENDAR.search(entity.text):
                times.append(entity)
    for entity in doc.ents:
        if entity.label_ == "DATE" and _CALENDAR.search(entity.text):
            events = [t for t in entity.sent if tags["factuality"][t.i] or t.i in said]
            # A time of its own outweighs another's, which it does not share.
            ruled = _link_time(entity, events)
            links |= {trigger: links.get(trigger) or time for trigger, time in ruled.items()}
    links |= passage.links
    for time in times:
        tags["time"][time.start : time.end] = ["time"] * len(time)
    numbers = {
        name: [UNKNOWN if tag is None else TAGS[name].index(tag) for tag in column]
        for name, column in tags.items()
    }
    return Labels(numbers, links, [pair for token in doc for pair in _list_phrases(token)])


def _reconcile(ruled: str | None, said: str | None, corpus: str) -> str | None:
    """Join a rule's verdict with what people said, which in most corpora is only a hint."""
    if corpus == "invented" or said == NEGATED:
        return POSSIBLE if said == "future" else said
    if said is None:
        return ruled
    if said in (ACTUAL, "past"):
        # "Past" is also said of what did not happen. UDS's raters take a plan in the past for done.
        return ACTUAL if ruled in (ACTUAL, None) else ruled if said == "past" else None
    if ruled in (NEGATED, POSSIBLE):
        return ruled
    # Raters give "unreal" to a negated event too, and "might" to any noun.
    return POSSIBLE if said == "future" and ruled is None else None


def _name_function(token: Token) -> str:
    if token.pos_ not in ("NOUN", "PROPN", "PRON", "NUM") or token.dep_ in (*_MODIFIERS, "expl"):
        return "none"
    return "apposition" if token.dep_ == "appos" else _FUNCTIONS.get(token.dep_, "other")


def _link_time(time: Span, events: list[Token]) -> dict[Range, Range | None]:
    """Link a time to the verb that it modifies, and to no event that lies apart from that."""
    head = time.root.head
    if time.root.dep_ == "pobj" and head.lower_ in ("on", "in", "at"):
        head = head.head
    elif time.root.dep_ != "npadvmod":
        return {}
    if head.pos_ != "VERB":
        return {}
    links: dict[Range, Range | None] = {(head.i, head.i + 1): (time.start, time.end)}
    if sum(entity.label_ in ("DATE", "TIME") for entity in time.sent.ents) == 1:
        links |= {(event.i, event.i + 1): None for event in events if _lies_apart(event, head)}
    return links


def _lies_apart(event: Token, verb: Token) -> bool:
    """Tell whether an event is told in passing, is reported, or is the matter of a verb's event."""
    own, other = ([token, *token.ancestors] for token in (event, verb))
    below, above = [t for t in own if t not in other], [t for t in other if t not in own]
    if any(token.dep_ == "ccomp" for token in (*below, *above)):
        return True
    if above:
        return False
    # "A blast that killed two" tells of the same day, but "a man who killed two" does not.
    asides = [token for token in below if token.dep_ == "relcl"]
    return (
        any(aside.left_edge.lower_ in ("who", "whom", "whose", "where") for aside in asides)
        or any(t.dep_ == "prep" and t.lower_ in ("for", "over", "with", "about") for t in below)
        or (find_tense(verb) == "past" and judge(event) == POSSIBLE)
    )


def _list_phrases(head: Token) -> Iterator[tuple[Range, Range]]:
    doc = head.doc
    name = next((e for e in head.sent.ents if e.root == head), None) if head.ent_type_ else None
    own = (name.start, name.end) if name else (head.i, head.i + 1)
    if _name_function(head) == "none" or head.pos_ == "PRON":
        # A name before a noun, as in "Israeli troops", is whole, and so is a pronoun.
        if head.pos_ == "PRON" or (name and name.label_ in (*_NAMES, "NORP")):
            yield own, own
        elif head.pos_ == "VERB" and head.dep_ in ("xcomp", "ccomp", "pcomp") and head.i % 3 == 0:
            yield (clause := (head.i, head.right_edge.i + 1)), clause
        return
    start, end = _find_start(head), _find_end(head)
    whole = min(start, own[0]), max(end, own[1])
    trimmed = trim_phrase(doc[whole[0] : whole[1]])
    inner = [(head.i, head.i + 1), own, (trimmed.start, trimmed.end), (trimmed.start, own[1])]
    for span in dict.fromkeys(inner):
        if span[0] <= head.i < span[1]:
            yield span, whole


def _find_start(head: Token) -> int:
    kept = [c for c in head.lefts if c.dep_ in (*_MODIFIERS, "poss", "npadvmod")]
    # "Also" and "only" belong to the clause, but "at least" and "about" to the number.
    kept = [c for c in kept if c.dep_ != "advmod" or head.like_num]
    return min([head.i, *(child.left_edge.i for child in kept)])


def _find_end(head: Token) -> int:
    """Give the end of a noun with its "of" and its number, but with no clause or apposition."""
    end = head.i + 1
    for child in head.rights:
        if child.dep_ == "nummod" and child.i == end:
            end += 1
        elif child.lower_ == "of" and child.i == end:
            objects = [word for word in child.rights if word.dep_ == "pobj"]
            end = _find_end(objects[0]) if objects else end
    return end
