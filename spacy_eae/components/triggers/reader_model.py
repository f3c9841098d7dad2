"""The thinc model of the type reader: a fixed network, and a layer that learns."""

from typing import Any

from spacy.util import registry
from thinc.api import Linear, Model

from ...encoder.precision import choose_prediction_format
from ...encoder.shim import NetworkShim
from ...migrations import Format
from ..factories import register_architecture
from .factory import READER_MODEL
from .nn.type_reader import TypeReader, TypeReaderSettings

# Format 2 may hold rounded matrices as bytes.
READER_FORMAT = Format("The saved type reader", [dict])


@register_architecture("spacy_eae.ReaderEncoder.v1", choose_prediction_format)
def build_reader_encoder(settings: TypeReaderSettings) -> Model:
    """Build an empty layer that holds the network, which is only ever loaded."""
    shim = NetworkShim(TypeReader.build, settings, READER_FORMAT)
    return Model("reader_encoder", _refuse_call, shims=[shim])


@registry.architectures("spacy_eae.TypeReader.v1")
def build_type_reader(tok2vec: Model) -> Model:
    """Join the network with the corrections: what a token's state adds to each type's logit."""
    refs = {"tok2vec": tok2vec, "corrections": Linear()}
    return Model(READER_MODEL, _refuse_call, layers=list(refs.values()), refs=dict(refs))


def _refuse_call(model: Model, X: Any, is_train: bool) -> Any:
    raise TypeError(f"'{model.name}' needs the event types, so only its component runs it.")
