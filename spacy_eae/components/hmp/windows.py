"""Windows of marked text. They are placed by the triggers alone, and measured in pieces."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc

from ...encoder.tokenizer import MAX_WORD_PIECES, PieceTokenizer
from ...errors import warn
from ...events.ontology import describe_unknown_type
from ...events.spelling import is_blank_line
from ...events.stored import Mention
from .nn.batch import MARK_PAIRS, make_mark_id
from .prompts import Prompt

MAX_EVENTS = MARK_PAIRS
PIECES_PER_PASS = 2048


class Row(NamedTuple):
    """A row is an event in a window.

    event: Its index among the Doc's triggers.
    opening, closing: The positions of the marks around its trigger.
    same_trigger_rank: How many earlier events of the Doc have the same trigger and type.
    """

    event: int
    prompt: Prompt
    opening: int
    closing: int
    same_trigger_rank: int


@dataclass(frozen=True)
class Window:
    """A window is the marked text around one trigger or several.

    doc: The index of its Doc in the batch.
    ids: Its pieces, with marks and end tokens.
    chars, pieces: The range of each word, in the Doc's characters and in `ids`.
    room: For each word, how many words a span that starts there can have within its paragraph.
    """

    doc: int
    ids: list[int]
    chars: list[tuple[int, int]]
    pieces: list[tuple[int, int]]
    rows: list[Row]
    room: list[int]


class _Word(NamedTuple):
    """This is a token that has pieces. paragraph_end: The pieces of a blank line after it."""

    chars: tuple[int, int]
    pieces: list[int]
    paragraph_end: list[int] | None = None

    @property
    def size(self) -> int:
        return min(len(self.pieces), MAX_WORD_PIECES) + len(self.paragraph_end or ())


class _Placed(NamedTuple):
    """This is a trigger as a range of words, whitespace tokens not counted."""

    start: int
    end: int
    event: int
    prompt: Prompt
    same_trigger_rank: int

    @property
    def words(self) -> tuple[int, int]:
        return self.start, self.end


@dataclass(frozen=True)
class WindowCutter:
    """The cutter makes a Doc's windows. multi_event: Whether nearby triggers share one."""

    tokenizer: PieceTokenizer
    prompts: Mapping[str, Prompt]
    context: int
    max_pieces: int
    multi_event: bool

    def __call__(self, index: int, doc: Doc, triggers: Sequence[Mention]) -> list[Window]:
        """Cut windows that hold each trigger once. One that cannot be read gets a warning."""
        if not triggers:
            return []
        words = self._read_words(doc)
        chars = [word.chars for word in words]
        offsets = [0, *accumulate(word.size for word in words)]
        placed = sorted(
            self._place(doc, triggers, chars, offsets), key=lambda t: (t.words, t.event)
        )
        windows = []
        for group in self._group(placed, offsets):
            first, last = self._extent(group, offsets)
            windows.append(self._mark(index, group, first, words[first:last]))
        return windows

    def _read_words(self, doc: Doc) -> list[_Word]:
        words: list[_Word] = []
        for token, pieces in zip(doc, self.tokenizer.read_text([t.text for t in doc]), strict=True):
            if words and is_blank_line(token.text):
                words[-1] = words[-1]._replace(paragraph_end=pieces)
            elif pieces:
                words.append(_Word((token.idx, token.idx + len(token)), pieces))
        return words

    def _place(
        self,
        doc: Doc,
        triggers: Sequence[Mention],
        chars: Sequence[tuple[int, int]],
        offsets: Sequence[int],
    ) -> Iterator[_Placed]:
        seen: Counter[tuple[int, int, str]] = Counter()
        for event, trigger in enumerate(triggers):
            start = bisect_right(chars, trigger.start, key=lambda word: word[1])
            end = bisect_left(chars, trigger.end, key=lambda word: word[0])
            prompt = self.prompts.get(trigger.label)
            if prompt is None:
                warn(describe_unknown_type(trigger.label, list(self.prompts)))
            elif start >= end or offsets[end] - offsets[start] + 4 > self.max_pieces:
                warn(
                    f"The trigger {doc.text[trigger.start : trigger.end]!r:.60} is blank or longer "
                    f"than a window (max_pieces = {self.max_pieces}), so it gets no arguments. "
                    "Mark only the words that name the event."
                )
            elif prompt.slots:
                yield _Placed(start, end, event, prompt, seen[start, end, trigger.label])
                seen[start, end, trigger.label] += 1

    def _group(self, placed: Sequence[_Placed], offsets: Sequence[int]) -> list[list[_Placed]]:
        """Let a trigger join the last window if they overlap and it costs nobody any context."""
        groups: list[list[_Placed]] = []
        for trigger in placed:
            if self.multi_event and groups and len(groups[-1]) < MAX_EVENTS:
                joined = [*groups[-1], trigger]
                gap = offsets[trigger.start] - offsets[max(t.end for t in groups[-1])]
                if gap <= self.context <= self._room(joined, offsets):
                    groups[-1] = joined
                    continue
            groups.append([trigger])
        return groups

    def _room(self, group: Sequence[_Placed], offsets: Sequence[int]) -> int:
        """Count the pieces that fit on each side of the triggers, their marks and end tokens."""
        inside = offsets[max(t.end for t in group)] - offsets[group[0].start]
        return (self.max_pieces - inside - 2 * len({t.words for t in group}) - 2) // 2

    def _extent(self, group: Sequence[_Placed], offsets: Sequence[int]) -> tuple[int, int]:
        context = min(self.context, self._room(group, offsets))
        first = bisect_left(offsets, offsets[group[0].start] - context)
        return first, bisect_right(offsets, offsets[max(t.end for t in group)] + context) - 1

    def _mark(
        self,
        index: int,
        group: Sequence[_Placed],
        first: int,
        words: Sequence[_Word],
    ) -> Window:
        pairs = {span: pair for pair, span in enumerate(dict.fromkeys(t.words for t in group))}
        before, after = defaultdict(list), defaultdict(list)
        for (start, end), pair in pairs.items():
            before[start].append(make_mark_id(pair, closing=False))
            after[end - 1].append(make_mark_id(pair, closing=True))
        ids, pieces = [self.tokenizer.start_id], []
        for position, (_, word, paragraph_end) in enumerate(words, first):
            if len(word) > MAX_WORD_PIECES:
                warn(
                    f"A very long token, such as a URL, is read by its first {MAX_WORD_PIECES} "
                    "pieces only. If it holds several words, have the tokenizer split it."
                )
            word = word[:MAX_WORD_PIECES]
            ids += before.get(position, ())
            pieces.append((len(ids), len(ids) + len(word)))
            ids += [*word, *after.get(position, ()), *(paragraph_end or ())]
        rows = []
        for trigger in group:
            marks = (
                ids.index(make_mark_id(pairs[trigger.words], closing)) for closing in (False, True)
            )
            rows.append(
                Row(
                    trigger.event,
                    trigger.prompt,
                    next(marks),
                    next(marks),
                    trigger.same_trigger_rank,
                )
            )
        chars, room = [word.chars for word in words], [0]
        for _, _, paragraph_end in reversed(words):
            room.append(room[-1] + 1 if paragraph_end is None else 1)
        return Window(index, [*ids, self.tokenizer.end_id], chars, pieces, rows, room[:0:-1])


def batch_windows(windows: Sequence[Window], budget: int) -> Iterator[list[Window]]:
    """Yield batches of about `budget` pieces, prompts included, which bounds memory."""
    batch: list[Window] = []
    size = 0
    for window in sorted(windows, key=lambda window: len(window.ids)):
        cost = len(window.ids) + sum(len(row.prompt.ids) for row in window.rows)
        if batch and size + cost > budget:
            yield batch
            batch, size = [], 0
        batch.append(window)
        size += cost
    if batch:
        yield batch
