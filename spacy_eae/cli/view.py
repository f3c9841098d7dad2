from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ..corpora import read
from ..corpora.evaluation import paired_docs
from ..corpora.files import whole_or_absent
from ..errors import EAEError
from ..pipelines import blank
from ..viz.page import page
from .common import Lang, refuse_overwriting


def view(
    source: Annotated[Path, typer.Argument(metavar="FILE", help="Events, as .jsonl or .spacy.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The .html file to write.")],
    gold: Annotated[
        Path | None, typer.Option(help="Gold events, to show hits, misses and false alarms.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most documents to show.")] = 100,
    lang: Lang = "en",
) -> None:
    """Write a page that shows each text with its events."""
    refuse_overwriting(output, source, *([gold] if gold else []))
    if output.suffix.lower() not in (".html", ".htm"):
        raise EAEError(f"{output}: the output's name must end in .html")
    nlp = blank(lang)
    pairs = paired_docs(gold, source, nlp) if gold else ((None, doc) for doc in read(source, nlp))
    shown = list(islice(pairs, limit + 1))
    with whole_or_absent(output) as partial:
        html = page(shown[:limit], source.name, more=len(shown) > limit)
        partial.write_text(html, encoding="utf-8", errors="backslashreplace")
    rest = "; raise --limit to see the rest" if len(shown) > limit else ""
    print(f"{output}: {len(shown[:limit])} documents{rest}")
