"""Between a batch's slots and the arguments of its events, in both directions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import torch
from torch.nn.utils.rnn import pad_sequence

from ..events import Mention, StoredEvent
from ..nn.network import Output
from ..nn.objective import Loss, loss_and_gradient
from ..nn.prototypes import Prototypes
from ..nn.spans import RoleGold, decode_several
from .windows import Row, Window


@dataclass(frozen=True)
class SlotScores:
    """The model's answer for some windows."""

    windows: Sequence[Window]
    output: Output

    def slots(self) -> Iterator[tuple[int, Row, str]]:
        """The window's index, the row and the role of each slot, in the output's order."""
        for index, window in enumerate(self.windows):
            for row in window.rows:
                for slot in row.prompt.slots:
                    yield index, row, slot.role

    def choices(self, runners_up: int) -> Iterator[tuple[int, int, list[Mention]]]:
        """Each slot's best span, however unlikely, with the indices of its Doc and its event.

        runners_up: The most spans that follow it: one for each earlier twin of the event.
        """
        start, end, _ = self.output
        slots = list(self.slots())
        words = pad_sequence([torch.tensor(w.pieces) for w in self.windows], batch_first=True)
        words = words[[index for index, _, _ in slots]].to(start.device)
        max_span = torch.tensor([row.prompt.max_span for _, row, _ in slots], device=start.device)
        counts = [1 + min(row.twin, runners_up) for _, row, _ in slots]
        best = decode_several(start, end, words, max_span, max(counts))
        columns = (column.tolist() for column in best)
        for (index, row, role), count, *own in zip(slots, counts, *columns, strict=True):
            window = self.windows[index]
            spans = [
                Mention(window.chars[first][0], window.chars[last][1], role, score)
                for first, last, score in zip(*(column[:count] for column in own), strict=True)
                if score >= 0
            ]
            yield window.doc, row.event, spans

    def loss(
        self,
        gold: Mapping[int, Sequence[StoredEvent]],
        classes: Mapping[str, int],
        prototypes: Prototypes,
    ) -> Loss:
        """The loss and its gradient, given the gold events of each Doc and each role's class."""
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
        return loss_and_gradient(
            self.output,
            roles,
            torch.tensor([index for index, _, _ in slots], device=device),
            torch.tensor([classes[role] for _, _, role in slots], device=device),
            prototypes,
        )


def out_of_reach(window: Window, events: Sequence[StoredEvent]) -> Counter[str]:
    """Count the gold of a window's events that its slots cannot learn, by the limit it hits."""
    counts: Counter[str] = Counter()
    for row in window.rows:
        arguments = {Mention(*argument[:3]) for argument in events[row.event].arguments}
        inside = Counter(argument.label for argument in _inside(window, arguments))
        slots = Counter(slot.role for slot in row.prompt.slots)
        counts.update(window=len(arguments) - inside.total(), slots=(inside - slots).total())
    return counts


def piece_spans(
    window: Window, mentions: Iterable[Mention]
) -> list[tuple[Mention, tuple[int, int]]]:
    """The mentions that are whole words of the window, each with its range of pieces."""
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
    spans = [span for _, span in piece_spans(window, inside)]
    return RoleGold(slots, sorted(set(spans)), complete=len(spans) == len(inside))
