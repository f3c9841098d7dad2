"""Component factories. Every Language() imports this module, so it must stay light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

HMP_DEFAULTS = {
    "threshold": 0.5,
    "context": 96,
    "max_pieces": 256,
    "multi_event_training": True,
    "multi_event_inference": False,
    "model": {
        "@architectures": "spacy_eae.HMP.v1",
        "encoder": "deepset/tinyroberta-squad2",
        "prototypes": {"@misc": "spacy_eae.Prototypes.v1"},
    },
    "scorer": {"@scorers": "spacy_eae.argument_scorer.v1"},
}


@Language.factory(
    "hmp_argument_extractor",
    requires=["doc.spans"],
    assigns=["doc._.events"],
    default_config=HMP_DEFAULTS,
    default_score_weights={
        "arg_c_f": 1.0,
        "arg_c_p": 0.0,
        "arg_c_r": 0.0,
        "arg_i_f": 0.0,
        "arg_c_per_role": None,
        "arg_c_per_type": None,
        "arg_c_per_distance": None,
    },
)
def make_hmp_argument_extractor(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    context: int,
    max_pieces: int,
    multi_event_training: bool,
    multi_event_inference: bool,
    scorer: Callable | None,
) -> Any:
    from .hmp import HmpArgumentExtractor

    return HmpArgumentExtractor(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        context=context,
        max_pieces=max_pieces,
        multi_event_training=multi_event_training,
        multi_event_inference=multi_event_inference,
        scorer=scorer,
    )
