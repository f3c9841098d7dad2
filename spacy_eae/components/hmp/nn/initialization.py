"""Starting HMP's network: on a pretrained encoder, or from one trained on another ontology."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from ....encoder.hub import fetch_safely
from ....encoder.huggingface import import_encoder, import_tokenizer
from ....errors import EAEError
from ...settings import DEFAULT_ENCODER
from .network import HmpNetwork
from .prototypes import Prototypes
from .settings import HmpNetworkSettings

_SHAPING = ("adapter_rank", "copy_cross_attention", "role_contrast")


def start_from_encoder(
    settings: HmpNetworkSettings, class_names: Sequence[str], device: torch.device
) -> HmpNetwork:
    """Make an untrained network, with prototypes placed for the named classes."""
    encoder = settings.encoder or DEFAULT_ENCODER
    transformer, tokenizer = import_encoder(encoder), import_tokenizer(encoder)
    pretrained = transformer.state_dict()
    network = HmpNetwork(transformer, tokenizer, len(class_names), settings)
    with torch.no_grad():
        for name, weight in network.cross.named_parameters("cross"):
            source = pretrained.get(network.name_pretrained_source(name))
            if settings.copy_cross_attention and source is not None:
                weight.copy_(source)
            elif source is not None and ".norm." not in name:
                weight.normal_(std=0.02 if name.endswith("weight") else 0.0)
        # Near two known pieces, so that rare pairs of marks act like frequent ones.
        known = transformer.words.weight[[pieces[-1] for pieces in tokenizer(["[", "]"])]]
        network.marks.copy_(known + 0.5 * known.std() * torch.randn_like(network.marks))
    _place_prototypes(network.to(device), class_names)
    return network


def resize_for_roles(
    network: HmpNetwork,
    settings: HmpNetworkSettings,
    class_names: Sequence[str],
    shared: Mapping[int, int],
) -> None:
    """Give a trained network new settings and classes.

    shared: The old class of each new one that has one, whose prototypes it keeps.
    """
    _check_fit(network, settings)
    old = network.prototypes.vectors
    network.settings, network.precision = settings, settings.precision
    network.prototypes = Prototypes(len(class_names), old.shape[2], settings.prototypes)
    network.prototypes.to(old.device).vectors[list(shared)] = old[list(shared.values())]
    kept = torch.tensor([i in shared for i in range(len(class_names))], device=old.device)
    _place_prototypes(network.float(), class_names, kept)


def _check_fit(network: HmpNetwork, settings: HmpNetworkSettings) -> None:
    theirs, depth = network.settings, network.transformer.config.depth
    pairs = {key: (getattr(settings, key), getattr(theirs, key)) for key in _SHAPING}
    if settings.encoder and theirs.encoder:
        pairs = {"encoder": (settings.encoder, theirs.encoder), **pairs}
    pairs["prototypes.per_role"] = settings.prototypes.per_role, theirs.prototypes.per_role
    layers = settings.decoder_layers or settings.count_decoder_layers(depth)
    pairs["decoder_layers"] = layers, len(network.cross)
    if wanted := [f"model.{key} = {old!r}" for key, (new, old) in pairs.items() if new != old]:
        raise EAEError(f"its weights need {', '.join(wanted)}. Set that in the component's config.")


def _place_prototypes(
    network: HmpNetwork, names: Sequence[str], kept: Tensor | None = None
) -> None:
    wanted = network.settings.prototypes
    if wanted.hypersphere:
        network.prototypes.place(
            _embed_names(network, names) if wanted.prior_weight else None, kept
        )


@torch.no_grad()
def _embed_names(network: HmpNetwork, names: Sequence[str]) -> Tensor:
    """Give a vector for each class's name, (classes, any width): the prior on their distances."""
    if (encoder := network.settings.prototypes.label_encoder) is not None:
        from transformers import AutoModel, AutoTokenizer

        with fetch_safely(encoder) as source:
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            model = AutoModel.from_pretrained(source, trust_remote_code=False)
        output = model(**tokenizer(list(names), padding=True, return_tensors="pt"))
        pooled = output.get("pooler_output")
        return output.last_hidden_state[:, 0] if pooled is None else pooled
    tokenizer = network.tokenizer
    sequences = [[tokenizer.start_id, *pieces, tokenizer.end_id] for pieces in tokenizer(names)]
    lengths = [len(sequence) for sequence in sequences]
    ids = torch.tensor([piece for sequence in sequences for piece in sequence])
    states = network.encode(ids.to(network.device), lengths)
    return torch.stack([name[1:-1].mean(0) for name in states.split(lengths)])
