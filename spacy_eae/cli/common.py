"""What the commands share: options, and errors without a traceback."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from ..corpora.formats import FORMATS
from ..errors import EAEError, show_plain_warnings

Format = Annotated[
    str | None,
    typer.Option(help=f"The corpus's format, by default told by its fields: {', '.join(FORMATS)}."),
]
Lang = Annotated[str, typer.Option(help="The language that tokenizes untokenized text.")]
EmptyIsUnannotated = Annotated[
    bool,
    typer.Option("--empty-is-unannotated", help="An empty .ann file means not yet labelled."),
]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
Float32 = Annotated[
    bool, typer.Option("--float32", help="Predict in float32: slower, and with no rounding.")
]
Encoder = Annotated[
    Path | None,
    typer.Option(help="A folder with the ready-made pipeline's base encoder, in place of the hub."),
]
Pipeline = Annotated[
    str, typer.Argument(help="A pipeline's folder or package; spacy_eae is the ready-made one.")
]
Gold = Annotated[Path, typer.Argument(help="Gold events, as .jsonl or .spacy.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
ScoresFile = Annotated[Path | None, typer.Option(help="Also write the scores to this JSON file.")]
Parser = Annotated[
    str | None,
    typer.Option(help="The pipeline that parses for head match; en_core_web_sm if installed."),
]


def refuse_overwriting(output: Path | None, *inputs: Path) -> None:
    if output is None or not output.exists():
        return
    if any(path.exists() and output.samefile(path) for path in inputs):
        raise EAEError(f"{output} is also an input. Choose another name for the output.")


def run_app(app: Callable[..., Any], **options: Any) -> None:
    show_plain_warnings()
    try:
        app(**options)
    except (EAEError, OSError) as error:
        sys.exit(f"Error: {error}")


def run_script(function: Callable[..., None]) -> None:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(function)
    run_app(app)
