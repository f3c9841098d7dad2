"""The thinc model of the resolver, which holds its network."""

from typing import Any

from thinc.api import Model

from ...encoder.precision import choose_prediction_format
from ...encoder.shim import NetworkShim
from ...migrations import Format
from ..factories import register_architecture
from .nn.network import ResolverNetwork, ResolverNetworkSettings

# Format 2 may hold rounded matrices as bytes, and says whether the network is told of capitals.
RESOLVER_FORMAT = Format("The saved resolver", [dict])


@register_architecture("spacy_eae.Resolver.v1", choose_prediction_format)
def build_resolver(settings: ResolverNetworkSettings) -> Model:
    """Build an empty layer that holds the network, which is only ever loaded."""
    shim = NetworkShim(ResolverNetwork.build, settings, RESOLVER_FORMAT)
    return Model("resolver", _refuse_call, shims=[shim])


def _refuse_call(model: Model, X: Any, is_train: bool) -> Any:
    raise TypeError(f"'{model.name}' needs the events, so only its component runs it.")
