"""The event page: one HTML file that needs nothing else."""

import base64
import hashlib
import html
from collections import Counter
from collections.abc import Iterable
from importlib.resources import files
from statistics import mode

from jinja2 import Environment, StrictUndefined
from spacy.tokens import Doc

from ..corpora.sharing import SharedMeta
from ..corpora.table_rows import COLUMNS
from ..errors import EAEError
from ..scoring.verdicts import VERDICTS
from .article import Article

SCRIPTS = ("events", "filters", "timeline", "list", "text", "csv", "main")


class Page(str):
    """A page is HTML, which a notebook shows in a frame so that no style reaches the other side."""

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Events" sandbox="allow-scripts allow-downloads" '
            f'srcdoc="{html.escape(self)}" '
            'style="width: 100%; height: 36rem; border: 0; resize: vertical"></iframe>'
        )


def render(
    docs: Doc | Iterable[Doc],
    gold: Doc | Iterable[Doc] | None = None,
    *,
    meta: str | Iterable[str] = (),
) -> Page:
    """Make the event page of one Doc or several: a string that also shows inline in a notebook.

    gold: As many Docs of the same texts, to show what is right, and each error by its kind.
    meta: The keys of the records' `meta` to show. The page holds no other.
    """
    shown, shared = _list_docs(docs), SharedMeta(meta)
    if gold is None:
        return make_page([(None, doc) for doc in shown], "Events", shared)
    wanted = _list_docs(gold)
    if [doc.text for doc in wanted] != [doc.text for doc in shown]:
        raise EAEError("`gold` must have a Doc of the same text for each Doc, in the same order.")
    return make_page(zip(wanted, shown, strict=True), "Events", shared)


def make_page(
    pairs: Iterable[tuple[Doc | None, Doc]], title: str, meta: SharedMeta, more: bool = False
) -> Page:
    """Make the event page.

    pairs: Each Doc after its gold, or after None.
    meta: Chooses what the page holds of each Doc's `meta`.
    more: Whether documents were left out.
    """

    def read(name: str) -> str:
        return files(__package__).joinpath("page", name).read_text(encoding="utf-8")

    # In a function, so that a notebook gets no global names.
    script = '(() => {\n"use strict";\n' + "".join(read(f"{n}.js") for n in SCRIPTS) + "})();"
    articles = [Article(doc, gold, n, meta) for n, (gold, doc) in enumerate(pairs, 1)]
    meta.check_keys()
    compared = [article.comparison for article in articles if article.comparison]
    counts = {
        "Triggers": sum((one.triggers for one in compared), Counter[str]()),
        "Arguments": sum((one.arguments for one in compared), Counter[str]()),
    }
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return Page(
        environment.from_string(read("page.html")).render(
            title=title,
            articles=articles,
            language=mode([article.language for article in articles] or ["en"]),
            data={"columns": list(COLUMNS), "documents": [article.data for article in articles]},
            counts=counts if compared else None,
            verdicts=VERDICTS,
            more=more,
            style=read("page.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _list_docs(docs: Doc | Iterable[Doc]) -> list[Doc]:
    listed = [docs] if isinstance(docs, Doc) else list(docs)
    if not all(isinstance(doc, Doc) for doc in listed):
        raise EAEError("render takes a Doc or several, such as render(nlp(text)).")
    return listed
