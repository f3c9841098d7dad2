"""The factory of `hmp_argument_extractor`, with its settings and their defaults."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ...errors import EAEError
from ..factories import ARGUMENT_SCORE_WEIGHTS, ARGUMENT_SCORER, declare_factory
from ..settings import Settings, bounded

FACTORY_NAME = "hmp_argument_extractor"


@dataclass(eq=False)
class HmpSettings(Settings):
    """These settings can be changed on a trained pipeline.

    threshold: The lowest score of an argument that is kept.
    context: How many pieces a window shows on each side of its triggers.
    max_pieces: The longest window.
    multi_event_training, multi_event_inference: Whether nearby events share a window.
    distinct_events: Whether an event that would repeat another takes a runner-up span.
    proposals: How many spans each slot proposes to a later `ot_pruned_eae`.
    """

    threshold: float = bounded(0.3, at_least=0, at_most=1)
    context: int = bounded(32, above=0)
    max_pieces: int = 256
    multi_event_training: bool = False
    multi_event_inference: bool = False
    distinct_events: bool = True
    proposals: int = bounded(0, at_least=0, at_most=100)

    def check_settings(self) -> None:
        super().check_settings()
        if 2 * self.context >= self.max_pieces - 4:
            raise EAEError(
                f"context = {self.context} does not fit max_pieces = {self.max_pieces}: a window "
                "holds the context on both sides, a trigger and four special pieces."
            )


@declare_factory(
    FACTORY_NAME,
    requires=["doc.spans"],
    assigns=["doc._.events"],
    takes_start_from=True,
    default_config={
        "model": {
            "@architectures": "spacy_eae.HMP.v1",
            "prototypes": {"@misc": "spacy_eae.Prototypes.v1"},
        },
        "scorer": ARGUMENT_SCORER,
    },
    default_score_weights=ARGUMENT_SCORE_WEIGHTS,
)
def make_hmp_argument_extractor(
    nlp: Language, name: str, model: Model, scorer: Callable | None, settings: HmpSettings
) -> Any:
    """Make the component. Its module is imported only now, as it is slow to import."""
    from .component import HmpArgumentExtractor

    return HmpArgumentExtractor(nlp.vocab, model, name, settings, scorer)
