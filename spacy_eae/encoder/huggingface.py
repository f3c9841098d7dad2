"""Importing a pretrained encoder: its config, weights and tokenizer, from transformers' names."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from ..errors import EAEError
from . import small
from .hub import explain_load_errors, fetch_safely
from .tokenizer import PieceTokenizer
from .transformer import Transformer, TransformerConfig

MODEL_TYPES = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")

# Our modules by their names in BERT, and then in DistilBERT where those differ.
_MODULES = {
    "words": ["embeddings.word_embeddings"],
    "positions": ["embeddings.position_embeddings"],
    "token_types": ["embeddings.token_type_embeddings"],
    "norm": ["embeddings.LayerNorm", "output.LayerNorm", "output_layer_norm"],
    "attention.inputs.query": ["attention.self.query", "attention.q_lin"],
    "attention.inputs.key": ["attention.self.key", "attention.k_lin"],
    "attention.inputs.value": ["attention.self.value", "attention.v_lin"],
    "attention.output": ["attention.output.dense", "attention.out_lin"],
    "attention.norm": ["attention.output.LayerNorm", "sa_layer_norm"],
    "widen": ["intermediate.dense", "ffn.lin1"],
    "narrow": ["output.dense", "ffn.lin2"],
}
_OUR_NAMES = {theirs: ours for ours, names in _MODULES.items() for theirs in names}
_WEIGHT_NAME = re.compile(r".*?(?:layer\.(\d+)\.(.+)|(embeddings\.\w+))\.(\w+)")


def convert_config(config: Mapping[str, Any]) -> TransformerConfig:
    """Make our config from a whole one of transformers', as its `to_dict` gives it."""
    if (model_type := config["model_type"]) not in MODEL_TYPES:
        raise EAEError(
            f"The encoder is of type '{model_type}'. Choose one of type {', '.join(MODEL_TYPES)}."
        )
    distilled = model_type == "distilbert"
    return TransformerConfig(
        vocab_size=config["vocab_size"],
        width=config["dim" if distilled else "hidden_size"],
        depth=config["n_layers" if distilled else "num_hidden_layers"],
        heads=config["n_heads" if distilled else "num_attention_heads"],
        feed_forward_width=config["hidden_dim" if distilled else "intermediate_size"],
        activation=config["activation" if distilled else "hidden_act"],
        norm_epsilon=1e-12 if distilled else config["layer_norm_eps"],
        positions=config["max_position_embeddings"],
        first_position=0 if distilled or model_type == "bert" else config["pad_token_id"] + 1,
        token_types=0 if distilled else config["type_vocab_size"],
    )


def convert_name(name: str) -> str | None:
    """Give a weight's name in `Transformer`, or None for a pooler's or a task head's."""
    match = _WEIGHT_NAME.fullmatch(name)
    if match is None or (module := _OUR_NAMES.get(match[2] or match[3])) is None:
        return None
    return f"layers.{match[1]}.{module}.{match[4]}" if match[1] else f"{module}.{match[4]}"


def read_weights(folder: Path) -> dict[str, Tensor]:
    """Read an encoder's weights under our names. From safetensors, that needs no transformers."""
    if not (path := folder / "model.safetensors").is_file():
        return import_encoder(str(folder)).state_dict()
    with explain_load_errors(str(folder)):
        return _convert_weights(safetensors.torch.load_file(path))


def import_encoder(name: str) -> Transformer:
    """Load a pretrained transformer from the package, the hub, its cache or a folder."""
    if name == small.NAME:
        transformer = small.build_empty()[0]
        copies = {key: weight.clone() for key, weight in small.get_weights().items()}
        transformer.load_state_dict(copies, assign=True)
        return transformer
    from transformers import AutoConfig, AutoModel

    with fetch_safely(name) as source:
        config = AutoConfig.from_pretrained(source, trust_remote_code=False)
        transformer = Transformer(convert_config(config.to_dict()))
        weights = AutoModel.from_pretrained(source, trust_remote_code=False).state_dict()
    transformer.load_state_dict(_convert_weights(weights), assign=True)
    return transformer


def import_tokenizer(name: str) -> PieceTokenizer:
    """Load the tokenizer of a pretrained transformer."""
    if name == small.NAME:
        return small.build_empty()[1]
    from transformers import AutoTokenizer

    with fetch_safely(name, weights=False) as source:
        pretrained = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    backend = pretrained.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    special = (pretrained.cls_token_id, pretrained.sep_token_id, pretrained.unk_token_id)
    return PieceTokenizer(backend, *special)


def _convert_weights(weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {ours: weights[name].float() for name in weights if (ours := convert_name(name))}
