"""What a config can set about HMP's network. docs/hmp.md explains each key."""

from dataclasses import dataclass

from ....encoder.precision import Precision
from ....errors import EAEError
from ...settings import Settings, bounded


@dataclass
class PrototypeSettings(Settings):
    """These are the keys of `spacy_eae.Prototypes.v1`, the paper's six ablations among them."""

    per_role: int = bounded(3, above=0)
    hypersphere: bool = True
    prior_weight: float = bounded(3.0, at_least=0)
    label_encoder: str | None = None
    steps: int = bounded(1000, at_least=0)
    assignment_weight: float = bounded(1.0, at_least=0)
    compactness_weight: float = bounded(0.1, at_least=0)
    ema_rate: float = bounded(0.9, at_least=0, at_most=1)
    queue_size: int = bounded(64, at_least=0)
    sinkhorn_epsilon: float = bounded(0.01, above=0)
    sinkhorn_iterations: int = bounded(50, above=0)
    temperature: float = bounded(1.0, above=0)
    gold_spans: bool = False
    follow_all: bool = False


@dataclass
class HmpNetworkSettings(Settings):
    """These are the keys of `spacy_eae.HMP.v1`."""

    prototypes: PrototypeSettings
    encoder: str | None = None
    decoder_layers: int | None = None
    adapter_rank: int = bounded(16, at_least=0)
    copy_cross_attention: bool = True
    cross_attention_rate: float = 1.0
    selector_scale: float = 0.05
    role_contrast: float = 4.0
    precision: Precision = "auto"

    def count_decoder_layers(self, depth: int) -> int:
        """Give the number of upper layers that decode the table: by default a third."""
        count = max(1, depth // 3) if self.decoder_layers is None else self.decoder_layers
        if not 0 < count < depth:
            raise EAEError(
                f"decoder_layers is {count}, but the encoder has {depth} layers. "
                f"Choose from 1 to {depth - 1}."
            )
        return count
