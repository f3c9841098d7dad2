"""The BiLSTM that reads each pair's words."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.utils import to_dense_batch


class BiLstm(nn.Module):
    """This is two LSTMs over right-padded rows. Packing would miss the CPU's fused kernel."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(input_width, width, batch_first=True)
        self.backwards = nn.LSTM(input_width, width, batch_first=True)

    def forward(self, words: Tensor, owners: Tensor) -> Tensor:
        """Read each sequence in both directions.

        words: (words of all sequences, input width).
        owners: (words,) the number of each word's sequence, ascending.
        RETURNS: (words, 2 * width).
        """
        orders, present = _reading_orders(owners)
        states = []
        for lstm, order in zip((self.forwards, self.backwards), orders, strict=True):
            lstm.flatten_parameters()
            output = lstm(F.embedding(order, words))[0].flatten(0, 1)
            (filled,) = present.flatten().nonzero(as_tuple=True)
            states.append(F.embedding(filled[order[present].argsort()], output))
        return torch.cat(states, 1)

    @torch.no_grad()
    def from_tables(self, parts: Sequence[tuple[Tensor, Tensor]], owners: Tensor) -> Tensor:
        """Do as `forward` on the words `cat([table[rows] for table, rows in parts], 1)`.

        Each table goes through the input weights once, however many pairs read its rows.
        """
        orders, present = _reading_orders(owners)
        longest_first = present.sum(1).argsort(descending=True)
        reading = present.sum(0).tolist()
        tables = [table.float() for table, _ in parts]
        starts = torch.tensor([0, *map(len, tables[:-1])], device=owners.device).cumsum(0)
        rows = torch.stack([indices for _, indices in parts], 1) + starts
        states = tables[0].new_empty(len(owners), 2, self.forwards.hidden_size)
        for side, lstm in enumerate((self.forwards, self.backwards)):
            by_step = orders[side][longest_first].T[present[longest_first].T]
            # Autocast would round some of a step's operands, and not those written in place.
            with torch.autocast(owners.device.type, enabled=False):
                states[by_step, side] = _steps(lstm, tables, rows[by_step].split(reading))
        return states.flatten(1)


def _reading_orders(owners: Tensor) -> tuple[tuple[Tensor, Tensor], Tensor]:
    """Give the words from the left and the right, and a mask, each (sequences, longest)."""
    places, present = to_dense_batch(torch.arange(len(owners), device=owners.device), owners)
    first, last = places[:, :1], places.amax(1, keepdim=True)
    return (places, (first + last - places) * present), present


def _steps(lstm: nn.LSTM, tables: Sequence[Tensor], steps: Sequence[Tensor]) -> Tensor:
    """Run an LSTM. steps: For each, the rows of the tables that each running sequence reads."""
    ((input_weight, state_weight, *biases),) = lstm.all_weights
    weights = input_weight.split([table.shape[1] for table in tables], dim=1)
    inputs = input_weight.new_empty(sum(map(len, tables)), len(input_weight))
    parts = inputs.split([len(table) for table in tables])
    for table, weight, part in zip(tables, weights, parts, strict=True):
        torch.mm(table, weight.T, out=part)
    parts[-1].add_(sum(biases))
    state = cell = inputs.new_zeros(len(steps[0]), lstm.hidden_size)
    states, recurrent = [], state_weight.T.contiguous()
    for rows in steps:
        gates = F.embedding_bag(rows, inputs, mode="sum").addmm_(state[: len(rows)], recurrent)
        new = gates.chunk(4, dim=1)[2].tanh()
        enter, keep, _, show = gates.sigmoid_().chunk(4, dim=1)
        cell = new.mul_(enter).addcmul_(keep, cell[: len(rows)])
        states.append(state := cell.tanh().mul_(show))
    return torch.cat(states)
