"""What a config can set about the OT network. docs/ot.md explains each key."""

from dataclasses import dataclass
from typing import Literal

from ...settings import Settings, bounded


@dataclass
class PruningSettings(Settings):
    """These are the keys of `spacy_eae.Pruning.v1`, five of the paper's ablations among them."""

    prune: bool = True
    transport: bool = True
    syntax: bool = True
    semantics: bool = True
    path_anchors: bool = True
    sinkhorn_epsilon: float = bounded(0.01, above=0)
    sinkhorn_iterations: int = bounded(50, above=0)


@dataclass
class PairSettings(Settings):
    """These are the keys of `spacy_eae.OT.v1`, but for `tok2vec`."""

    pruning: PruningSettings
    width: int = bounded(150, above=0)
    projection_width: int | None = bounded(None, above=0)
    distance_width: int = bounded(50, above=0)
    max_distance: int = bounded(64, above=0)
    signed_distances: bool = True
    gcn_layers: int = bounded(2, at_least=0)
    shortcut: bool = True
    layer_norm: bool = True
    regulariser_weight: float = bounded(0.1, at_least=0)
    precision: Literal["auto", "bfloat16", "float32"] = "auto"
