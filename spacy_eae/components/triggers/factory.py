"""The factory of `event_trigger_detector`, with its settings and their defaults."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from thinc.api import Model

from ..factories import declare_factory
from ..settings import Settings, bounded

FACTORY_NAME = "event_trigger_detector"
READER_MODEL = "type_reader"


@dataclass(eq=False)
class DetectorSettings(Settings):
    """This setting can be changed on a trained pipeline.

    threshold: The lowest probability of a span's best type at which the span is a trigger.
    """

    threshold: float = bounded(0.4, above=0, at_most=1)


@declare_factory(
    FACTORY_NAME,
    assigns=["doc.spans", "doc._.triggers"],
    takes_start_from=True,
    default_config={
        "suggester": {"@misc": "spacy.ngram_suggester.v1", "sizes": [1, 2, 3]},
        "model": {
            "@architectures": "spacy.SpanCategorizer.v1",
            "tok2vec": {"@architectures": "spacy_eae.AdaptedTok2Vec.v1"},
            "reducer": {"@layers": "spacy.mean_max_reducer.v1", "hidden_size": 192},
            # A low temperature lets a rare type's logit rise in few steps.
            "scorer": {"@layers": "Softmax.v2", "temperature": 0.4},
        },
        "scorer": {"@scorers": "spacy_eae.trigger_scorer.v1"},
    },
    default_score_weights={"trigger_c_f": 1.0, "trigger_c_per_type": None}
    | dict.fromkeys(["trigger_c_p", "trigger_c_r", "trigger_i_f"], 0.0),
)
def make_event_trigger_detector(
    nlp: Language,
    name: str,
    model: Model,
    suggester: Callable,
    scorer: Callable | None,
    settings: DetectorSettings,
) -> Any:
    """Make the component that suits the model. It is imported only now, as that is slow."""
    if model.name == READER_MODEL:
        from .reader import TypeReaderDetector

        return TypeReaderDetector(nlp.vocab, model, name, settings, scorer)
    from .categorizer import SpanCategorizerDetector
    from .default import DefaultDetector, names_no_model

    kind = DefaultDetector if names_no_model(model) else SpanCategorizerDetector
    return kind(nlp.vocab, model, name, settings, scorer, suggester)
