"""A batch of records through a pipeline. What goes in and comes out can cross processes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..errors import EAEError, PipelineError, internal_error, located
from ..events import stored_events
from ..gpu import use_gpu
from ..inputs import answer
from ..pipelines import extractors, load_pipeline, trigger_finders
from ..records import from_record, to_record
from ..startup import loading_for_good
from .sources import Item


@dataclass(frozen=True)
class Job:
    pipeline: str
    encoder: Path | None = None
    threshold: float | None = None
    trigger_threshold: float | None = None
    explain: bool = False
    gpu_id: int = -1
    keep_docs: bool = False
    float32: bool = False


class Outcome(NamedTuple):
    """A record with its events, and a DocBin of its Doc if the job keeps those; or an error."""

    record: Any = None
    doc_bin: bytes = b""
    error: str | None = None


class Worker:
    def __init__(self, job: Job) -> None:
        use_gpu(job.gpu_id)
        self.keep_docs = job.keep_docs
        with loading_for_good():
            self.nlp = nlp = load_pipeline(job.pipeline, job.encoder, float32=job.float32)
        if not extractors(nlp):
            raise EAEError(f"The pipeline '{job.pipeline}' has no component that writes events.")
        _overrule(nlp, extractors(nlp), "threshold", job.threshold, "--threshold")
        _overrule(nlp, extractors(nlp), "explain", job.explain or None, "--explain")
        finders = trigger_finders(nlp)
        _overrule(nlp, finders, "threshold", job.trigger_threshold, "--trigger-threshold")
        self.for_given_triggers = [name for name in nlp.pipe_names if name not in finders]

    def __call__(self, items: Sequence[Item]) -> list[Outcome]:
        """Give an outcome for each item. Only bad input becomes one with an error."""
        try:
            # Or else the vocab would keep every word of an archive.
            with self.nlp.memory_zone():
                return self._outcomes(items)
        except EAEError:
            raise
        except Exception as error:
            # As text, since a traceback does not cross processes.
            during = f" in the batch that begins with {items[0].place}" if items else ""
            raise PipelineError(internal_error(error, during)) from None

    def _outcomes(self, items: Sequence[Item]) -> list[Outcome]:
        docs: dict[int, Doc] = {}
        outcomes: dict[int, Outcome] = {}
        for i, item in enumerate(items):
            try:
                docs[i] = self._doc(item)
            except EAEError as error:
                outcomes[i] = Outcome(error=str(error))
        try:
            outcomes |= {i: self._outcome(doc) for i, doc in self._annotated(docs).items()}
        except PipelineError:
            raise
        except EAEError as error:
            if len(items) == 1:
                return [Outcome(error=f"{items[0].place}: {error}")]
            # One at a time, so that the Doc at fault does not cost its batch.
            outcomes |= {i: self._outcomes([items[i]])[0] for i in docs}
        return [outcomes[i] for i in range(len(items))]

    def _doc(self, item: Item) -> Doc:
        if item.error is not None:
            raise EAEError(item.error)
        with located(item.place):
            return from_record(self.nlp, item.record)

    def _annotated(self, docs: dict[int, Doc]) -> dict[int, Doc]:
        raw = [i for i, doc in docs.items() if stored_events(doc) is None]
        given = [i for i, doc in docs.items() if stored_events(doc) is not None]
        done = list(self.nlp.pipe([docs[i] for i in raw]))
        done += answer(self.nlp, self.for_given_triggers, [docs[i] for i in given])
        return dict(zip(raw + given, done, strict=True))

    def _outcome(self, doc: Doc) -> Outcome:
        if stored_events(doc) is None:
            raise EAEError(
                "it has no 'events' to give the triggers, and the pipeline finds none. Put an "
                "event_trigger_detector or a span_ruler before its extractor."
            )
        return Outcome(to_record(doc), DocBin(docs=[doc]).to_bytes() if self.keep_docs else b"")


def _overrule(nlp: Language, names: Sequence[str], setting: str, value: object, flag: str) -> None:
    if value is None:
        return
    pipes = [nlp.get_pipe(name) for name in names if hasattr(nlp.get_pipe(name), setting)]
    if not pipes:
        raise EAEError(f"No component of this pipeline takes {flag}.")
    for pipe in pipes:
        setattr(pipe, setting, value)
