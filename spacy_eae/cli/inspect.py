import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..adjustments import reporting
from ..corpora import read_corpus
from ..corpora.atomic import check_output, write_text
from ..corpora.formats import choose_format
from ..errors import EAEError
from ..inspection.ceiling import reach_of
from ..inspection.findings import findings
from ..ontology import ontology_text
from ..pipelines import blank
from .common import (
    AsJson,
    EmptyIsNoEvents,
    EmptyIsUnannotated,
    Format,
    Lang,
    empty_meaning,
    fail_if_skipped,
    print_fault,
    require_documents,
)
from .findings import print_findings


def inspect(
    corpus: Annotated[Path, typer.Argument(help="A corpus in any format that convert reads.")],
    dev: Annotated[Path | None, typer.Option(help="Its dev set, to compare with it.")] = None,
    config: Annotated[
        Path | None, typer.Option(help="A training config, whose windows the ceiling takes in.")
    ] = None,
    write_ontology: Annotated[
        Path | None, typer.Option(help="Write the ontology of CORPUS to this new .yml file.")
    ] = None,
    format: Format = None,
    lang: Lang = "en",
    empty_is_unannotated: EmptyIsUnannotated = False,
    empty_is_no_events: EmptyIsNoEvents = False,
    as_json: AsJson = False,
) -> None:
    """Show what a corpus holds, and what a model cannot learn from it."""
    if write_ontology is not None:
        check_output(write_ontology, _keep_edits)
    nlp, faults = blank(lang), []
    formats = {path: choose_format(path, format) for path in (corpus, dev) if path is not None}
    unannotated = empty_meaning(empty_is_unannotated, empty_is_no_events, formats.values())

    def docs(path: Path) -> list[Doc]:
        # The ceiling counts what would be a warning for each span.
        with reporting(print_fault) as report:
            found = list(read_corpus(path, formats[path], nlp, unannotated))
        require_documents(len(found), path, report.faults)
        faults.extend(report.faults)
        return found

    train = docs(corpus)
    reach = reach_of(train, config)
    found = findings(train, None if dev is None else docs(dev), reach)
    if as_json:
        print(json.dumps(found, indent=2))
    else:
        print_findings(found, config is not None)
    if write_ontology is not None:
        write_text(write_ontology, ontology_text(reach.ontology), _keep_edits)
        print(f"{write_ontology}: {len(reach.ontology)} event types", file=sys.stderr)
    fail_if_skipped(len(faults))


def _keep_edits(path: Path) -> None:
    raise EAEError(f"{path} exists, and may hold your edits. Name a new file.")
