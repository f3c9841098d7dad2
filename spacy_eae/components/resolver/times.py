"""The words that say when an event happened, and its date."""

import re

import torch
from spacy.lang.en.stop_words import STOP_WORDS

from ...events.calendar_words import MONTH_PATTERN, WEEKDAYS
from ...events.spelling import to_plain_spelling
from .anchors import is_counted_from_writing
from .dates import Direction, has_come, resolve_date
from .expressions import DAY, find_years
from .reading import Place, Text
from .time_bounds import DETERMINERS, is_name, widen_time

LINK_THRESHOLD, SURE_TENSE = 0.3, 0.75
WORDS_AFTER_WHO, WORDS_IN_NAME = 3, 5
_JOINERS = {"on", "at", "of", "in", ",", "to", "and", "or", "-", "–", "until", "through"}
_AT = re.compile(r"\bat(?: about| around| approximately| roughly)?$")
# "On 5 Jan 19 people died", "in January 20 people", and "on March 5, 2000 people".
_COUNT = re.compile(rf"(?:{DAY} (?:of )?|\bin ){MONTH_PATTERN} \d\d?$|{MONTH_PATTERN}.* , \d\d00$")
# These read like the future, but may be of the past: "was due to meet", "may have been killed".
_NO_TENSE = re.compile(
    r"\b(?:(?:was|were|had been) (?:due|supposed|scheduled|set|expected|meant|going|about) to"
    r"|(?:may|might|could|must) have)(?: \w+)?$"
)
_LENGTH = re.compile(r"\b(?:second|minute|hour|day|week|month|year|decade)s\b|^(?:an?|one|\d+) ")
_POINT = re.compile(
    r"\b(?:ago|later|earlier|before|after|last|next|past|this|recent|coming|early)\b"
)


def find_times(text: Text, sentence: int) -> list[Place]:
    """Find a sentence's time expressions. Those of "9 a.m. on Monday" are one."""
    words, times = text.words[sentence], list[Place]()
    for run, _ in text.find_runs(sentence, "time"):
        time = widen_time(text, run)
        if times and time.first <= times[-1].last + 1:
            earlier = times.pop()
            time = Place(sentence, min(time.first, earlier.first), max(time.last, earlier.last))
        elif is_name(text, time) or _is_duration(words, time):
            continue
        elif times and time.first - times[-1].last == 2 and _is_joined(words, time):
            time = time._replace(first=times.pop().first)
        times.append(time)
    return times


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
    # A time that came with the record may be a mere core too.
    time = widen_time(text, time)
    span = text.doc.char_span(*text.get_offsets(time))
    assert span is not None
    if is_name(text, time) or _ends_in_count(text, time):
        return None
    # It tells the clock of "at 1930" from a year.
    before = " ".join(text.words[time.sentence][: time.first][-2:])
    words = "".join(_AT.findall(before)) + " " + to_plain_spelling(span.text)
    anchor = written if written and is_counted_from_writing(text, time, words, written) else None
    date = resolve_date(words, anchor, _find_direction(text, trigger, time, factuality))
    is_early = date and written and factuality == "actual" and not has_come(date, written)
    return None if is_early else date


def _is_joined(words: list[str], time: Place) -> bool:
    """Tell whether a time goes on from the one before, and is not "two weeks after the fire"."""
    is_aside = words[time.first - 1] == "," and {"after", "before"} & set(
        words[time.first : time.last + 2]
    )
    return words[time.first - 1] in _JOINERS and not is_aside


def _ends_in_count(text: Text, time: Place) -> bool:
    """Tell whether a time's last number could count the noun after it."""
    words = text.words[time.sentence]
    own = " ".join(words[max(time.first - 1, 0) : time.last + 1])
    after = "".join(words[time.last + 1 :][:1])
    return after.isalpha() and after not in STOP_WORDS and bool(_COUNT.search(own))


def _is_parted(words: list[str], trigger: Place, time: Place) -> bool:
    """Tell whether only one of the two lies in a clause such as "who killed two people".

    So too if the time describes another noun, as in "the 2010 summit".
    """
    if time.first == time.last and find_years(words[time.first]) and time.first:
        is_modifier = words[time.first - 1] in DETERMINERS
        if is_modifier and not 0 < trigger.first - time.last <= WORDS_IN_NAME:
            return True
    if time.last < trigger.first:
        between = words[max(time.last + 1, trigger.first - WORDS_AFTER_WHO) : trigger.first]
    else:
        between = words[trigger.last + 1 : time.first]
    return "who" in between and "," not in between[between.index("who") :]


def _find_direction(text: Text, trigger: Place, time: Place, factuality: str | None) -> Direction:
    words = text.words[trigger.sentence]
    if _NO_TENSE.search(" ".join(words[: trigger.first])):
        return None
    future = float(text.readings[trigger.sentence].tags["tense"][trigger.first, 1])
    # "Unions called a strike for Friday."
    if future < SURE_TENSE and text.words[time.sentence][: time.first][-1:] == ["for"]:
        return None
    if factuality == "actual":
        return "past" if future < SURE_TENSE else None
    return "future" if future >= SURE_TENSE else "past" if future <= 1 - SURE_TENSE else None


def _is_duration(words: list[str], time: Place) -> bool:
    """Tell "for two years" and "sentenced to 18 months" from "two years ago"."""
    own = " ".join(words[time.first : time.last + 1])
    before, after = words[max(time.first - 1, 0)], " ".join(words[time.last + 1 :][:1])
    has_unit = re.search(r"\b(?:second|minute|hour|day|week|month|year|decade)s?\b", own)
    is_point = _POINT.search(f"{own} {after}") or before in ("in", "within", "after")
    names_a_day = find_years(own) or set(words[time.first : time.last + 1]) & set(WEEKDAYS)
    return bool(has_unit and _LENGTH.search(own) and not is_point and not names_a_day)
