"""Building the network: from a pretrained encoder, or from saved parts with no hub at hand."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import safetensors.torch
import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights
from transformers.utils import logging

from ..errors import EAEError
from .attention import PACKED_ATTENTION
from .families import family_of
from .network import HmpNetwork
from .pieces import PieceTokenizer
from .settings import NetworkSettings

_BUILD_OPTIONS = {
    "attn_implementation": PACKED_ATTENTION,
    "dtype": torch.float32,
    "trust_remote_code": False,
}


def from_pretrained(
    settings: NetworkSettings, class_names: Sequence[str], device: torch.device
) -> HmpNetwork:
    """An untrained network, with prototypes placed for the classes that `class_names` describe."""
    with _fetching(settings.encoder):
        config = AutoConfig.from_pretrained(settings.encoder, trust_remote_code=False)
        family_of(config.model_type)
        base = AutoModel.from_pretrained(settings.encoder, **_BUILD_OPTIONS)
        pretrained = AutoTokenizer.from_pretrained(settings.encoder, trust_remote_code=False)
    backend = pretrained.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    special = (pretrained.cls_token_id, pretrained.sep_token_id, pretrained.unk_token_id)
    tokenizer = PieceTokenizer(backend, *special)
    network = HmpNetwork(base, tokenizer, len(class_names), settings).to(device)
    opening, closing = tokenizer(["[", "]"])
    network.transformer.start_marks(opening[-1], closing[-1])
    wanted = settings.prototypes
    if wanted.hypersphere:
        network.prototypes.place(_meanings(network, class_names) if wanted.prior_weight else None)
    if network.uses_bfloat16:
        network.round_frozen_weights()
    return network


def to_parts(network: HmpNetwork) -> dict[str, Any]:
    """The network as JSON texts, numbers and safetensors: nothing that can run."""
    tokenizer = network.tokenizer
    config = network.transformer.base.config.to_dict()
    config.pop("_name_or_path", None)
    return {
        "encoder": json.dumps(config),
        "tokenizer": tokenizer.backend.to_str(),
        "special_ids": [tokenizer.start_id, tokenizer.end_id, tokenizer.unknown_id],
        "weights": safetensors.torch.save(network.state_dict()),
    }


def from_parts(
    settings: NetworkSettings, parts: dict[str, Any], device: torch.device
) -> HmpNetwork:
    config = json.loads(parts["encoder"])
    family_of(config["model_type"])
    weights = safetensors.torch.load(parts["weights"])
    tokenizer = PieceTokenizer(Tokenizer.from_str(parts["tokenizer"]), *parts["special_ids"])
    with no_init_weights():
        base = AutoModel.from_config(AutoConfig.for_model(**config), **_BUILD_OPTIONS)
        network = HmpNetwork(base, tokenizer, len(weights["prototypes.vectors"]), settings)
    try:
        network.load_state_dict(weights, assign=True)
    except RuntimeError as error:
        raise EAEError(
            "The saved weights do not fit the config. Keep decoder_layers, adapter_rank, "
            f"copy_cross_attention and per_role as they were in training. {str(error):.300}"
        ) from None
    network.to(device)
    return network if network.uses_bfloat16 else network.float()


@torch.no_grad()
def _meanings(network: HmpNetwork, names: Sequence[str]) -> Tensor:
    """(classes, any width): a vector for each class's name, the prior on prototype distances."""
    source = network.settings.prototypes.label_encoder
    if source is not None:
        with _fetching(source):
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            model = AutoModel.from_pretrained(source, trust_remote_code=False)
        output = model(**tokenizer(list(names), padding=True, return_tensors="pt"))
        pooled = output.get("pooler_output")
        return output.last_hidden_state[:, 0] if pooled is None else pooled
    own = network.tokenizer
    sequences = [[own.start_id, *pieces, own.end_id] for pieces in own(names)]
    lengths = [len(sequence) for sequence in sequences]
    ids = torch.tensor([piece for sequence in sequences for piece in sequence])
    states = network.transformer.encode(ids.to(network.device), lengths)[0]
    return torch.stack([name[1:-1].mean(0) for name in states.split(lengths)])


@contextmanager
def _fetching(name: str) -> Iterator[None]:
    """Load a pretrained model without the report on its unused task head."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    except EAEError:
        raise
    except (OSError, ValueError) as error:
        raise EAEError(
            f"Cannot load the encoder '{name}'. Name a model on the Hugging Face hub, which "
            f"needs the network once, or a folder that holds one. ({error})"
        ) from None
    finally:
        logging.set_verbosity(verbosity)
