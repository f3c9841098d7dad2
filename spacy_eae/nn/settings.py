"""What a config can set about the networks. The components' docs explain each field."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PrototypeSettings:
    per_role: int
    hypersphere: bool
    prior_weight: float
    label_encoder: str | None
    steps: int
    assignment_weight: float
    compactness_weight: float
    ema_rate: float
    queue_size: int
    sinkhorn_epsilon: float
    sinkhorn_iterations: int
    temperature: float = 1.0
    gold_spans: bool = False
    follow_all: bool = False


@dataclass(frozen=True)
class NetworkSettings:
    encoder: str
    decoder_layers: int | None
    adapter_rank: int
    copy_cross_attention: bool
    cross_attention_rate: float
    selector_scale: float
    role_contrast: float
    precision: str
    prototypes: PrototypeSettings


@dataclass(frozen=True)
class WordSettings:
    encoder: str
    layers: int | None
    adapter_rank: int
    width: int
    max_pieces: int
    precision: str


@dataclass(frozen=True)
class PruningSettings:
    prune: bool
    transport: bool
    syntax: bool
    semantics: bool
    path_anchors: bool
    sinkhorn_epsilon: float
    sinkhorn_iterations: int


@dataclass(frozen=True)
class PairSettings:
    width: int
    projection_width: int | None
    distance_width: int
    max_distance: int
    signed_distances: bool
    gcn_layers: int
    shortcut: bool
    layer_norm: bool
    regulariser_weight: float
    precision: str
    pruning: PruningSettings
