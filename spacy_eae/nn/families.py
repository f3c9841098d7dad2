"""The kinds of transformer that we can split, and where each keeps its parts."""

from typing import Any

from torch import Tensor

from ..errors import EAEError
from .attention import Packing


class Bert:
    layers = "encoder.layer"
    # Query, key, value, output and norm.
    attention_parts = (
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "attention.output.LayerNorm",
    )
    # The two linear maps, and the norm.
    feed_forward_parts = ("intermediate.dense", "output.dense", "output.LayerNorm")
    activation_key = "hidden_act"
    positions_follow_padding = False

    def attend(self, layer: Any, states: Tensor, packing: Packing) -> Tensor:
        return layer.attention(states, packing)[0]

    def feed_forward(self, layer: Any, states: Tensor) -> Tensor:
        return layer.feed_forward_chunk(states)


class Roberta(Bert):
    positions_follow_padding = True


class DistilBert(Bert):
    layers = "transformer.layer"
    attention_parts = (
        "attention.q_lin",
        "attention.k_lin",
        "attention.v_lin",
        "attention.out_lin",
        "sa_layer_norm",
    )
    feed_forward_parts = ("ffn.lin1", "ffn.lin2", "output_layer_norm")
    activation_key = "activation"

    def attend(self, layer: Any, states: Tensor, packing: Packing) -> Tensor:
        return layer.sa_layer_norm(super().attend(layer, states, packing) + states)

    def feed_forward(self, layer: Any, states: Tensor) -> Tensor:
        return layer.output_layer_norm(layer.ffn(states) + states)


FAMILIES = {
    "bert": Bert(),
    "camembert": Roberta(),
    "distilbert": DistilBert(),
    "roberta": Roberta(),
    "xlm-roberta": Roberta(),
}


def family_of(model_type: str) -> Bert:
    if model_type not in FAMILIES:
        raise EAEError(
            f"The encoder is of type '{model_type}'. Choose one of type {', '.join(FAMILIES)}."
        )
    return FAMILIES[model_type]
