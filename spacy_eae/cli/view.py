"""The `view` command."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from ..process import gc_frozen
from .common import Lang, MetaKeys, require_documents
from .outputs import open_page_output, refuse_overwriting


def view(
    source: Annotated[Path, typer.Argument(metavar="FILE", help="Events, as .jsonl or .spacy.")],
    output: Annotated[Path, typer.Argument(metavar="OUT", help="The .html file to write.")],
    gold: Annotated[
        Path | None, typer.Option(help="Gold events, to show each error by its kind.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most documents to show.")] = 1000,
    meta: MetaKeys = None,
    lang: Lang = "en",
) -> None:
    """Write a page that shows each text with its events."""
    with gc_frozen():
        from ..corpora.pairing import pair_docs
        from ..corpora.reading import read
        from ..corpora.sharing import SharedMeta
        from ..loading.pipeline import make_blank
        from ..viz.rendering import make_page

    refuse_overwriting(output, source, *([gold] if gold else []))
    shared = SharedMeta(meta or ())
    with open_page_output(output) as temporary:
        nlp = make_blank(lang)
        docs = ((None, doc) for doc in read(source, nlp))
        shown = list(islice(pair_docs(gold, source, nlp) if gold else docs, limit + 1))
        require_documents(len(shown), source, [])
        html = make_page(shown[:limit], source.name, shared, more=len(shown) > limit)
        temporary.write_text(html, encoding="utf-8", errors="backslashreplace")
    rest = ", and the file has more; raise --limit to see the rest" if len(shown) > limit else ""
    print(f"{output}: {len(shown[:limit])} documents{rest}")
    if held_back := shared.describe_held_back():
        print(held_back)
