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
    "distinct_events": False,
    "model": {
        "@architectures": "spacy_eae.HMP.v1",
        "encoder": "deepset/tinyroberta-squad2",
        "prototypes": {"@misc": "spacy_eae.Prototypes.v1"},
    },
    "scorer": {"@scorers": "spacy_eae.argument_scorer.v1"},
}

OT_DEFAULTS = {
    "decoding": "constrained",
    "threshold": 0.3,
    "extra_role_threshold": 0.3,
    "context": 64,
    "sentences": None,
    "margin": 16,
    "negatives": 8,
    "explain": False,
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
    "scorer": {"@scorers": "spacy_eae.argument_scorer.v1"},
}

TRIGGER_DEFAULTS = {
    "threshold": 0.4,
    "suggester": {"@misc": "spacy.ngram_suggester.v1", "sizes": [1, 2, 3]},
    "model": {
        "@architectures": "spacy.SpanCategorizer.v1",
        "tok2vec": {
            "@architectures": "spacy_eae.AdaptedTok2Vec.v1",
            "encoder": "deepset/tinyroberta-squad2",
        },
        "reducer": {"@layers": "spacy.mean_max_reducer.v1", "hidden_size": 128},
        # A low temperature lets a rare type's logit rise in few steps.
        "scorer": {"@layers": "Softmax.v2", "temperature": 0.4},
    },
    "scorer": {"@scorers": "spacy_eae.trigger_scorer.v1"},
}

TRIGGER_SCORE_WEIGHTS = {
    "trigger_c_f": 1.0,
    "trigger_c_p": 0.0,
    "trigger_c_r": 0.0,
    "trigger_i_f": 0.0,
    "trigger_c_per_type": None,
}
SCORE_WEIGHTS = {
    "arg_c_f": 1.0,
    "arg_c_p": 0.0,
    "arg_c_r": 0.0,
    "arg_i_f": 0.0,
    "arg_c_per_role": None,
    "arg_c_per_type": None,
    "arg_c_per_distance": None,
}
# A weight of zero gives a column in the training log; None only keeps the score in meta.json.
OT_SCORE_WEIGHTS = SCORE_WEIGHTS | {"rams_f": None, "candidate_recall": 0.0, "kept_share": 0.0}


@Language.factory(
    "hmp_argument_extractor",
    requires=["doc.spans"],
    assigns=["doc._.events"],
    default_config=HMP_DEFAULTS,
    default_score_weights=SCORE_WEIGHTS,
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
    distinct_events: bool = False,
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
        distinct_events=distinct_events,
        scorer=scorer,
    )


@Language.factory(
    "ot_pruned_eae",
    requires=["doc.spans", "token.dep"],
    assigns=["doc._.events"],
    default_config=OT_DEFAULTS,
    default_score_weights=OT_SCORE_WEIGHTS,
)
def make_ot_pruned_eae(
    nlp: Language,
    name: str,
    model: Model,
    suggester: Callable,
    decoding: str,
    threshold: float,
    extra_role_threshold: float,
    context: int,
    sentences: int | None,
    margin: int | None,
    negatives: int | None,
    explain: bool,
    scorer: Callable | None,
) -> Any:
    from .ot import OtPrunedExtractor

    return OtPrunedExtractor(
        nlp.vocab,
        model,
        name,
        suggester=suggester,
        decoding=decoding,
        threshold=threshold,
        extra_role_threshold=extra_role_threshold,
        context=context,
        sentences=sentences,
        margin=margin,
        negatives=negatives,
        explain=explain,
        scorer=scorer,
    )


@Language.factory(
    "event_trigger_detector",
    assigns=["doc.spans", "doc._.triggers"],
    default_config=TRIGGER_DEFAULTS,
    default_score_weights=TRIGGER_SCORE_WEIGHTS,
)
def make_event_trigger_detector(
    nlp: Language,
    name: str,
    model: Model,
    suggester: Callable,
    threshold: float,
    scorer: Callable | None,
) -> Any:
    from .triggers import TriggerDetector

    return TriggerDetector(
        nlp.vocab, model, name, suggester=suggester, threshold=threshold, scorer=scorer
    )
