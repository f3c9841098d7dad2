"""TabEAE's windows (He et al., 2023), merged back into articles.

The windows of an article overlap, each lists only its own events, and none says where it lies.
So they are laid over each other by their tokens. Text that no window covers is unknown: where
an article has such a gap, it gives several Docs.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from ..errors import EAEError, locate_errors
from .conversion_report import Change, count_change
from .files import Entry, fail, parse_as, read_json_lines
from .tokens import TokenDocument, TokenSpan, check_quote

_WINDOW_NUMBER = re.compile(r"^\d+-")
# One shared token, such as a full stop, says nothing about where two windows lie.
MIN_OVERLAP = 2

_TokenEvent = tuple[TokenSpan, tuple[TokenSpan, ...]]


class _Event(BaseModel):
    event_type: str
    trigger: tuple[int, int, str]
    args: list[tuple[int, int, str, str]]


class _Window(BaseModel):
    id: str
    context: list[str]
    events: list[_Event]


@dataclass
class _Stretch:
    """A stretch is unbroken text, with how often each event occurs in it."""

    place: str
    words: list[str]
    events: Counter[_TokenEvent]


def read_tabeae(path: Path) -> Iterator[Entry]:
    """Yield a record for each unbroken part of each article."""
    articles: dict[str, list[_Stretch]] = defaultdict(list)
    faulty = set()
    for place, read in read_json_lines(path):
        value = None
        try:
            window = parse_as(place, value := read(), _Window, "tabeae")
            with locate_errors(place):
                stretch = _Stretch(place, window.context, Counter(_events(window)))
                unknown = sorted(set(value) - {*_Window.model_fields, "len(context)"})
                count_change(Change.WINDOW_KEY, str(unknown), len(unknown))
        except EAEError as error:
            fault = str(error)
            # The other windows show this one's text, and would teach that it has no events.
            if isinstance(value, dict) and isinstance(value.get("id"), str):
                faulty.add(name := _WINDOW_NUMBER.sub("", value["id"]))
                fault += f" (in the article '{name}')"
            yield Entry(place, partial(fail, fault))
        else:
            _merge_into(articles[_WINDOW_NUMBER.sub("", window.id)], stretch)
    for name, stretches in articles.items():
        for number, stretch in enumerate(() if name in faulty else stretches, 1):
            id = name if len(stretches) == 1 else f"{name}#{number}"
            yield Entry(stretch.place, partial(_record, id, stretch))


def _events(window: _Window) -> Iterator[_TokenEvent]:
    for event in window.events:
        trigger = (*event.trigger[:2], event.event_type)
        arguments = tuple((start, end, role) for start, end, _, role in event.args)
        quotes = [event.trigger[2], *(argument[2] for argument in event.args)]
        for span, quote in zip((trigger, *arguments), quotes, strict=True):
            check_quote(window.context, span, quote)
        yield trigger, arguments


def _merge_into(stretches: list[_Stretch], new: _Stretch) -> None:
    """Add a window to its article. It may bridge several stretches; the best fit goes first."""
    position = len(stretches)
    while stretches:
        fits = [(*_best_overlap(old.words, new.words), i) for i, old in enumerate(stretches)]
        shared, shift, index = max(fits)
        if shared < MIN_OVERLAP:
            break
        new = _join(stretches.pop(index), new, shift)
        position = min(position, index)
    stretches.insert(position, new)


def _best_overlap(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """Find the most tokens that two texts can share, and where `new` then starts in `old`."""
    best = (0, 0)
    for sign, first, second in ((1, old, new), (-1, new, old)):
        for start, word in enumerate(first if second else ()):
            if word == second[0]:
                shared = min(len(first) - start, len(second))
                if first[start : start + shared] == second[:shared]:
                    best = max(best, (shared, sign * start))
    return best


def _join(old: _Stretch, new: _Stretch, shift: int) -> _Stretch:
    left, right = (old, new) if shift >= 0 else (new, old)
    shift = abs(shift)

    def moved(span: TokenSpan) -> TokenSpan:
        return span[0] + shift, span[1] + shift, span[2]

    events = Counter({(moved(t), tuple(map(moved, a))): n for (t, a), n in right.events.items()})
    words = left.words + right.words[len(left.words) - shift :]
    # A union, so that an event that two windows list is still one event.
    return _Stretch(old.place, words, left.events | events)


def _record(name: str, stretch: _Stretch) -> dict[str, Any]:
    document = TokenDocument(name)
    with locate_errors(stretch.place):
        document.add_sentence(stretch.words)
        for trigger, arguments in stretch.events.elements():
            document.add_event(trigger, arguments)
    return document.record(with_sentences=False)
