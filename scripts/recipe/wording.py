"""Wording an event type at random, in the many ways that users would."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from random import Random
from typing import TypeVar

from nltk.corpus import wordnet
from spacy.tokens import Span

from .sources import Filler, Predicate

Item = TypeVar("Item")

SUBJECT, OBJECT = "subject", "object"
_PREPOSITIONS = frozenset(
    {"about", "against", "as", "at", "because", "between", "by", "during", "for", "from", "in"}
    | {"into", "of", "off", "on", "onto", "over", "that", "through", "to", "under", "with"}
)
_BEFORE_PASSIVE = {"is", "are", "was", "were", "be", "been", "being"}
_USUAL_PLACES = {"Place": "in", "Time": "on", "Reason": "because", "Cause": "because"}
_SYNONYMS = {
    "Place": ["Location", "Where", "Area", "Site", "Region"],
    "Time": ["Date", "When"],
    "Agent": ["Actor", "Who", "Subject", "Doer"],
    "Target": ["Object", "What", "Thing", "Theme"],
    "Theme": ["Object", "Thing", "Item"],
    "Explanation": ["Reason", "Cause"],
    "Reason": ["Cause", "Why"],
    "Goal": ["Destination"],
    "Source": ["Origin"],
    "Instrument": ["Tool", "Means"],
}
_ENTITY_NAMES = {
    "PERSON": ["Person", "Individual", "Name"],
    "ORG": ["Organization", "Company", "Institution", "Group"],
    "GPE": ["Country", "State"],
    "MONEY": ["Amount", "Price", "Sum", "Value"],
    "PERCENT": ["Share", "Percentage", "Amount"],
    "QUANTITY": ["Quantity", "Size", "Amount"],
    "CARDINAL": ["Number", "Count"],
}


class Usage:
    """A usage counts how a corpus expresses each type: its roles, verbs and their places."""

    def __init__(self, predicates: Iterable[Predicate]) -> None:
        self.roles: dict[str, Counter[str]] = defaultdict(Counter)
        self.verbs: dict[str, Counter[str]] = defaultdict(Counter)
        self.forms: dict[str, Counter[str]] = defaultdict(Counter)
        # By type and verb, and by type alone.
        self.places: dict[tuple, Counter[tuple[str, str]]] = defaultdict(Counter)
        for predicate in predicates:
            self.roles[predicate.type].update(filler.role for filler in predicate.fillers)
            if predicate.is_verb and " " not in predicate.lemma:
                self._add_verb(predicate)

    def _add_verb(self, predicate: Predicate) -> None:
        name, verb, start = predicate.type, predicate.lemma, predicate.start
        self.forms[verb][predicate.words[start].lower()] += 1
        places = [(filler.role, _find_place(predicate, filler)) for filler in predicate.fillers]
        self.places[name,].update(pair for pair in places if pair[1] in _PREPOSITIONS)
        is_passive = _BEFORE_PASSIVE & set(predicate.words[max(0, start - 2) : start])
        if not is_passive and not any(place == "by" for _, place in places):
            self.verbs[name][verb] += 1
            self.places[name, verb].update(places)

    def write_template(self, predicate: Predicate, roles: Sequence[str], rng: Random) -> str | None:
        """Write a sentence with a verb of the predicate's type, and those roles that fit in it."""
        if not (verbs := self.verbs[predicate.type]):
            return None
        own = predicate.lemma in verbs and rng.random() < 0.4
        verb = predicate.lemma if own else draw(verbs, rng)
        pairs = [pair for pair, _ in self.places[predicate.type, verb].most_common()]
        pairs += [pair for pair, _ in self.places[predicate.type,].most_common()]
        placed: dict[str, str] = {}
        for role, place in [*_USUAL_PLACES.items(), *pairs]:
            if role not in placed and (place in _PREPOSITIONS or place not in placed.values()):
                placed[role] = place
        at = {place: f"{{{role}}}" for role, place in placed.items() if role in roles}
        forms = [form for form, _ in self.forms[verb].most_common()]
        form = next((form for form in forms if form.endswith("ed")), forms[0])
        words = [at.get(SUBJECT, "someone" if SUBJECT in placed.values() else ""), form]
        words.append(at.get(OBJECT, ""))
        for role in sorted(roles, key=lambda role: role in _USUAL_PLACES):
            if placed.get(role) in _PREPOSITIONS:
                words += [placed[role].replace("because", "because of"), f"{{{role}}}"]
        return " ".join(filter(None, words))


def draw(counts: Counter[Item], rng: Random) -> Item:
    """Draw an item by how often it was counted."""
    return rng.choices(list(counts), list(counts.values()))[0]


def choose_synonym(role: str, rng: Random) -> str:
    """Choose another name for a role that many types have, or keep its name."""
    return rng.choice([role, *_SYNONYMS.get(role, ())])


def name_kind(span: Span, rng: Random) -> str | None:
    """Name what kind of thing a parsed argument is, as "Company" or "vehicle"; None if unknown."""
    root = span.root
    if root.ent_type_ in _ENTITY_NAMES:
        return rng.choice(_ENTITY_NAMES[root.ent_type_])
    kinds = _list_hypernyms(root.lemma_.lower()) if root.pos_ == "NOUN" else []
    return rng.choice(kinds) if kinds else None


@cache
def _list_hypernyms(noun: str) -> list[str]:
    """List the familiar words above a noun's first sense, but for the most abstract."""
    senses = wordnet.synsets(noun, "n")
    # NLTK lists the paths in an order that changes with each process.
    above = min(senses[0].hypernym_paths())[3:-1] if senses else []
    lemmas = [sense.lemmas()[0] for sense in above if sense.name() != "whole.n.02"]
    return [lemma.name() for lemma in lemmas if lemma.count() > 2 and lemma.name().isalpha()][-3:]


def _find_place(predicate: Predicate, filler: Filler) -> str:
    if (first := predicate.words[filler.start].lower()) in _PREPOSITIONS:
        return first
    return SUBJECT if filler.end <= predicate.start else OBJECT
