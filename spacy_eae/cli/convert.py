"""The `convert` command."""

from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ..corpora.conversion_report import report_changes
from ..errors import EAEError
from ..process import gc_frozen
from .common import (
    CorpusFormat,
    EmptyIsNoEvents,
    EmptyIsUnannotated,
    Force,
    MetaKeys,
    fail_if_skipped,
    interpret_empty_flags,
    print_fault,
    require_documents,
)
from .outputs import refuse_overwriting


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A corpus file, or a brat folder.")],
    output: Annotated[
        Path, typer.Argument(metavar="OUT", help="A .spacy, .jsonl or .json file, or a folder.")
    ],
    format: CorpusFormat = None,
    lang: Annotated[
        str | None,
        typer.Option(help="The language that tokenizes untokenized text; en by default."),
    ] = None,
    to: Annotated[
        Literal["spacy", "jsonl", "brat", "label-studio"] | None,
        typer.Option(case_sensitive=False, help="OUT's format, where it is a folder or .json."),
    ] = None,
    ontology: Annotated[
        Path | None, typer.Option(help="A YAML file with more types and roles for Label Studio.")
    ] = None,
    meta: MetaKeys = None,
    split: Annotated[
        str | None, typer.Option(help="Shares such as 80/10/10: put train, dev and test in OUT.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of --split; 0 by default.")] = None,
    empty_is_unannotated: EmptyIsUnannotated = False,
    empty_is_no_events: EmptyIsNoEvents = False,
    force: Force = False,
) -> None:
    """Convert a corpus to .spacy, JSON Lines, brat or Label Studio, and count what that changes."""
    with gc_frozen():
        from ..corpora.docbin import is_docbin
        from ..corpora.formats import choose_format
        from ..corpora.reading import read_corpus
        from ..corpora.sharing import SharedMeta
        from ..corpora.split_folder import list_replaced_paths, make_split_paths, open_split_output
        from ..corpora.splitting import parse_shares, split_docs
        from ..corpora.writing import (
            choose_target_format,
            count_docs,
            open_corpus_output,
            write_corpus,
            write_label_studio,
        )
        from ..events.ontology import learn_ontology, read_types_to_find
        from ..loading.pipeline import make_blank
        from ..loading.ready_made import read_built_in_types

    if seed is not None and split is None:
        raise EAEError("--seed has no effect without --split.")
    if lang is not None and is_docbin(source):
        raise EAEError(f"--lang has no effect here: {source} is tokenized already.")
    shares = {} if split is None else parse_shares(split)
    target = choose_target_format(output, to, bool(shares))
    if (ontology or meta) and target != "label-studio":
        flag = "--ontology" if ontology else "--meta"
        raise EAEError(f"{flag} has no effect without --to label-studio.")
    types, shared = {}, SharedMeta(meta or ())
    if ontology is not None:
        types = learn_ontology([], read_types_to_find(ontology), read_built_in_types())
    config = output.with_suffix(".xml") if target == "label-studio" else None
    refuse_overwriting(config, source)
    paths = make_split_paths(output, shares, target) or [output]
    for path in list_replaced_paths(output, target) if shares else paths:
        # A folder is replaced with all that it holds.
        refuse_overwriting(path, source, *(source.resolve().parents if force else ()))
    nlp, format = make_blank(lang or "en"), choose_format(source, format)
    unannotated = interpret_empty_flags(empty_is_unannotated, empty_is_no_events, [format])
    counts = {path: Counter(documents=0, events=0, arguments=0) for path in paths}
    with report_changes(print_fault) as report, ExitStack() as stack:
        docs = read_corpus(source, format, nlp, unannotated)
        parts: Iterable[Iterable[Any]] = [docs]
        if shares:
            temporary = stack.enter_context(open_split_output(output, paths, target, force))
            require_documents(len(everything := list(docs)), source, report.faults)
            parts = split_docs(everything, shares, seed or 0).values()
        else:
            temporary = [stack.enter_context(open_corpus_output(output, target, force))]
        for path, staged, part in zip(paths, temporary, parts, strict=True):
            if config is None:
                write_corpus(count_docs(part, counts[path]), staged, target)
            else:
                beside = stack.enter_context(open_corpus_output(config, target, force))
                roles = {name: set(entry.roles) for name, entry in types.items()}
                write_label_studio(count_docs(part, counts[path]), staged, beside, roles, shared)
        require_documents(counts[paths[0]]["documents"], source, report.faults)
    for path, totals in counts.items():
        print(f"{path}: " + ", ".join(f"{count} {name}" for name, count in totals.items()))
    if config is not None:
        print(f"{config}: the labelling config")
    if lines := list(filter(None, [*report.lines(), shared.describe_held_back()])):
        print("\n".join(lines))
    elif not report.faults:
        print("Nothing was adjusted or left out.")
    fail_if_skipped(len(report.faults))
