from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ..corpora import read
from ..corpora.pairing import paired_docs
from ..pipelines import blank
from ..viz.page import page
from .common import Lang, require_documents
from .outputs import page_output, refuse_overwriting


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
    with page_output(output) as temporary:
        nlp = blank(lang)
        docs = ((None, doc) for doc in read(source, nlp))
        shown = list(islice(paired_docs(gold, source, nlp) if gold else docs, limit + 1))
        require_documents(len(shown), source, [])
        html = page(shown[:limit], source.name, more=len(shown) > limit)
        temporary.write_text(html, encoding="utf-8", errors="backslashreplace")
    rest = "; raise --limit to see the rest" if len(shown) > limit else ""
    print(f"{output}: {len(shown[:limit])} documents{rest}")
