"""Building a network: on a pretrained encoder, or from saved parts with no hub at hand."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import safetensors.torch
import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoConfig, AutoModel, AutoTokenizer, PretrainedConfig
from transformers.initialization import no_init_weights
from transformers.utils import logging

from ..errors import EAEError
from .adapted import AdaptedNetwork
from .attention import PACKED_ATTENTION
from .families import family_of
from .hub import kernel_settings, locate_encoder, no_hub_kernels
from .network import HmpNetwork
from .pieces import PieceTokenizer
from .settings import NetworkSettings, WordSettings
from .words import WordEncoder

Network = TypeVar("Network", bound=AdaptedNetwork)
Weights = Mapping[str, Tensor]
# Makes a network that fits some saved weights, on an encoder and its tokenizer.
Builder = Callable[[Any, PieceTokenizer, Weights], Network]

_BUILD_OPTIONS = {
    "attn_implementation": PACKED_ATTENTION,
    "dtype": torch.float32,
    "trust_remote_code": False,
}


def build_hmp_network(
    settings: NetworkSettings, base: Any, tokenizer: PieceTokenizer, weights: Weights
) -> HmpNetwork:
    return HmpNetwork(base, tokenizer, len(weights["prototypes.vectors"]), settings)


def build_word_encoder(
    settings: WordSettings, base: Any, tokenizer: PieceTokenizer, weights: Weights
) -> WordEncoder:
    return WordEncoder(base, tokenizer, settings)


def fetch_encoder(name: str) -> tuple[Any, PieceTokenizer]:
    with fetching(name) as source:
        config = AutoConfig.from_pretrained(source, trust_remote_code=False)
        family_of(config.model_type)
        base = AutoModel.from_pretrained(source, **_BUILD_OPTIONS)
    return base, fetch_tokenizer(source)


def fetch_tokenizer(name: str) -> PieceTokenizer:
    with fetching(name, weights=False) as source:
        pretrained = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
    backend = pretrained.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    special = (pretrained.cls_token_id, pretrained.sep_token_id, pretrained.unk_token_id)
    return PieceTokenizer(backend, *special, spaces_everywhere=False)


def from_pretrained(
    settings: NetworkSettings, class_names: Sequence[str], device: torch.device
) -> HmpNetwork:
    """An untrained network, with prototypes placed for the classes that `class_names` describe."""
    base, tokenizer = fetch_encoder(settings.encoder)
    network = HmpNetwork(base, tokenizer, len(class_names), settings).to(device)
    opening, closing = tokenizer(["[", "]"])
    network.transformer.start_marks(opening[-1], closing[-1])
    place_prototypes(network, class_names)
    network.round_frozen_weights()
    return network


def place_prototypes(network: HmpNetwork, names: Sequence[str], kept: Tensor | None = None) -> None:
    wanted = network.settings.prototypes
    if wanted.hypersphere:
        network.prototypes.place(_meanings(network, names) if wanted.prior_weight else None, kept)


def from_trained_state(
    build: Builder[Network], encoder: str, trained: Weights, device: torch.device
) -> Network:
    """The network that had this `trained_state`, on the encoder that it was trained on."""
    with _no_progress_bars():
        base, tokenizer = fetch_encoder(encoder)
    network = build(base, tokenizer, trained)
    if set(trained) != set(network.trained_state()):
        raise misfit("They were trained with other layers.")
    _load(network, {**network.state_dict(), **trained})
    network.to(device).round_frozen_weights()
    return network


def to_parts(network: AdaptedNetwork) -> dict[str, Any]:
    """The network as JSON texts, numbers and safetensors: nothing that can run."""
    tokenizer = network.tokenizer
    config = network.base.config.to_dict()
    config.pop("_name_or_path", None)
    return {
        "encoder": json.dumps(config),
        "tokenizer": tokenizer.backend.to_str(),
        "special_ids": [tokenizer.start_id, tokenizer.end_id, tokenizer.unknown_id],
        "spaces_everywhere": tokenizer.spaces_everywhere,
        "weights": safetensors.torch.save(network.state_dict()),
    }


def from_parts(build: Builder[Network], parts: dict[str, Any], device: torch.device) -> Network:
    config = json.loads(parts["encoder"])
    family_of(config["model_type"])
    weights = safetensors.torch.load(parts["weights"])
    backend, spaces = Tokenizer.from_str(parts["tokenizer"]), parts.get("spaces_everywhere", True)
    tokenizer = PieceTokenizer(backend, *parts["special_ids"], spaces_everywhere=spaces)
    with no_init_weights():
        base = AutoModel.from_config(AutoConfig.for_model(**config), **_BUILD_OPTIONS)
        network = build(base, tokenizer, weights)
    _load(network, weights)
    network.to(device)
    return network if network.uses_bfloat16 else network.float()


def _load(network: AdaptedNetwork, weights: Weights) -> None:
    try:
        network.load_state_dict(weights, assign=True)
    except RuntimeError as error:
        raise misfit(f"{str(error):.300}") from None


def misfit(detail: str) -> EAEError:
    return EAEError(
        "The saved weights do not fit the config. Keep the settings that shape the model, such as "
        f"decoder_layers, layers, adapter_rank and per_role, as they were in training. {detail}"
    )


@torch.no_grad()
def _meanings(network: HmpNetwork, names: Sequence[str]) -> Tensor:
    """(classes, any width): a vector for each class's name, the prior on prototype distances."""
    if (encoder := network.settings.prototypes.label_encoder) is not None:
        with fetching(encoder) as source:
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
def _no_progress_bars() -> Iterator[None]:
    shown = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if shown:
            logging.enable_progress_bar()


@contextmanager
def fetching(name: str, weights: bool = True) -> Iterator[str]:
    """Give the name or folder to load an encoder from, in a block that fetches no code.

    The block also lacks transformers' report on the encoder's unused task head.

    weights: Whether more than the tokenizer is loaded.
    """
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        source = locate_encoder(name, weights)
        if weights and (keys := kernel_settings(PretrainedConfig.get_config_dict(source)[0])):
            raise EAEError(
                f"The config of the encoder '{name}' has {keys}, by which transformers could fetch "
                "and run code. Use a copy without that."
            )
        with no_hub_kernels():
            yield source
    except EAEError:
        raise
    except (OSError, ValueError, safetensors.SafetensorError) as error:
        raise EAEError(
            f"Cannot load the encoder '{name}'. Name a model on the Hugging Face hub, which "
            f"needs the network once, or a folder that holds one. ({error})"
        ) from None
    finally:
        logging.set_verbosity(verbosity)
