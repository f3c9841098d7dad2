"""What all our components do alike: settings, saving, and the frame of a training step."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, Self

import torch
from spacy.pipeline import TrainablePipe
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from thinc.types import Ragged

from ..errors import EAEError, FewWarnings, PipelineError, locate_errors, warn
from ..events.extensions import register_extensions
from ..loading.pipeline import load_pipeline, read_components
from ..migrations import Format, Values
from .settings import Settings

Suggester = Callable[..., Ragged]
# The attribute of a tok2vec layer whose vectors depend on where the triggers are.
READS_TRIGGERS = "reads_triggers"

CFG_FORMAT = Format(
    "The saved component",
    [
        # In format 1, the detector's also had two keys of spaCy's span categorizer.
        lambda old: {key: old[key] for key in ("labels", "ontology") if key in old},
        # Format 3 may have an ontology that was set after training, and keys that go with that.
        dict,
    ],
)


class Component(TrainablePipe):
    """A component is a trainable pipe whose settings are its attributes.

    cfg: What it learns besides weights. That is saved, and so holds no setting.
    """

    def __init__(
        self, vocab: Vocab, model: Model, name: str, settings: Settings, scorer: Any, **cfg: Any
    ) -> None:
        register_extensions()
        super().__init__(vocab, model, name, **CFG_FORMAT.stamp(cfg))
        self.__dict__.update(vars(settings))
        self.scorer = scorer
        self._process = os.getpid()
        self._warn_of_gold = FewWarnings()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch of examples: from the references' events, on the predicted tokens.

        drop: The dropout rate.
        sgd: The optimizer. Without one, the gradients wait for `finish_update`.
        losses: Gets the loss added under the component's name, and is returned.
        """
        losses, examples = {} if losses is None else losses, list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses[self.name] = losses.get(self.name, 0.0) + self._backpropagate(examples, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save it with its weights, even if those are ready-made and were never used."""
        self._fill_if_bare()
        super().to_disk(path, exclude=exclude)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Give it with its weights, as `to_disk` saves it."""
        self._fill_if_bare()
        return super().to_bytes(exclude=exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_disk` wrote, in this release or an earlier one."""
        with self._upgrade_cfg():
            return super().from_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Load what `to_bytes` gave, in this release or an earlier one."""
        with self._upgrade_cfg():
            return super().from_bytes(bytes_data, exclude=exclude)

    @contextmanager
    def _upgrade_cfg(self) -> Iterator[None]:
        try:
            yield
        finally:
            # Also after a failure, of which a newer format is then the cause to name.
            with locate_errors(self.name):
                self.cfg: Values = CFG_FORMAT.stamp(CFG_FORMAT.upgrade(self.cfg))

    def _fill_if_bare(self) -> None:
        """Load ready-made weights into the model, in a component that takes them on first use."""

    def _backpropagate(self, examples: list[Example], drop: float) -> float:
        """Add the examples' gradients to the model's, and return their loss."""
        raise NotImplementedError

    def _limit_threads_after_fork(self) -> None:
        if os.getpid() != self._process:
            # A worker of `n_process`: torch's thread pool hangs after a fork.
            torch.set_num_threads(1)

    def _refuse_as_untrained(self) -> NoReturn:
        language = (
            f" The ready-made weights read English only, and this pipeline's language is '{lang}'."
            if (lang := self.vocab.lang) != "en"
            else ""
        )
        raise PipelineError(
            f"'{self.name}' is untrained.{language} "
            "For English news, spacy_eae.load() gives a ready-made "
            "pipeline. For other events, train it with `spacy train` (or nlp.initialize and "
            "nlp.update), and load the result with spacy.load."
        )


def load_source(pipeline: str | Path, factory: str, setting: str = "start_from") -> Any:
    """Load the component that a setting names by its pipeline, and none of the others."""
    with locate_errors(setting):
        blocks = read_components(str(pipeline))
        others = [name for name in blocks if blocks[name].get("factory") != factory]
        for _, pipe in load_pipeline(str(pipeline), exclude=others).components:
            return pipe
        raise EAEError(f"the pipeline '{pipeline}' has no {factory}")


def reads_triggers(model: Model) -> bool:
    """Tell whether a model has a layer whose vectors depend on a Doc's triggers."""
    return any(READS_TRIGGERS in node.attrs for node in model.walk())


def check_same_texts(example: Example) -> bool:
    """Tell whether an Example's two Docs have one text, and warn if not."""
    same = example.predicted.text == example.reference.text
    if not same:
        warn(
            f"The two Docs of the Example {example.reference.text!r:.40} have different texts, "
            "so it is not learnt from. Make the predicted Doc from the reference's text."
        )
    return same
