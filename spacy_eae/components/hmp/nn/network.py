"""The table model (TabEAE), with the role prototypes that guide its training."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from ....encoder.attention import Packing, pad_to_blocks
from ....encoder.network import TunedNetwork, add_adapters, build_encoder
from ....encoder.tokenizer import PieceTokenizer
from ....encoder.transformer import Attention, Transformer
from ....migrations import Values
from .batch import MARK_PAIRS, Batch, Output
from .prototypes import Prototypes
from .settings import HmpNetworkSettings

ROW_VECTORS = 20
MASKED = -1e9
MOST_ENCODED_PROMPTS = 2000


class HmpNetwork(TunedNetwork):
    """The network splits one transformer into an encoder, and a decoder with cross-attention.

    All states are packed: (pieces of all sequences, width).

    classes: How many classes have prototypes: one for no role, and one for each role.
    """

    def __init__(
        self,
        transformer: Transformer,
        tokenizer: PieceTokenizer,
        classes: int,
        settings: HmpNetworkSettings,
    ) -> None:
        super().__init__(transformer, tokenizer, settings.precision)
        config, self.settings = transformer.config, settings
        self.split = config.depth - settings.count_decoder_layers(config.depth)
        self.cross = nn.ModuleList(Attention(config, True) for _ in range(self.split, config.depth))
        if settings.adapter_rank:
            add_adapters(
                self if settings.copy_cross_attention else transformer, settings.adapter_rank
            )
        self.marks = nn.Parameter(torch.zeros(MARK_PAIRS, 2, config.width))
        self.selector = nn.Parameter(torch.rand(2, config.width) * settings.selector_scale)
        # Vector 0 stays zero, so only the second and later events on one trigger are moved.
        self.row_vectors = nn.Embedding(ROW_VECTORS, config.width, padding_idx=0)
        self.prototypes = Prototypes(classes, config.width, settings.prototypes)
        # Filled only in the inference copy, whose weights never change.
        self.encoded_prompts: dict[tuple[int, ...], Tensor] = {}

    @classmethod
    def build(cls, settings: HmpNetworkSettings, description: Values) -> "HmpNetwork":
        """Make an empty network from what `describe` gave."""
        return cls(*build_encoder(description), description["classes"], settings)

    def describe(self) -> Values:
        return super().describe() | {"classes": len(self.prototypes.vectors)}

    def name_pretrained_source(self, name: str) -> str:
        """Name the pretrained weight behind one of ours. Cross-attention copies self-attention."""
        if not name.startswith("cross."):
            return super().name_pretrained_source(name)
        _, number, rest = name.replace(".query.", ".inputs.query.").split(".", 2)
        return f"layers.{self.split + int(number)}.attention.{rest}"

    def forward(self, batch: Batch) -> Output:
        """Score each piece of a slot's window as the start and the end of its argument."""
        lengths = batch.window_lengths
        encoded = self.encode_batch(batch)
        table = batch.cells.apply(torch.cat([encoded, encoded.detach()]))
        table = table + self.row_vectors(batch.same_trigger_ranks.clamp(max=ROW_VECTORS - 1))
        # A row's slots start almost alike, and the decoder makes them more so. What sets each
        # apart is therefore added both before the decoder and after it.
        contrasts = self.settings.role_contrast * batch.contrasts.apply(encoded)
        table, text = table.index_add(0, batch.slots, contrasts), encoded[: sum(lengths)]
        with self.autocast():
            table = self.decode_table(table, batch.masks, text, lengths)
            text = self.decode_text(text, lengths)
        return self._select(table[batch.slots].float() + contrasts, text.float(), batch)

    def encode_batch(self, batch: Batch) -> Tensor:
        """Encode the windows and then the prompts. In prediction, a prompt is encoded only once."""
        known = {} if self.training else self.encoded_prompts
        if len(known) > MOST_ENCODED_PROMPTS:
            known.clear()
        new = [prompt for prompt in dict.fromkeys(batch.prompts) if prompt not in known]
        ids = torch.cat([batch.ids, batch.ids.new_tensor([piece for ids in new for piece in ids])])
        with self.autocast():
            states = self.encode(ids, [*batch.window_lengths, *map(len, new)]).float()
        text, *prompts = states.split([len(batch.ids), *map(len, new)])
        known.update(zip(new, map(torch.clone, prompts), strict=True))
        return torch.cat([text, *(known[prompt] for prompt in batch.prompts)])

    def encode(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        """Run the lower layers on (pieces,) ids, among which may be trigger marks."""
        return self.transformer(self.embed(ids, lengths), lengths, slice(self.split))

    def embed(self, ids: Tensor, lengths: Sequence[int]) -> Tensor:
        """Give the states that enter the first layer."""
        return embed_marked(self.transformer, self.marks, ids, lengths)

    def decode_text(self, text: Tensor, lengths: Sequence[int]) -> Tensor:
        """Run the upper layers on the encoded text, skipping cross-attention."""
        return self.transformer(text, lengths, slice(self.split, None))

    def decode_table(
        self, table: Tensor, masks: Sequence[Tensor], text: Tensor, lengths: Sequence[int]
    ) -> Tensor:
        """Run the upper layers on the tables, each of which reads its own encoded text.

        table: (cells of all tables, width).
        masks: For each table, (cells, cells), true where attention is allowed.
        """
        cells = [len(mask) for mask in masks]
        table, text = pad_to_blocks(table), pad_to_blocks(text)
        for number, cross in enumerate(self.cross, self.split):
            read_text = partial(cross, packing=Packing(cells, lengths), source=text)
            table = self.transformer.layers[number](table, Packing(cells, cells, masks), read_text)
        return table[: sum(cells)]

    def _select(self, slots: Tensor, text: Tensor, batch: Batch) -> Output:
        windows = text.split(batch.window_lengths)
        longest = max(batch.window_lengths)
        selectors = (self.selector[:, None] * slots).split(batch.slot_counts, dim=1)
        logits = [
            F.pad(selector @ window.T, (0, longest - len(window)), value=MASKED)
            for selector, window in zip(selectors, windows, strict=True)
        ]
        start, end = torch.cat(logits, dim=1)
        return Output(start, end, pad_sequence(list(windows), batch_first=True))


def embed_marked(
    transformer: Transformer, marks: Tensor, ids: Tensor, lengths: Sequence[int]
) -> Tensor:
    """Embed (pieces,) ids, of which those below zero stand for the (pairs, 2, width) marks."""
    words, own = transformer.words(ids.clamp(min=0)), marks.flatten(0, 1)[(-1 - ids).clamp(min=0)]
    return transformer.embed(torch.where((ids < 0)[:, None], own, words), lengths)
