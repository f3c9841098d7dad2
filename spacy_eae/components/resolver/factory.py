"""The factory of `event_resolver`."""

from typing import Any

from spacy.language import Language
from thinc.api import Model

from ...errors import EAEError

FACTORY_NAME = "event_resolver"


# It adds to the events that an extractor made, so `assigns` leaves `doc._.events` to those.
@Language.factory(
    FACTORY_NAME,
    requires=["doc._.events"],
    assigns=["doc.spans"],
    default_config={"model": {"@architectures": "spacy_eae.Resolver.v1"}},
)
def make_event_resolver(nlp: Language, name: str, model: Model) -> Any:
    """Make the component. It is imported only now, as that is slow."""
    if nlp.lang != "en":
        raise EAEError(
            f"'{name}' reads English only, and this pipeline's language is '{nlp.lang}'."
        )
    from .component import EventResolver

    return EventResolver(nlp.vocab, model, name)
