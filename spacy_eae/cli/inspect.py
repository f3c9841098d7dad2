"""The `inspect` command."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..corpora.atomic import check_output, write_text
from ..corpora.conversion_report import report_changes
from ..errors import EAEError
from ..process import gc_frozen
from .common import (
    AsJson,
    CorpusFormat,
    EmptyIsNoEvents,
    EmptyIsUnannotated,
    Lang,
    fail_if_skipped,
    interpret_empty_flags,
    print_fault,
    require_documents,
)


def inspect(
    corpus: Annotated[Path, typer.Argument(help="A corpus in any format that convert reads.")],
    dev: Annotated[Path | None, typer.Option(help="Its dev set, to compare with it.")] = None,
    config: Annotated[
        Path | None, typer.Option(help="A training config, whose windows the ceiling takes in.")
    ] = None,
    write_ontology: Annotated[
        Path | None, typer.Option(help="Write the ontology of CORPUS to this new .yml file.")
    ] = None,
    format: CorpusFormat = None,
    lang: Lang = "en",
    empty_is_unannotated: EmptyIsUnannotated = False,
    empty_is_no_events: EmptyIsNoEvents = False,
    as_json: AsJson = False,
) -> None:
    """Show what a corpus holds, and what a model cannot learn from it."""
    with gc_frozen():
        from ..corpora.formats import choose_format
        from ..corpora.reading import read_corpus
        from ..events.ontology import format_ontology
        from ..inspection.contents import inspect_corpora
        from ..inspection.reach import find_reach
        from ..loading.pipeline import make_blank
        from .findings import print_findings

    if write_ontology is not None:
        check_output(write_ontology, _keep_edits)
    nlp, faults = make_blank(lang), []
    formats = {path: choose_format(path, format) for path in (corpus, dev) if path is not None}
    unannotated = interpret_empty_flags(empty_is_unannotated, empty_is_no_events, formats.values())

    def docs(path: Path) -> list:
        # The ceiling counts what would be a warning for each span.
        with report_changes(print_fault) as report:
            found = list(read_corpus(path, formats[path], nlp, unannotated))
        require_documents(len(found), path, report.faults)
        faults.extend(report.faults)
        return found

    train = docs(corpus)
    reach = find_reach(train, config)
    found = inspect_corpora(train, None if dev is None else docs(dev), reach)
    if as_json:
        print(json.dumps(found, indent=2))
    else:
        print_findings(found, config is not None)
    if write_ontology is not None:
        write_text(write_ontology, format_ontology(reach.ontology), _keep_edits)
        print(f"{write_ontology}: {len(reach.ontology)} event types", file=sys.stderr)
    fail_if_skipped(len(faults))


def _keep_edits(path: Path) -> None:
    raise EAEError(f"{path} exists, and may hold your edits. Name a new file.")
