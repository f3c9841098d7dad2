"""The part of the resolver that reads one sentence: it tags tokens, and points at others."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

WIDTH, POINTER_WIDTH, FARTHEST = 256, 96, 24
# The classes of each tag. A word has a `function` if it is the head of a noun phrase.
TAGS = {
    "factuality": ("actual", "negated", "possible"),
    "tense": ("past", "future"),
    "time": ("none", "time"),
    "name": ("none", "person", "other"),
    "function": ("none", "subject", "object", "possessor", "apposition", "other"),
}


class Pointer(nn.Module):
    """A pointer scores each token of a sentence as the answer for a span of it."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(2 * WIDTH, 2 * POINTER_WIDTH)
        self.key = nn.Linear(WIDTH, 2 * POINTER_WIDTH)
        self.distance = nn.Embedding(2 * FARTHEST + 1, POINTER_WIDTH)
        nn.init.normal_(self.distance.weight, std=0.3)
        self.output = nn.Linear(POINTER_WIDTH, 1)

    def forward(self, states: Tensor, spans: Tensor) -> Tensor:
        """Give (spans, tokens) logits.

        states: (sentences, tokens, width).
        spans: (spans, 3), the sentence, the first token and the last token of each.
        """
        rows, firsts, lasts = spans.T
        edges = torch.cat([states[rows, firsts], states[rows, lasts]], dim=1)
        added, multiplied = self.query(edges)[:, None].chunk(2, dim=2)
        keys, factors = self.key(states).index_select(0, rows).chunk(2, dim=2)
        places = torch.arange(states.shape[1], device=states.device)
        offsets = places - places.clamp(firsts[:, None], lasts[:, None])
        distances = self.distance(offsets.clamp(-FARTHEST, FARTHEST) + FARTHEST)
        return self.output(F.relu(added + keys + multiplied * factors + distances))[..., 0]


class Tagger(nn.Module):
    """The tagger runs a BiLSTM over the encoder's states.

    time: Points from a trigger at the words of its time, or at the trigger if there are none.
    start, end: Point from an argument at the first and the last token of its phrase.
    """

    def __init__(self, input_width: int) -> None:
        super().__init__()
        self.project = nn.Linear(input_width, WIDTH)
        self.lstm = nn.LSTM(WIDTH, WIDTH // 2, 2, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.0)
        classes = sum(map(len, TAGS.values()))
        self.classify = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, classes))
        self.time, self.start, self.end = Pointer(), Pointer(), Pointer()

    def forward(self, encoded: Tensor, lengths: Sequence[int]) -> Tensor:
        """Turn the (tokens, input width) states of sentences into (tokens, width) states."""
        inputs = self.dropout(self.project(encoded))
        if len(set(lengths)) == 1:
            # Several times as fast as packing, so training batches sentences of one length.
            outputs = self.lstm(inputs.view(len(lengths), -1, WIDTH))[0].flatten(0, 1)
        else:
            packed = pack_sequence(list(inputs.split(list(lengths))), enforce_sorted=False)
            outputs = torch.cat(unpack_sequence(self.lstm(packed)[0]))
        return self.dropout(2 * outputs) + inputs / 2

    def tag(self, states: Tensor) -> dict[str, Tensor]:
        """Give the (tokens, classes) logits of each tag."""
        parts = self.classify(states).split([len(classes) for classes in TAGS.values()], dim=1)
        return dict(zip(TAGS, parts, strict=True))

    def find_edges(self, states: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        """Give the logits of a phrase's first and last token. It always holds its whole span."""
        places = torch.arange(states.shape[1], device=states.device)
        return (
            self.start(states, spans).masked_fill(places > spans[:, 1:2], -torch.inf),
            self.end(states, spans).masked_fill(places < spans[:, 2:], -torch.inf),
        )
