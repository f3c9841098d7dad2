"""The factory of `ot_pruned_eae`, with its settings and their defaults."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ...errors import EAEError
from ..factories import ARGUMENT_SCORE_WEIGHTS, ARGUMENT_SCORER, declare_factory
from ..settings import Settings, bounded

DECODINGS = ("standard", "constrained")


@dataclass(eq=False)
class OtSettings(Settings):
    """These settings can be changed on a trained pipeline.

    decoding: "constrained" keeps to the event type's roles and counts; "standard" does not.
    threshold: The lowest score of an argument that is kept.
    extra_role_threshold: The lowest score of a span's second or later role.
    context: How many tokens a window shows on each side of its trigger.
    sentences: The most sentences in a window, an odd number; None for no such limit.
    margin: How many tokens a pair reads beyond its spans and their path; None for all the window.
    negatives: About how many candidates without a role a step takes for each event; None for all.
    explain: Whether each argument gets its `explanation`.
    """

    decoding: str = "constrained"
    threshold: float = bounded(0.3, at_least=0, at_most=1)
    extra_role_threshold: float = bounded(0.3, at_least=0, at_most=1)
    context: int = bounded(64, above=0)
    sentences: int | None = bounded(None, above=0)
    margin: int | None = bounded(16, at_least=0)
    negatives: int | None = bounded(8, above=0)
    explain: bool = False

    def check_settings(self) -> None:
        super().check_settings()
        if self.decoding not in DECODINGS:
            raise EAEError(f"decoding is {self.decoding!r}. Choose from {', '.join(DECODINGS)}.")
        if self.sentences is not None and self.sentences % 2 == 0:
            raise EAEError(
                f"sentences is {self.sentences}. A window has the trigger's sentence and as many "
                "on each side: choose 1, 3, 5 and so on, or null for no limit."
            )


@declare_factory(
    "ot_pruned_eae",
    requires=["doc.spans", "token.dep"],
    assigns=["doc._.events"],
    default_config={
        "suggester": {"@misc": "spacy_eae.mention_suggester.v1"},
        "model": {
            "@architectures": "spacy_eae.OT.v1",
            "pruning": {"@misc": "spacy_eae.Pruning.v1"},
            "tok2vec": {
                "@architectures": "spacy.HashEmbedCNN.v2",
                "pretrained_vectors": None,
                "width": 96,
                "depth": 2,
                "embed_size": 2000,
                "window_size": 1,
                "maxout_pieces": 3,
                "subword_features": True,
            },
        },
        "scorer": ARGUMENT_SCORER,
    },
    default_score_weights=ARGUMENT_SCORE_WEIGHTS
    | {"rams_f": None, "candidate_recall": 0.0, "kept_share": 0.0},
)
def make_ot_pruned_eae(
    nlp: Language,
    name: str,
    model: Model,
    suggester: Callable,
    scorer: Callable | None,
    settings: OtSettings,
) -> Any:
    """Make the component. Its module is imported only now, as it is slow to import."""
    from .component import OtPrunedExtractor

    return OtPrunedExtractor(nlp.vocab, model, name, settings, scorer, suggester)
