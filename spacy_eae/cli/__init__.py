"""The `spacy-eae` command.

spaCy imports torch. So each command imports what it uses only as it runs, and `--help` is instant.
"""

import typer

from .common import run_app
from .convert import convert
from .evaluate import evaluate
from .extract import ExtractCommand, extract
from .init_config import init_config
from .inspect import inspect
from .plot import plot
from .score import score
from .view import view

app = typer.Typer(
    help="Document-level event argument extraction for spaCy.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command(cls=ExtractCommand)(extract)
for command in (view, convert, inspect, init_config, evaluate, score, plot):
    app.command()(command)


def main() -> None:
    """Run the command that the program's arguments name."""
    run_app(app, prog_name="spacy-eae")
