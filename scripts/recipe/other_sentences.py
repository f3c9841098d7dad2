"""Making arguments outside their trigger's sentence, which the open corpora hardly mark."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from spacy.tokens import Doc, Span

from spacy_eae.events.ontology import to_plain_words

from ..resolver.corpora import ClusteredEvent
from .span_events import SpanEvent

# In words, from the trigger.
FARTHEST = 60

# Sentences that restate an argument, X. None has the verb "use", with which the tests check them.
_OF_PLACE_OR_TIME = (
    "It happened PREP X",
    "This took place PREP X",
    "That was PREP X",
    "The incident occurred PREP X",
    "All this came PREP X",
)
_OF_MEANS = (
    "It was done with X",
    "They did so with X",
    "They were armed with X",
    "They relied on X",
    "He had X for it",
    "They employed X",
    "She managed it with X",
    "X served for it",
    "They brought X",
)
_OF_AGENT = (
    "X did it",
    "X was behind it",
    "It was the work of X",
    "X claimed responsibility",
    "X carried it out",
    "X was responsible",
)
_OF_ANY_ROLE = ("The ROLE was X", "X was the ROLE", "The ROLE turned out to be X")
_BY_PREPOSITION = {
    **dict.fromkeys(["in", "at", "on", "near", "outside", "inside", "during"], _OF_PLACE_OR_TIME),
    "with": _OF_MEANS,
    "by": _OF_AGENT,
    "against": ("It was aimed at X", "The target was X"),
    "for": ("It was for X", "That was for X"),
    "to": ("It went to X", "They went to X"),
    "from": ("It came from X", "They came from X"),
    "because": ("That was because of X", "The cause was X", "It was blamed on X"),
}
_MEANS = {"Instrument", "Tool", "Means", "Weapon", "ExplosiveDevice", "Vehicle"}
_ENDINGS = (".", ".", ".", ", officials said .", ", reports say .", ", according to police .")


class Removal(NamedTuple):
    """A removal is words that their sentence can do without, and the argument's phrase in them."""

    words: Span
    phrase: Span
    preposition: str | None


def find_removal(event: SpanEvent, argument: Span) -> Removal | None:
    """Find the prepositional phrase, or the modifier of the trigger, that holds an argument."""
    doc, root, trigger = event.doc, argument.root, event.trigger.root
    phrase = doc[root.left_edge.i : root.right_edge.i + 1]
    if root.dep_ == "pobj" and root.head.i < phrase.start and root.head.head in (
        trigger, trigger.head, *trigger.children
    ):  # fmt: skip
        found = Removal(doc[root.head.left_edge.i : phrase.end], phrase, root.head.lower_)
    elif root.head == trigger and root.dep_ in ("compound", "poss"):
        found = Removal(phrase, phrase[:-1] if phrase[-1].tag_ == "POS" else phrase, None)
    else:
        return None
    others = [event.trigger, *(span for _, span in event.arguments if span != argument)]
    if any(found.words.start < span.end and span.start < found.words.end for span in others):
        return None
    return (
        found if found.phrase.start <= argument.start < argument.end <= found.phrase.end else None
    )


def restate_argument(event: SpanEvent, names: dict[str, str], rng: Random) -> SpanEvent | None:
    """Take an argument out of its parsed sentence, and give it in a new one that follows.

    names: What the prompt calls each role.
    """
    doc, end = event.doc, event.trigger.sent.end
    options = [
        (role, removal)
        for role, span in event.arguments
        if span.root.pos_ != "PRON" and (removal := find_removal(event, span))
        if removal.words.end <= end and (removal.preposition or span.root.pos_ == "PROPN")
    ]
    if not options:
        return None
    role, removal = rng.choices(options, [8 if role in _MEANS else 1 for role, _ in options])[0]
    frames = _OF_MEANS if role in _MEANS else _BY_PREPOSITION.get(removal.preposition or "", ())
    if not frames or (frames is _OF_MEANS and role not in _MEANS) or rng.random() < 0.2:
        frames = _OF_ANY_ROLE
    frame = rng.choice(frames).replace("PREP", removal.preposition or "")
    frame = frame.replace("ROLE", to_plain_words(names.get(role, role)))
    before, after = frame.split("X", 1)
    ending = f"{after} {rng.choice(_ENDINGS)}".split()
    rest = _cut_out(doc[:end], removal)
    return event.rearrange([*rest, before.split(), removal.phrase, ending, doc[end:]])


def drop_repeated_mention(
    event: SpanEvent, mentions: Sequence[Sequence[Span]], rng: Random
) -> SpanEvent | None:
    """Take an argument out of its sentence, and label its mention in another one instead.

    mentions: For each argument, those of its entity.
    """
    options = []
    for number, (role, span) in enumerate(event.arguments):
        here = [m for m in mentions[number] if m.sent == event.trigger.sent]
        other = find_nearest_mention(event.trigger, [m for m in mentions[number] if m not in here])
        if len(here) == 1 and other and (removal := find_removal(event, span)):
            options.append((number, role, other, removal))
    if not options:
        return None
    number, role, other, removal = rng.choice(options)
    arguments = [(role, other) if i == number else a for i, a in enumerate(event.arguments)]
    return SpanEvent(event.trigger, arguments).rearrange(_cut_out(event.doc[:], removal))


def borrow_arguments(
    doc: Doc, event: ClusteredEvent, others: Sequence[ClusteredEvent]
) -> list[tuple[str, Span]]:
    """Fill an event's empty roles from other sentences that tell of the same happening."""
    trigger, filled = doc[slice(*event.trigger)], {role for role, _ in event.arguments}
    borrowed: list[tuple[str, Span]] = []
    for other in sorted(others, key=lambda other: abs(other.trigger[0] - trigger.start)):
        if abs(other.trigger[0] - trigger.start) <= FARTHEST and _corefer(doc, event, other):
            for role, cluster in other.arguments:
                mention = find_nearest_mention(trigger, [doc[slice(*m)] for m in cluster])
                if role not in filled and mention and mention.sent != trigger.sent:
                    borrowed.append((role, mention))
            filled |= {role for role, _ in borrowed}
    return borrowed


def find_nearest_mention(trigger: Span, mentions: Sequence[Span]) -> Span | None:
    """Give the mention nearest to a trigger that is no pronoun, unless all are too far away."""
    near = [m for m in mentions if abs(m.start - trigger.start) <= FARTHEST]
    named = [mention for mention in near if mention.root.pos_ != "PRON"]
    return min(named, key=lambda mention: abs(mention.start - trigger.start), default=None)


def _corefer(doc: Doc, event: ClusteredEvent, other: ClusteredEvent) -> bool:
    """Take two events of a type for one, if they agree on an entity or one is "the attack"."""
    ours, theirs = ({(role, min(c)) for role, c in e.arguments} for e in (event, other))
    both = {role for role, _ in ours} & {role for role, _ in theirs}
    if event.type != other.type or both - {role for role, _ in ours & theirs} - {"Place"}:
        return False
    later = doc[slice(*max(event.trigger, other.trigger))].root
    return bool(ours & theirs) or any(t.lower_ in ("the", "this", "that") for t in later.lefts)


def _cut_out(text: Span, removal: Removal) -> list[Span | list[str]]:
    doc, words = text.doc, removal.words
    article = ["the"] if words.root.dep_ == "poss" else []
    return [doc[text.start : words.start], article, doc[words.end : text.end]]
