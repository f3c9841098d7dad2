import json
from pathlib import Path
from typing import Annotated

import typer

from spacy_eae.cli.common import run_script
from spacy_eae.corpora.atomic import check_ending, write_text
from spacy_eae.errors import EAEError
from spacy_eae.loading import READY_MADE

from . import (
    archive,
    hmp_inference,
    hmp_training,
    long_documents,
    ot_inference,
    page,
    peer,
    reading,
    sizes,
    startup,
    tables,
)
from .inputs import Inputs
from .measuring import Figures, machine

PARTS = {
    "sizes": sizes.measure,
    "hmp": hmp_inference.measure,
    "training": hmp_training.measure,
    "peer": peer.measure,
    "ot": ot_inference.measure,
    "long": long_documents.measure,
    "articles": archive.measure_rate,
    "memory": archive.measure_memory,
    "tables": tables.measure,
    "page": page.measure,
    "reading": reading.measure,
    "startup": startup.measure,
}


def main(
    parts: Annotated[
        list[str] | None, typer.Argument(help=f"By default all: {', '.join(PARTS)}.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(help="Holds `wikievents` and `rams`; else they are downloaded.")
    ] = None,
    hmp_pipeline: Annotated[str, typer.Option(help="One for WikiEvents' types.")] = READY_MADE,
    ot_pipeline: Annotated[
        str | None, typer.Option(help="One for RAMS's given spans; else one is trained briefly.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Documents of each split, for a quick look.")
    ] = None,
    output: Annotated[Path, typer.Option(help="Also write here.")] = Path("metrics/benchmark.json"),
) -> None:
    """Print speed, with accuracy beside it, against the same weights run the papers' way."""
    if unknown := [part for part in parts or () if part not in PARTS]:
        raise EAEError(f"There is no part '{unknown[0]}'. Choose from {', '.join(PARTS)}.")
    check_ending(output, ".json")
    inputs = Inputs(hmp_pipeline, ot_pipeline, data, limit)
    results = {"machine": _shown("machine", machine())}
    for part in parts or PARTS:
        results[part] = _shown(part, PARTS[part](inputs))
        write_text(output, json.dumps(results, indent=2) + "\n")


def _shown(title: str, figures: Figures) -> Figures:
    print(f"\n{title}")
    for name, value in figures.items():
        print(f"  {name:<76}{value:{'>10.2f' if isinstance(value, float) else '>10'}}", flush=True)
    return figures


if __name__ == "__main__":
    run_script(main)
