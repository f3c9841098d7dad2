"""A batch of records through a pipeline. What goes in and comes out can cross processes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin

from ..corpora.records import from_record, to_record
from ..corpora.sources import Item
from ..corpora.table_rows import Row, list_rows
from ..errors import EAEError, PipelineError, describe_internal_error, locate_errors
from ..events.inputs import run_with_fixed_triggers
from ..events.ontology import GivenType
from ..events.stored import get_stored_events
from ..loading.pipeline import (
    find_extractors,
    find_trigger_writers,
    load_pipeline,
    override_setting,
    set_ontology,
    use_gpu,
)
from ..process import gc_frozen


@dataclass(frozen=True)
class Job:
    """A job names a pipeline, and the flags of `extract` that change what it gives."""

    pipeline: str
    encoder: Path | None = None
    threshold: float | None = None
    trigger_threshold: float | None = None
    explain: bool = False
    gpu_id: int = -1
    keep_docs: bool = False
    keep_rows: bool = False
    float32: bool = False
    # Read once, since a worker on another machine lacks the file.
    ontology: Mapping[str, GivenType] | None = None


class Outcome(NamedTuple):
    """An outcome is a record with its events, and its DocBin or rows if the job keeps them.

    error: Why there is no record.
    """

    record: Any = None
    doc_bin: bytes = b""
    error: str | None = None
    rows: Sequence[Row] = ()


class Worker:
    """A worker loads a job's pipeline once, and runs batches through it."""

    def __init__(self, job: Job) -> None:
        use_gpu(job.gpu_id)
        self.keep_docs, self.keep_rows = job.keep_docs, job.keep_rows
        with gc_frozen():
            self.nlp = nlp = load_pipeline(job.pipeline, job.encoder, float32=job.float32)
        if not find_extractors(nlp):
            raise EAEError(f"The pipeline '{job.pipeline}' has no component that writes events.")
        set_ontology(nlp, job.ontology)
        override_setting(nlp, find_extractors(nlp), "threshold", job.threshold, "--threshold")
        override_setting(nlp, find_extractors(nlp), "explain", job.explain or None, "--explain")
        finders = find_trigger_writers(nlp)
        override_setting(nlp, finders, "threshold", job.trigger_threshold, "--trigger-threshold")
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
            raise PipelineError(describe_internal_error(error, during)) from None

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
        with locate_errors(item.place):
            return from_record(self.nlp, item.record)

    def _annotated(self, docs: dict[int, Doc]) -> dict[int, Doc]:
        raw = [i for i, doc in docs.items() if get_stored_events(doc) is None]
        given = [i for i, doc in docs.items() if get_stored_events(doc) is not None]
        done = list(self.nlp.pipe([docs[i] for i in raw]))
        done += run_with_fixed_triggers(self.nlp, self.for_given_triggers, [docs[i] for i in given])
        return dict(zip(raw + given, done, strict=True))

    def _outcome(self, doc: Doc) -> Outcome:
        if get_stored_events(doc) is None:
            raise EAEError(
                "it has no 'events' to give the triggers, and the pipeline finds none. Put an "
                "event_trigger_detector or a span_ruler before its extractor."
            )
        doc_bin = DocBin(docs=[doc]).to_bytes() if self.keep_docs else b""
        return Outcome(to_record(doc), doc_bin, rows=list_rows(doc) if self.keep_rows else ())
