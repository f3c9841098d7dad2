"""The detector of a config that names no encoder, which predicts before it is trained."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer

from ...encoder.shim import get_shim
from ...errors import EAEError
from ...events.ontology import GivenOntology
from ...events.stored import Mention
from ...loading.ready_made import fill_component
from .categorizer import SpanCategorizerDetector
from .factory import FACTORY_NAME, DetectorSettings
from .model import TOK2VEC_NAME
from .nn.token_encoder import TokenEncoderSettings
from .reader import TypeReaderDetector
from .reader_model import build_reader_encoder, build_type_reader

READER_KEY = "reader"


def names_no_model(model: Model) -> bool:
    """Tell whether a span categorizer's tok2vec is ours, with nothing set but its precision."""
    if (tok2vec := model.get_ref("tok2vec")).name != TOK2VEC_NAME:
        return False
    settings = get_shim(tok2vec.layers[0]).settings
    return settings == TokenEncoderSettings(precision=settings.precision)


class DefaultDetector(SpanCategorizerDetector):
    """Until `initialize`, this detector leaves its work to the small pipeline's type reader.

    It then is a span categorizer like any other. The two have different models, so one holds the
    other, and saves it under `READER_KEY`.
    """

    _reader: TypeReaderDetector | None = None

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels are the event types: none before it is first used or initialized."""
        return super().labels if self._reader is None else self._reader.labels

    def set_ontology(self, ontology: GivenOntology) -> None:
        """Replace the event types, as a type reader does."""
        if (reader := self._get_reader()) is None:
            self._require_training()
            raise EAEError(f"'{self.name}' knows only the event types that it was trained on.")
        reader.set_ontology(ontology)

    def add_label(self, label: str) -> int:
        """Add an event type before `initialize`. Return 0 if it is known, and else 1."""
        return super().add_label(label) if self._reader is None else self._reader.add_label(label)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Any = None,
        labels: list[str] | None = None,
        start_from: str | Path | None = None,
    ) -> None:
        """Drop the reader, and start a span categorizer on the data's event types."""
        self._reader = None
        super().initialize(get_examples, nlp=nlp, labels=labels, start_from=start_from)

    def predict(self, docs: Iterable[Doc]) -> list[list[Mention]]:
        """Find each Doc's triggers, the best first, without changing it. They may overlap."""
        self._limit_threads_after_fork()
        reader = self._get_reader()
        return super().predict(docs) if reader is None else reader.predict(docs)

    def finish_update(self, sgd: Optimizer) -> None:
        """Step the optimizer."""
        if self._reader is None:
            super().finish_update(sgd)
        else:
            self._reader.finish_update(sgd)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save it with its weights, even if it was never used."""
        super().to_disk(path, exclude=exclude)
        if (reader := self._get_reader()) is not None:
            reader.to_disk(Path(path, READER_KEY), exclude=[*exclude, "vocab"])

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_disk` wrote."""
        super().from_disk(path, exclude=exclude)
        self._reader = None
        # Saving a trained one over an untrained one leaves that folder behind.
        if not self.labels and (folder := Path(path, READER_KEY)).exists():
            self._reader = self._make_reader().from_disk(folder, exclude=[*exclude, "vocab"])
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Give it with its weights, even if it was never used."""
        parts = srsly.msgpack_loads(super().to_bytes(exclude=exclude))
        if (reader := self._get_reader()) is not None:
            parts[READER_KEY] = reader.to_bytes(exclude=[*exclude, "vocab"])
        return srsly.msgpack_dumps(parts)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_bytes` gave."""
        super().from_bytes(bytes_data, exclude=exclude)
        self._reader = None
        if saved := srsly.msgpack_loads(bytes_data).get(READER_KEY):
            self._reader = self._make_reader().from_bytes(saved, exclude=[*exclude, "vocab"])
        return self

    def _backpropagate(self, examples: list[Example], drop: float) -> float:
        if (reader := self._get_reader()) is None:
            return super()._backpropagate(examples, drop)
        return reader._backpropagate(examples, drop)

    def _get_reader(self) -> TypeReaderDetector | None:
        """Give the reader, loaded on first use. With labels of its own, the detector has none."""
        if self._reader is None and not self.labels and self.vocab.lang == "en":
            fill_component(reader := self._make_reader(), FACTORY_NAME)
            self._reader = reader
        if self._reader is not None:
            self._reader.threshold = self.threshold
        return self._reader

    def _make_reader(self) -> TypeReaderDetector:
        precision = get_shim(self.model.get_ref("tok2vec").layers[0]).settings.precision
        encoder = build_reader_encoder(precision=precision)
        settings = DetectorSettings(self.threshold)
        return TypeReaderDetector(self.vocab, build_type_reader(encoder), self.name, settings, None)
