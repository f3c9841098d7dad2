import json
import sys
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..adjustments import reporting
from ..corpora import read_corpus
from ..corpora.files import whole_or_absent
from ..corpora.formats import choose_format
from ..errors import EAEError
from ..inspection.ceiling import reach_of
from ..inspection.findings import findings
from ..ontology import ontology_text
from ..pipelines import blank
from .common import AsJson, EmptyIsUnannotated, Format, Lang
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
    as_json: AsJson = False,
) -> None:
    """Show what a corpus holds, and what a model cannot learn from it."""
    if write_ontology is not None and write_ontology.exists():
        raise EAEError(f"{write_ontology} exists, and may hold your edits. Name a new file.")
    nlp = blank(lang)

    def docs(path: Path) -> list[Doc]:
        # The ceiling counts what would be a warning for each span.
        with reporting():
            return list(read_corpus(path, choose_format(path, format), nlp, empty_is_unannotated))

    train = docs(corpus)
    reach = reach_of(train, config)
    found = findings(train, None if dev is None else docs(dev), reach)
    if as_json:
        print(json.dumps(found, indent=2))
    else:
        print_findings(found, config is not None)
    if write_ontology is not None:
        with whole_or_absent(write_ontology) as partial:
            partial.write_text(ontology_text(reach.ontology), encoding="utf-8")
        print(f"{write_ontology}: {len(reach.ontology)} event types", file=sys.stderr)
