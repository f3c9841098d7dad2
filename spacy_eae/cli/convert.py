from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Literal

import typer
from spacy.tokens import Doc

from ..adjustments import reporting
from ..corpora import read_corpus
from ..corpora.docbin import is_docbin
from ..corpora.formats import choose_format
from ..corpora.split_folder import replaced_paths, split_output, split_paths
from ..corpora.splitting import parse_shares
from ..corpora.splitting import split as split_docs
from ..corpora.writing import corpus_output, output_format, write_corpus
from ..errors import EAEError
from ..events import stored_events
from ..pipelines import blank
from .common import (
    EmptyIsNoEvents,
    EmptyIsUnannotated,
    Force,
    Format,
    empty_meaning,
    fail_if_skipped,
    print_fault,
    require_documents,
)
from .outputs import refuse_overwriting


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A corpus file, or a brat folder.")],
    output: Annotated[
        Path, typer.Argument(metavar="OUT", help="A .spacy or .jsonl file, or a folder.")
    ],
    format: Format = None,
    lang: Annotated[
        str | None,
        typer.Option(help="The language that tokenizes untokenized text; en by default."),
    ] = None,
    to: Annotated[
        Literal["spacy", "jsonl", "brat"] | None,
        typer.Option(case_sensitive=False, help="OUT's format, where it is a folder."),
    ] = None,
    split: Annotated[
        str | None, typer.Option(help="Shares such as 80/10/10: put train, dev and test in OUT.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of --split; 0 by default.")] = None,
    empty_is_unannotated: EmptyIsUnannotated = False,
    empty_is_no_events: EmptyIsNoEvents = False,
    force: Force = False,
) -> None:
    """Convert a corpus to .spacy, our JSON Lines or brat, and count what that changes."""
    if seed is not None and split is None:
        raise EAEError("--seed has no effect without --split.")
    if lang is not None and is_docbin(source):
        raise EAEError(f"--lang has no effect here: {source} is tokenized already.")
    shares = {} if split is None else parse_shares(split)
    target = _target_format(output, to, bool(shares))
    paths = split_paths(output, shares, target) or [output]
    for path in replaced_paths(output, target) if shares else paths:
        # A folder is replaced with all that it holds.
        refuse_overwriting(path, source, *(source.resolve().parents if force else ()))
    nlp, format = blank(lang or "en"), choose_format(source, format)
    unannotated = empty_meaning(empty_is_unannotated, empty_is_no_events, [format])
    counts = {path: Counter(documents=0, events=0, arguments=0) for path in paths}
    with reporting(print_fault) as report, ExitStack() as stack:
        docs = read_corpus(source, format, nlp, unannotated)
        parts: Iterable[Iterable[Doc]] = [docs]
        if shares:
            temporary = stack.enter_context(split_output(output, paths, target, force))
            require_documents(len(everything := list(docs)), source, report.faults)
            parts = split_docs(everything, shares, seed or 0).values()
        else:
            temporary = [stack.enter_context(corpus_output(output, target, force))]
        for path, own, part in zip(paths, temporary, parts, strict=True):
            write_corpus(_counted(part, counts[path]), own, target)
        require_documents(counts[paths[0]]["documents"], source, report.faults)
    for path, totals in counts.items():
        print(f"{path}: " + ", ".join(f"{count} {name}" for name, count in totals.items()))
    if lines := list(report.lines()):
        print("\n".join(lines))
    elif not report.faults:
        print("Nothing was adjusted or left out.")
    fail_if_skipped(len(report.faults))


def _target_format(output: Path, to: str | None, is_split: bool) -> str:
    if is_split or to == "brat":
        if output.suffix.lower() in (".spacy", ".jsonl"):
            raise EAEError(f"{output}: with --split or --to brat, OUT is a folder. Name one.")
        return to or "spacy"
    if to not in (None, output_format(output)):
        raise EAEError(f"{output}: its ending contradicts --to {to}")
    return output_format(output)


def _counted(docs: Iterable[Doc], counts: Counter[str]) -> Iterator[Doc]:
    for doc in docs:
        events = stored_events(doc) or []
        arguments = sum(len(event.arguments) for event in events)
        counts.update(documents=1, events=len(events), arguments=arguments)
        yield doc
