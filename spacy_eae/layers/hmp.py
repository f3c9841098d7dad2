"""The HMP architecture: the torch network behind thinc's PyTorchWrapper."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, Optimizer, get_torch_default_device

from ..errors import EAEError
from ..nn import checkpoint
from ..nn.network import HmpNetwork, Output
from ..nn.precision import Precision
from ..nn.prototypes import NONE_CLASS
from ..nn.settings import NetworkSettings, PrototypeSettings
from ..nn.transfer import take_over
from .prompts import plain_words
from .slots import SlotScores
from .table import collate
from .windows import Window
from .wrapper import wrap

HmpModel = Model[Sequence[Window], SlotScores]


@registry.misc("spacy_eae.Prototypes.v1")
def make_prototype_settings(
    per_role: int = 3,
    hypersphere: bool = True,
    prior_weight: float = 3.0,
    label_encoder: str | None = None,
    steps: int = 1000,
    assignment_weight: float = 1.0,
    compactness_weight: float = 0.1,
    ema_rate: float = 0.9,
    queue_size: int = 64,
    sinkhorn_epsilon: float = 0.01,
    sinkhorn_iterations: int = 50,
    temperature: float = 1.0,
    gold_spans: bool = False,
    follow_all: bool = False,
) -> PrototypeSettings:
    """The prototypes' settings, the paper's six ablations among them; see docs/hmp.md."""
    settings = PrototypeSettings(**locals())
    if min(per_role, sinkhorn_iterations) < 1 or min(sinkhorn_epsilon, temperature) <= 0:
        raise EAEError(
            "per_role, sinkhorn_iterations, sinkhorn_epsilon and temperature must be above zero."
        )
    if min(prior_weight, steps, assignment_weight, compactness_weight, queue_size) < 0:
        raise EAEError("The prototypes' weights, steps and queue_size cannot be negative.")
    if not 0 <= ema_rate <= 1:
        raise EAEError(f"ema_rate is {ema_rate}. Choose from 0 to 1, where 1 freezes prototypes.")
    return settings


@registry.architectures("spacy_eae.HMP.v1")
def build_hmp(
    prototypes: PrototypeSettings,
    encoder: str,
    decoder_layers: int | None = None,
    adapter_rank: int = 16,
    copy_cross_attention: bool = True,
    cross_attention_rate: float = 1.0,
    selector_scale: float = 0.05,
    role_contrast: float = 4.0,
    precision: Precision = "auto",
) -> HmpModel:
    """An empty model, filled by `load_pretrained` or from saved bytes; see docs/hmp.md."""
    settings = NetworkSettings(**locals())
    if adapter_rank < 0:
        raise EAEError("adapter_rank cannot be negative. Choose 0 to train the whole encoder.")
    model = wrap(checkpoint.build_hmp_network, settings, _convert_inputs, _convert_outputs)
    model.attrs["from_pretrained"] = partial(checkpoint.from_pretrained, settings)
    return model


def network_of(model: HmpModel) -> HmpNetwork | None:
    return model.shims[0]._model


def load_pretrained(model: HmpModel, roles: Sequence[str]) -> None:
    """Fetch the encoder and place prototypes: class 0 for no role, then one for each role."""
    load = model.attrs["from_pretrained"]
    model.shims[0]._model = load(_class_names(roles), get_torch_default_device())


def load_from(
    model: HmpModel, roles: Sequence[str], network: HmpNetwork, old_roles: Sequence[str]
) -> None:
    """Take over a trained network. A role is shared by its name, or else by its plain words."""
    old = {plain_words(role): i for i, role in enumerate(old_roles, 1)}
    old |= {role: i for i, role in enumerate(old_roles, 1)}
    # Exact names go last, so that of two new roles that read alike only one gets the prototypes.
    heirs = {NONE_CLASS: NONE_CLASS}
    for name_of in (plain_words, str):
        heirs |= {old[name_of(role)]: i for i, role in enumerate(roles, 1) if name_of(role) in old}
    shared = {new: source for source, new in heirs.items()}
    take_over(network, model.attrs["settings"], _class_names(roles), shared)
    model.shims[0]._model = network


def _class_names(roles: Sequence[str]) -> list[str]:
    return ["none role", *map(plain_words, roles)]


def step(model: HmpModel, network: HmpNetwork, optimizer: Optimizer) -> None:
    """Step thinc's optimizer, with what its shim lacks: a global clip and a second rate."""
    if optimizer.grad_clip:
        torch.nn.utils.clip_grad_norm_(network.parameters(), optimizer.grad_clip)

    def update(key: tuple[int, str], weights: Any, gradient: Any) -> Any:
        is_cross = key[1].startswith("transformer.cross.")
        scale = network.settings.cross_attention_rate if is_cross else 1.0
        return optimizer(key, weights, gradient, lr_scale=scale)

    model.shims[0].finish_update(update)
    network.zero_grad()


def _convert_inputs(
    model: Any, windows: Sequence[Window], is_train: bool
) -> tuple[ArgsKwargs, Callable[[Any], None]]:
    batch = collate(windows, model.shims[0].device)
    return ArgsKwargs(args=(batch,), kwargs={}), lambda gradient: None


def _convert_outputs(
    model: Any, windows_and_output: tuple[Sequence[Window], Output], is_train: bool
) -> tuple[SlotScores, Callable[[Output], ArgsKwargs]]:
    windows, output = windows_and_output

    def to_backward(gradient: Output) -> ArgsKwargs:
        return ArgsKwargs(args=(list(output),), kwargs={"grad_tensors": list(gradient)})

    return SlotScores(windows, output), to_backward
