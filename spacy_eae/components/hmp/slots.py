"""Between a batch's slots and the arguments of its events, in both directions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch.nn.utils.rnn import pad_sequence

from ...events.stored import Mention, StoredEvent
from .nn.batch import Output
from .nn.objective import Loss, compute_loss
from .nn.prototypes import NO_CLASS, Prototypes
from .nn.spans import RoleGold, decode_several, rank_spans
from .windows import Row, Window


@dataclass(frozen=True)
class SlotScores:
    """Slot scores are the network's output, with the windows that it is about."""

    windows: Sequence[Window]
    output: Output

    def slots(self) -> Iterator[tuple[int, Row, str]]:
        """Yield the window's index, the row and the role of each slot, in the output's order."""
        for index, window in enumerate(self.windows):
            for row in window.rows:
                for slot in row.prompt.slots:
                    yield index, row, slot.role

    def choices(
        self, runners_up: int, calibration: Mapping[str, Mapping[str, float]]
    ) -> Iterator[tuple[int, int, list[Mention]]]:
        """Yield each slot's best span, however unlikely, after the indices of its Doc and event.

        runners_up: The most spans that follow it: one for each earlier event on the same trigger.
        calibration: For some event types, an `offset` to the logit of a score, and a `word_cost`
            that favours shorter spans.
        """
        start, end, _ = self.output
        slots = list(self.slots())
        counts = [1 + min(row.same_trigger_rank, runners_up) for _, row, _ in slots]
        offsets, word_costs = (
            start.new_tensor(
                [[calibration.get(row.prompt.type, {}).get(key, 0)] for _, row, _ in slots]
            )
            for key in ("offset", "word_cost")
        )
        *ends, scores = decode_several(
            start, end, *self._tabulate_words(), max(counts), word_costs[..., None]
        )
        scores = torch.where(
            (scores < 0) | (offsets == 0), scores, (scores.logit() + offsets).sigmoid()
        )
        return self._name_spans([*ends, scores], counts)

    def proposals(self, count: int) -> Iterator[tuple[int, int, list[Mention]]]:
        """Yield as `choices` does, but spans that may overlap, scored by their probabilities."""
        start, end, _ = self.output
        *ends, scores = rank_spans(start, end, *self._tabulate_words(), count)
        return self._name_spans([*ends, scores.masked_fill(scores == 0, -1)], [count] * len(start))

    def _tabulate_words(self) -> tuple[torch.Tensor, torch.Tensor]:
        """Give each slot's `words` and `max_span`, as decoding takes them."""
        slots, device = list(self.slots()), self.output.start.device
        words = pad_sequence([torch.tensor(w.pieces) for w in self.windows], batch_first=True)
        room = pad_sequence([torch.tensor(w.room) for w in self.windows], batch_first=True)
        owners = [index for index, _, _ in slots]
        longest = torch.tensor([[row.prompt.max_span] for _, row, _ in slots])
        return words[owners].to(device), room[owners].minimum(longest).to(device)

    def _name_spans(
        self, decoded: Sequence[torch.Tensor], counts: Sequence[int]
    ) -> Iterator[tuple[int, int, list[Mention]]]:
        columns = (column.tolist() for column in decoded)
        for (index, row, role), count, *runs in zip(self.slots(), counts, *columns, strict=True):
            window = self.windows[index]
            spans = [
                Mention(window.chars[first][0], window.chars[last][1], role, score)
                for first, last, score in zip(*(column[:count] for column in runs), strict=True)
                if score >= 0
            ]
            yield window.doc, row.event, spans

    def loss(
        self,
        gold: Mapping[int, Sequence[StoredEvent]],
        classes: Mapping[str, int],
        prototypes: Prototypes,
    ) -> Loss:
        """Compute the loss and its gradient.

        gold: The events of each Doc, by its index.
        classes: The class of each role that has prototypes.
        """
        slots = list(self.slots())
        by_role = defaultdict(list)
        for slot, (index, row, role) in enumerate(slots):
            by_role[index, row.event, role].append(slot)
        roles = []
        for (index, event, role), members in by_role.items():
            window = self.windows[index]
            fillers = [arg for arg in gold[window.doc][event].arguments if arg.label == role]
            roles.append(_role_gold(window, members, fillers))
        device = self.output.start.device
        return compute_loss(
            self.output,
            roles,
            torch.tensor([index for index, _, _ in slots], device=device),
            torch.tensor([classes.get(role, NO_CLASS) for _, _, role in slots], device=device),
            prototypes,
        )


def count_out_of_reach(window: Window, events: Sequence[StoredEvent]) -> Counter[str]:
    """Count the gold of a window's events that its slots cannot learn, by the limit it hits."""
    counts: Counter[str] = Counter()
    for row in window.rows:
        arguments = {argument.key: argument for argument in events[row.event].arguments}.values()
        inside = Counter(argument.label for argument in _inside(window, arguments))
        slots = Counter(slot.role for slot in row.prompt.slots)
        counts.update(window=len(arguments) - inside.total(), slots=(inside - slots).total())
    return counts


def align_to_pieces(
    window: Window, mentions: Iterable[Mention]
) -> list[tuple[Mention, tuple[int, int]]]:
    """Give the mentions that are whole words of the window, each with its range of pieces."""
    words = list(zip(window.chars, window.pieces, strict=True))
    starts = {chars[0]: pieces[0] for chars, pieces in words}
    ends = {chars[1]: pieces[1] for chars, pieces in words}
    return [
        (m, (starts[m.start], ends[m.end])) for m in mentions if m.start in starts and m.end in ends
    ]


def _inside(window: Window, mentions: Iterable[Mention]) -> list[Mention]:
    return [m for m in mentions if window.chars[0][0] <= m.start and m.end <= window.chars[-1][1]]


def _role_gold(window: Window, slots: list[int], fillers: Sequence[Mention]) -> RoleGold:
    inside = _inside(window, fillers)
    if not inside:
        return RoleGold(slots, [])
    spans = [span for _, span in align_to_pieces(window, inside)]
    return RoleGold(slots, sorted(set(spans)), complete=len(spans) == len(inside))
