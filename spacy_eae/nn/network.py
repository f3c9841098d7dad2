"""The table model (TabEAE), with the role prototypes that guide its training."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from .adapted import AdaptedNetwork
from .encoder import SplitTransformer
from .frozen_encoder import FrozenTransformer, PromptIds
from .pieces import PieceTokenizer
from .prototypes import Prototypes
from .settings import NetworkSettings

ROW_VECTORS = 20
MASKED = -1e9


class Sums(NamedTuple):
    """Weighted sums of rows, in the form that `embedding_bag` takes."""

    sources: Tensor
    weights: Tensor
    offsets: Tensor

    def of(self, rows: Tensor) -> Tensor:
        return F.embedding_bag(
            self.sources, rows, self.offsets, mode="sum", per_sample_weights=self.weights
        )


@dataclass(frozen=True)
class Batch:
    """Windows with their tables.

    ids: (pieces,) all windows, then each distinct prompt, end to end.
    cells: The encoded pieces that each cell starts from. An index of len(ids) or more reads
        the same piece again with no gradient.
    contrasts: For each slot, its role mention less the mean of its prompt.
    twins: (cells,) how many earlier events share the trigger and type of the cell's row.
    masks: For each window, (cells, cells), true where a query may attend to a key.
    slots: (slots,) the cells that are slots, window by window.
    """

    ids: Tensor
    window_lengths: list[int]
    prompts: list[PromptIds]
    cells: Sums
    contrasts: Sums
    twins: Tensor
    masks: list[Tensor]
    slots: Tensor
    slot_counts: list[int]

    @property
    def prompt_lengths(self) -> list[int]:
        return [len(prompt) for prompt in self.prompts]


class Output(NamedTuple):
    """start, end: (slots, longest window) logits. text: (windows, longest window, width)."""

    start: Tensor
    end: Tensor
    text: Tensor


class HmpNetwork(AdaptedNetwork):
    def __init__(
        self, base: Any, tokenizer: PieceTokenizer, classes: int, settings: NetworkSettings
    ) -> None:
        super().__init__(tokenizer, settings.precision)
        self.settings = settings
        self.transformer = SplitTransformer(base, settings.decoder_layers)
        if settings.copy_cross_attention:
            self.transformer.copy_self_attention()
        if settings.adapter_rank:
            self.transformer.add_adapters(settings.adapter_rank, settings.copy_cross_attention)
        width = self.transformer.width
        self.selector = nn.Parameter(torch.rand(2, width) * settings.selector_scale)
        # Vector 0 stays zero, so only the second and later events on one trigger are moved.
        self.row_vectors = nn.Embedding(ROW_VECTORS, width, padding_idx=0)
        self.prototypes = Prototypes(classes, width, settings.prototypes)
        self._set_dropout(0.0)

    @property
    def base(self) -> Any:
        return self.transformer.base

    def forward(self, batch: Batch) -> Output:
        lengths = batch.window_lengths
        with self.autocast():
            encoded = self.transformer.encode(batch.ids, lengths + batch.prompt_lengths).float()
        table, contrasts = self.start_table(encoded[0], batch)
        text = encoded[:, : sum(lengths)]
        with self.autocast():
            table = self.transformer.decode_table(table[None], batch.masks, text, lengths)
            text = self.transformer.decode_text(text, lengths)
        return self._select(table[0, batch.slots].float() + contrasts, text[0].float(), batch)

    def predict(self, batch: Batch) -> Output:
        lengths, frozen = batch.window_lengths, self.frozen
        encoded = frozen.encode(batch.ids[: sum(lengths)], lengths, batch.prompts)
        table, contrasts = self.start_table(encoded, batch)
        text = encoded[: sum(lengths)]
        table = frozen.decode_table(table, batch.masks, text, lengths)
        text = frozen.decode_text(text, lengths)
        return self._select(table[batch.slots] + contrasts, text, batch)

    def start_table(self, encoded: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """The cells as they enter the decoder, and what is added to the slots as they leave it."""
        table = batch.cells.of(torch.cat([encoded, encoded.detach()]))
        table = table + self.row_vectors(batch.twins.clamp(max=ROW_VECTORS - 1))
        # A row's slots start almost alike, and the decoder makes them more so. What sets each
        # apart is therefore added both before the decoder and after it.
        contrasts = self.settings.role_contrast * batch.contrasts.of(encoded)
        return table.index_add(0, batch.slots, contrasts), contrasts

    def _freeze(self, number_format: str) -> FrozenTransformer:
        return FrozenTransformer(self.transformer, number_format)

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
