"""The words that say when an event happened, and its date."""

import re

import torch

from ...events.spelling import to_plain_spelling
from .dates import Direction, find_years, names_a_month, resolve_date
from .reading import Place, Text

LINK_THRESHOLD, SURE_TENSE = 0.3, 0.75
WORDS_AFTER_WHO, WORDS_IN_NAME = 3, 5
# They change what a time says, and so belong to it.
_BOUNDS = {
    "since",
    "until",
    "till",
    "before",
    "after",
    "by",
    "between",
    "from",
    "through",
    "within",
}
_FEASTS = {"black", "bloody", "good", "easter", "palm", "ash", "super"}
_JOINERS = {"on", "at", "of", "in", ",", "to", "and", "or", "-", "–", "until", "through"}
_LENGTH = re.compile(r"\b(?:second|minute|hour|day|week|month|year|decade)s\b|^(?:an?|one|\d+) ")
_POINT = re.compile(
    r"\b(?:ago|later|earlier|before|after|last|next|past|this|recent|coming|early)\b"
)


def find_times(text: Text, sentence: int) -> list[Place]:
    """Find a sentence's time expressions. Those of "9 a.m. on Monday" are one."""
    words, times = text.words[sentence], list[Place]()
    for time, _ in text.find_runs(sentence, "time"):
        if time.first and words[time.first - 1] in _FEASTS:
            time = time._replace(first=time.first - 1)
        if times and time.first - times[-1].last == 2 and words[time.first - 1] in _JOINERS:
            time = time._replace(first=times.pop().first)
        times.append(time)
    return [
        time._replace(first=time.first - 1)
        if time.first and words[time.first - 1] in _BOUNDS
        else time
        for time in times
        if not _is_duration(words, time)
    ]


def link_time(text: Text, trigger: Place) -> Place | None:
    """Give the time expression of a trigger, if its sentence has one."""
    words = text.words[trigger.sentence]
    times = [t for t in find_times(text, trigger.sentence) if not _is_parted(words, trigger, t)]
    if not times:
        return None
    states = text.readings[trigger.sentence].states
    span = torch.tensor([[0, trigger.first, trigger.last]], device=states.device)
    scores = text.network.tagger.time(states[None], span)[0].softmax(0)
    # Pointing at the trigger means no time, even where that is a word of one.
    scores[trigger.first : trigger.last + 1] = 0
    score, best = max((float(scores[time.first : time.last + 1].sum()), time) for time in times)
    return best if score >= LINK_THRESHOLD else None


def find_date(
    text: Text, trigger: Place, time: Place, factuality: str | None, written: str | None
) -> str | None:
    """Give an event's date. written: The record's."""
    start, end = text.get_offsets(time)
    words = text.doc.char_span(start, end)
    assert words is not None
    spelt = to_plain_spelling(words.text).lower()
    if written and names_a_month(spelt) and "year" not in spelt:
        # In a story of another year, "in March" is not counted from the day of writing.
        before = text.words[time.sentence - 1] if time.sentence else []
        earlier = " ".join([*before, *text.words[time.sentence][: time.first]])
        written = None if find_years(earlier) - {written[:4]} else written
    date = resolve_date(spelt, written, _find_direction(text, trigger, factuality))
    has_not_come = date and written and date[: len(written)] > written[: len(date)]
    return None if has_not_come and factuality == "actual" else date


def _is_parted(words: list[str], trigger: Place, time: Place) -> bool:
    """Tell whether only one of the two lies in a clause such as "who killed two people".

    So too if the time describes another noun, as in "the 2010 summit".
    """
    if time.first == time.last and find_years(words[time.first]) and time.first:
        is_modifier = words[time.first - 1] in (
            "the",
            "a",
            "an",
            "'s",
            "its",
            "his",
            "her",
            "their",
        )
        if is_modifier and not 0 < trigger.first - time.last <= WORDS_IN_NAME:
            return True
    if time.last < trigger.first:
        between = words[max(time.last + 1, trigger.first - WORDS_AFTER_WHO) : trigger.first]
    else:
        between = words[trigger.last + 1 : time.first]
    return "who" in between and "," not in between[between.index("who") :]


def _find_direction(text: Text, trigger: Place, factuality: str | None) -> Direction:
    future = float(text.readings[trigger.sentence].tags["tense"][trigger.first, 1])
    if factuality == "actual":
        return "past" if future < SURE_TENSE else None
    return "future" if future >= SURE_TENSE else "past" if future <= 1 - SURE_TENSE else None


def _is_duration(words: list[str], time: Place) -> bool:
    """Tell "for two years" and "sentenced to 18 months" from "two years ago"."""
    own = " ".join(words[time.first : time.last + 1])
    before, after = words[max(time.first - 1, 0)], " ".join(words[time.last + 1 :][:1])
    has_unit = re.search(r"\b(?:second|minute|hour|day|week|month|year|decade)s?\b", own)
    is_point = _POINT.search(f"{own} {after}") or before in ("in", "within", "after")
    return bool(has_unit and _LENGTH.search(own) and not is_point and not find_years(own))
