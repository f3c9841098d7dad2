"""What the commands share: options, and errors without a traceback."""

import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from ..errors import EAEError, describe_internal_error, show_plain_warnings
from ..loading import READY_MADE, SIZES

CorpusFormat = Annotated[
    str | None,
    typer.Option(
        help="The corpus's format, by default told by its fields: jsonl, rams, tabeae, wikievents, "
        "oneie, dygie, dygie-predicted, maven, brat, label-studio."
    ),
]
Lang = Annotated[str, typer.Option(help="The language that tokenizes untokenized text.")]
EmptyIsUnannotated = Annotated[
    bool,
    typer.Option("--empty-is-unannotated", help="An empty .ann file means not yet labelled."),
]
EmptyIsNoEvents = Annotated[
    bool,
    typer.Option("--empty-is-no-events", help="An empty .ann file means a text with no events."),
]
Force = Annotated[bool, typer.Option("--force", help="Replace OUT if it exists.")]
GpuId = Annotated[int, typer.Option(min=-1, help="The GPU to use, or -1 for the CPU.")]
Float32 = Annotated[
    bool, typer.Option("--float32", help="Predict in float32: slower, and with no rounding.")
]
Encoder = Annotated[
    Path | None,
    typer.Option(help="A folder with the ready-made pipeline's base encoder, in place of the hub."),
]
Size = Annotated[
    Literal["base", "small"] | None,
    typer.Option(
        case_sensitive=False,
        help="The ready-made pipeline's size. small is faster, and downloads nothing.",
    ),
]
OntologyFile = Annotated[
    Path | None, typer.Option(help="A YAML file of event types, in place of the pipeline's own.")
]
MetaKeys = Annotated[
    list[str] | None,
    typer.Option(
        "--meta", metavar="KEY", help="A key of meta to write; repeat it for more. No other is."
    ),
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


def name_sized_pipeline(pipeline: str, size: str | None) -> str:
    """Name the pipeline that a command's pipeline and its --size choose together."""
    if size is not None and pipeline not in (READY_MADE, SIZES[size]):
        raise EAEError(f"--size {size} chooses a ready-made pipeline, but '{pipeline}' is named.")
    return pipeline if size is None else SIZES[size]


def interpret_empty_flags(
    unannotated: bool, no_events: bool, formats: Collection[str]
) -> bool | None:
    """Tell from the two flags whether an empty `.ann` is unannotated; None if neither is given."""
    if unannotated and no_events:
        raise EAEError("--empty-is-unannotated and --empty-is-no-events contradict each other.")
    if not (unannotated or no_events):
        return None
    if "brat" not in formats:
        flag = "--empty-is-unannotated" if unannotated else "--empty-is-no-events"
        raise EAEError(f"{flag} has no effect here: it is about brat's .ann files.")
    return unannotated


def print_fault(message: str) -> None:
    """Name a document that is left out."""
    print(f"Skipped: {message}", file=sys.stderr)


def require_documents(count: int, source: Path, faults: list[str]) -> None:
    """Refuse a corpus of which nothing was read."""
    if not count:
        cause = f"no document could be read. The first: {faults[0]}" if faults else ""
        raise EAEError(f"{source}: {cause or 'it holds no documents'}")


def fail_if_skipped(count: int) -> None:
    """End a command that has done all else with the exit status 1."""
    if count:
        raise EAEError(f"documents skipped, for the causes above: {count}")


def run_app(app: Callable[..., Any], **options: Any) -> None:
    """Run a typer app, and end with a message, not a traceback, where input is at fault."""
    show_plain_warnings()
    try:
        app(**options)
    except (EAEError, OSError) as error:
        sys.exit(f"Error: {error}")
    except Exception as error:
        sys.exit(f"Error: {describe_internal_error(error)}")


def run_script(function: Callable[..., None]) -> None:
    """Run a function as a command of its own, as `run_app` does."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(function)
    run_app(app)
