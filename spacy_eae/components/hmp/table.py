"""The slotted table of each window: what its cells start from, and what they may attend to.

A table is the prompts of the window's event types (the header), then a row for each event:
a trigger cell and a cell for each slot.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy
import torch

from .nn.batch import Batch, Sums
from .prompts import Prompt
from .windows import Window

HEADER, TRIGGER, SLOT = range(3)

Terms = list[tuple[int, float]]


class Cell(NamedTuple):
    """A cell is a piece of a prompt in the table's header, or a trigger or a slot in a row.

    type, row, mention: Its event type, row and place among its prompt's slots; -1 for none.
    sources: The encoded pieces whose weighted sum it starts from.
    """

    kind: int
    type: int
    row: int
    mention: int
    same_trigger_rank: int
    sources: Terms


def make_attention_mask(cells: Sequence[Cell]) -> numpy.ndarray:
    """Make a table's mask: (queries, keys), true where attention is allowed."""
    kind, types, row, mention = numpy.array([cell[:4] for cell in cells]).T
    same_type, same_row = types[:, None] == types, row[:, None] == row
    same_mention = same_type & (mention[:, None] == mention) & (mention >= 0)
    header, trigger, slot = kind == HEADER, kind == TRIGGER, kind == SLOT
    return (
        header[:, None] & (header | trigger & same_type | slot & same_mention)
        | trigger[:, None] & (trigger | slot & same_row)
        | slot[:, None] & (~header & same_row | header & same_mention)
    )


def make_cells(
    window: Window, text_at: int, prompt_at: Mapping[str, int], detached_offset: int
) -> Iterator[Cell]:
    """Yield the cells of a window's table.

    text_at, prompt_at: Where the window and each prompt begin among the encoded pieces.
    detached_offset: Where the copy of those pieces begins that passes no gradient.
    """
    prompts = {row.prompt.type: row.prompt for row in window.rows}
    types = {name: index for index, name in enumerate(prompts)}
    for name, prompt in prompts.items():
        mentions = {i: m for m, slot in enumerate(prompt.slots) for i in range(*slot[1:])}
        for i in range(len(prompt.ids)):
            yield Cell(HEADER, types[name], -1, mentions.get(i, -1), 0, [(prompt_at[name] + i, 1)])
    for index, row in enumerate(window.rows):
        name, opening, closing = row.prompt.type, text_at + row.opening, text_at + row.closing
        yield Cell(
            TRIGGER, types[name], index, -1, row.same_trigger_rank, _mean(opening + 1, closing, 1)
        )
        at = detached_offset + prompt_at[name]
        for m, slot in enumerate(row.prompt.slots):
            role = _mean(at + slot.start, at + slot.end, 0.5)
            marks = [(opening, 0.25), (closing, 0.25)]
            yield Cell(SLOT, types[name], index, m, row.same_trigger_rank, role + marks)


def collate_windows(windows: Sequence[Window], device: torch.device) -> Batch:
    """Make the network's input from some windows."""
    prompts = {row.prompt.type: row.prompt for window in windows for row in window.rows}
    sequences = [window.ids for window in windows] + [prompt.ids for prompt in prompts.values()]
    lengths = [len(sequence) for sequence in sequences]
    *starts, total = accumulate(lengths, initial=0)
    prompt_at = dict(zip(prompts, starts[len(windows) :], strict=True))
    tables = [list(make_cells(w, starts[i], prompt_at, total)) for i, w in enumerate(windows)]
    cells = [cell for table in tables for cell in table]
    contrasts = {name: _contrasts(prompt, prompt_at[name]) for name, prompt in prompts.items()}
    rows = [row for window in windows for row in window.rows]
    return Batch(
        ids=torch.tensor([piece for window in windows for piece in window.ids], device=device),
        window_lengths=lengths[: len(windows)],
        prompts=[tuple(prompt.ids) for prompt in prompts.values()],
        cells=_sums([cell.sources for cell in cells], device),
        contrasts=_sums([terms for row in rows for terms in contrasts[row.prompt.type]], device),
        same_trigger_ranks=torch.tensor([cell.same_trigger_rank for cell in cells], device=device),
        masks=[torch.as_tensor(make_attention_mask(table), device=device) for table in tables],
        slots=torch.tensor([i for i, cell in enumerate(cells) if cell.kind == SLOT], device=device),
        slot_counts=[sum(cell.kind == SLOT for cell in table) for table in tables],
    )


def _contrasts(prompt: Prompt, at: int) -> list[Terms]:
    whole = _mean(at + 1, at + len(prompt.ids) - 1, -1)
    return [_mean(at + slot.start, at + slot.end, 1) + whole for slot in prompt.slots]


def _sums(sums: Sequence[Terms], device: torch.device) -> Sums:
    # By way of numpy, which reads a list several times as fast as torch does.
    sources = numpy.array([source for terms in sums for source, _ in terms], dtype=numpy.int64)
    weights = numpy.array([weight for terms in sums for _, weight in terms], dtype=numpy.float32)
    return Sums(
        torch.as_tensor(sources, device=device),
        torch.as_tensor(weights, device=device),
        torch.tensor(list(accumulate(map(len, sums[:-1]), initial=0)), device=device),
    )


def _mean(start: int, end: int, weight: float) -> Terms:
    return [(i, weight / (end - start)) for i in range(start, end)]
