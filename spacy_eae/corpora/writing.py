"""Writing Docs as a corpus, in one of the formats that we write."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from spacy.tokens import Doc, DocBin

from ..errors import EAEError
from ..events.limits import MAX_DOCBIN_BYTES
from ..events.storage import EVENTS_KEY, RECORD_KEY, TRIGGERS_KEY
from ..events.stored import get_stored_events
from .atomic import atomic_write, check_ending, refuse_without_force
from .brat.documents import is_collection
from .brat.writer import write_brat
from .conversion_report import Change, count_change
from .docbin import is_too_large
from .files import encode_line
from .label_studio.writer import Roles, make_config, write_tasks
from .records import CANDIDATES_KEY, to_record
from .sharing import SharedMeta

ENDINGS = {"spacy": ".spacy", "jsonl": ".jsonl", "brat": ""}
_SPACY_ONLY = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB")


def choose_corpus_format(path: Path) -> str:
    """Name the format of a corpus file by its ending."""
    if path.suffix.lower() not in (".spacy", ".jsonl"):
        raise EAEError(
            f"{path}: the output's name must end in .spacy or .jsonl. For a folder, pass "
            "--to brat or --split; for .json, --to label-studio."
        )
    return path.suffix.lower()[1:]


def open_corpus_output(path: Path, format: str, force: bool) -> AbstractContextManager[Path]:
    """Give the path to write a corpus to, as `atomic_write` does."""
    return atomic_write(path, partial(guard_corpus, force=force), folder=format == "brat")


def guard_corpus(path: Path, force: bool) -> None:
    """Refuse to replace a corpus without `force`, and any folder that is more than a corpus."""
    if path.is_dir() and not (force and is_collection(path)):
        advice = "Pass --force to replace it, or name" if is_collection(path) else "Name"
        raise EAEError(f"{path} exists, and may hold corrections. {advice} a new or empty folder.")
    if not force:
        refuse_without_force(path)


def write_corpus(docs: Iterable[Doc], path: Path, format: str) -> None:
    """Write Docs to a path that `open_corpus_output` gave."""
    if format == "spacy":
        DocBin(docs=docs, store_user_data=True).to_disk(path)
        if is_too_large(path):
            raise EAEError(
                f"The corpus is past the limit of a .spacy file, {MAX_DOCBIN_BYTES:,} bytes "
                "unpacked. Write .jsonl, which training reads too."
            )
    elif format == "brat":
        write_brat(_records(docs), path)
    else:
        with path.open("wb") as file:
            file.writelines(map(encode_line, _records(docs)))


def write_label_studio(
    docs: Iterable[Doc], tasks: Path, config: Path, ontology: Roles, meta: SharedMeta
) -> None:
    """Write tasks, and a config that offers their types and roles beside those of an ontology."""
    roles = write_tasks(_records(docs), tasks, meta)
    meta.check_keys()
    joined = {name: roles.get(name, set()) | ontology.get(name, set()) for name in roles | ontology}
    if not joined:
        raise EAEError("No document has an event, so there is no type to offer. Give --ontology.")
    config.write_text(make_config(joined), encoding="utf-8")


def _records(docs: Iterable[Doc]) -> Iterator[dict]:
    for number, doc in enumerate(docs, 1):
        held = {RECORD_KEY, CANDIDATES_KEY}
        # Triggers are written only as part of events.
        if EVENTS_KEY in doc.spans:
            held |= {EVENTS_KEY, TRIGGERS_KEY}
        annotated = len(doc) > 0 and any(map(doc.has_annotation, _SPACY_ONLY))
        if annotated or doc.cats or doc.user_data or doc.spans.keys() - held:
            count_change(Change.DOC_ONLY, f"document {number}")
        yield to_record(doc)


def choose_target_format(output: Path, to: str | None, is_split: bool) -> str:
    """Name the format that `convert` writes, by its output's name and its flags."""
    if to == "label-studio":
        if is_split:
            raise EAEError("--split does not go with --to label-studio. Split what you export.")
        check_ending(output, ".json")
        return to
    if is_split or to == "brat":
        if output.suffix.lower() in (".spacy", ".jsonl"):
            raise EAEError(f"{output}: with --split or --to brat, OUT is a folder. Name one.")
        return to or "spacy"
    if to not in (None, choose_corpus_format(output)):
        raise EAEError(f"{output}: its ending contradicts --to {to}")
    return choose_corpus_format(output)


def count_docs(docs: Iterable[Doc], counts: Counter[str]) -> Iterator[Doc]:
    """Yield the Docs, and add their documents, events and arguments to `counts`."""
    for doc in docs:
        events = get_stored_events(doc) or []
        arguments = sum(len(event.arguments) for event in events)
        counts.update(documents=1, events=len(events), arguments=arguments)
        yield doc
