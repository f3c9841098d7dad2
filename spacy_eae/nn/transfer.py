"""A trained network as the start for another ontology."""

from collections.abc import Mapping, Sequence

import torch

from ..errors import EAEError
from .checkpoint import place_prototypes
from .encoder import default_decoder_layers
from .network import HmpNetwork
from .prototypes import Prototypes
from .settings import NetworkSettings

_SHAPING = ("encoder", "adapter_rank", "copy_cross_attention", "role_contrast")


def take_over(
    network: HmpNetwork,
    settings: NetworkSettings,
    class_names: Sequence[str],
    shared: Mapping[int, int],
) -> None:
    """Give the network new settings and classes. shared: The old class of each that has one."""
    _check_fit(network, settings)
    old = network.prototypes.vectors
    network.settings, network.precision = settings, settings.precision
    network.prototypes = Prototypes(len(class_names), old.shape[2], settings.prototypes)
    network.prototypes.to(old.device).vectors[list(shared)] = old[list(shared.values())]
    kept = torch.tensor([i in shared for i in range(len(class_names))], device=old.device)
    place_prototypes(network.float(), class_names, kept)
    network.round_frozen_weights()


def _check_fit(network: HmpNetwork, settings: NetworkSettings) -> None:
    theirs, transformer = network.settings, network.transformer
    pairs = {key: (getattr(settings, key), getattr(theirs, key)) for key in _SHAPING}
    pairs["prototypes.per_role"] = settings.prototypes.per_role, theirs.prototypes.per_role
    layers = settings.decoder_layers or default_decoder_layers(len(transformer.layers))
    pairs["decoder_layers"] = layers, len(transformer.cross)
    if wanted := [f"model.{key} = {old!r}" for key, (new, old) in pairs.items() if new != old]:
        raise EAEError(f"its weights need {', '.join(wanted)}. Set that in the component's config.")
