"""HMP's thinc model, which takes windows and gives the scores of their slots."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, Optimizer, get_torch_default_device

from ...encoder.precision import choose_prediction_format
from ...encoder.shim import TUNED_FORMAT, NetworkShim, get_shim, wrap_network
from ...events.ontology import to_plain_words
from ..factories import register_architecture
from ..settings import unpack_settings
from .nn.batch import Output
from .nn.initialization import resize_for_roles, start_from_encoder
from .nn.network import HmpNetwork
from .nn.prototypes import NONE_CLASS
from .nn.settings import HmpNetworkSettings, PrototypeSettings
from .slots import SlotScores
from .table import collate_windows
from .windows import Window

HmpModel = Model[Sequence[Window], SlotScores]


@registry.misc("spacy_eae.Prototypes.v1")
@unpack_settings
def make_prototype_settings(settings: PrototypeSettings) -> PrototypeSettings:
    """Gather the keys of the config's `prototypes` block."""
    return settings


@register_architecture("spacy_eae.HMP.v1", choose_prediction_format)
def build_hmp(settings: HmpNetworkSettings) -> HmpModel:
    """Build an empty model, which its component initializes or loads."""
    shim = NetworkShim(HmpNetwork.build, settings, TUNED_FORMAT)
    return wrap_network(shim, _convert_inputs, _convert_outputs)


def load_pretrained(model: HmpModel, roles: Sequence[str]) -> None:
    """Fetch the encoder and place prototypes: class 0 for no role, then one for each role."""
    shim, device = get_shim(model), get_torch_default_device()
    shim.network = start_from_encoder(shim.settings, _name_classes(roles), device)


def load_trained(
    model: HmpModel, roles: Sequence[str], network: HmpNetwork, old_roles: Sequence[str]
) -> None:
    """Take over a trained network. A role is shared by its name, or else by its plain words."""
    old = {to_plain_words(role): i for i, role in enumerate(old_roles, 1)}
    old |= {role: i for i, role in enumerate(old_roles, 1)}
    # Exact names go last, so that of two new roles that read alike only one gets the prototypes.
    to_new = {NONE_CLASS: NONE_CLASS}
    for name_of in (to_plain_words, str):
        to_new |= {old[name_of(role)]: i for i, role in enumerate(roles, 1) if name_of(role) in old}
    shared = {new: source for source, new in to_new.items()}
    resize_for_roles(network, get_shim(model).settings, _name_classes(roles), shared)
    get_shim(model).network = network


def _name_classes(roles: Sequence[str]) -> list[str]:
    return ["none role", *map(to_plain_words, roles)]


def step_optimizer(model: HmpModel, optimizer: Optimizer) -> None:
    """Step thinc's optimizer, with what its shim lacks: a global clip and a second rate."""
    shim = get_shim(model)
    if optimizer.grad_clip:
        torch.nn.utils.clip_grad_norm_(shim.network.parameters(), optimizer.grad_clip)

    def update(key: tuple[int, str], weights: Any, gradient: Any) -> Any:
        scale = shim.settings.cross_attention_rate if key[1].startswith("cross.") else 1.0
        return optimizer(key, weights, gradient, lr_scale=scale)

    shim.finish_update(update)
    shim.network.zero_grad()


def _convert_inputs(
    model: Any, windows: Sequence[Window], is_train: bool
) -> tuple[ArgsKwargs, Callable[[Any], None]]:
    batch = collate_windows(windows, model.shims[0].device)
    return ArgsKwargs(args=(batch,), kwargs={}), lambda gradient: None


def _convert_outputs(
    model: Any, windows_and_output: tuple[Sequence[Window], Output], is_train: bool
) -> tuple[SlotScores, Callable[[Output], ArgsKwargs]]:
    windows, output = windows_and_output

    def to_backward(gradient: Output) -> ArgsKwargs:
        return ArgsKwargs(args=(list(output),), kwargs={"grad_tensors": list(gradient)})

    return SlotScores(windows, output), to_backward
