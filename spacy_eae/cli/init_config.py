"""The `init-config` command."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..corpora.atomic import atomic_write, check_ending, refuse_without_force
from ..loading import READY_MADE
from ..process import gc_frozen
from .common import Force, name_sized_pipeline


def init_config(
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The .cfg file to write.")],
    component: Annotated[
        str,
        typer.Option(help="The factory's name, such as ot_pruned_eae or event_trigger_detector."),
    ] = "hmp_argument_extractor",
    lang: Annotated[str, typer.Option(help="The language's code in spaCy.")] = "en",
    encoder: Annotated[
        str | None, typer.Option(help="A hub name or a folder; by default one for the language.")
    ] = None,
    gpu: Annotated[bool, typer.Option("--gpu/--cpu", help="The hardware to size it for.")] = False,
    start_from: Annotated[
        str | None,
        typer.Option(help="A pipeline whose weights to start from; spacy_eae is the ready-made."),
    ] = None,
    size: Annotated[
        Literal["base", "small"] | None,
        typer.Option(case_sensitive=False, help="Start from the ready-made weights of this size."),
    ] = None,
    parser: Annotated[
        str | None,
        typer.Option(help="For ot_pruned_eae, the pipeline that parses, or none."),
    ] = None,
    force: Force = False,
) -> None:
    """Write a config for `spacy train`."""
    with gc_frozen():
        from ..training.config_writing import make_config_text

    if size is not None:
        start_from = name_sized_pipeline(start_from or READY_MADE, size)
    check_ending(output, ".cfg")
    with atomic_write(output, None if force else refuse_without_force) as temporary:
        text = make_config_text(component, lang, encoder, gpu, start_from, parser)
        temporary.write_text(text, encoding="utf-8")
    paths = "--paths.train train.spacy --paths.dev dev.spacy --output training"
    print(f"Next: python -m spacy train {shlex.quote(str(output))} {paths}{' --gpu-id 0' * gpu}")
