"""The event page: one HTML file that needs nothing else."""

import base64
import hashlib
import html
from collections.abc import Iterable
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from spacy.tokens import Doc

from ..errors import EAEError
from .article import Article


class Page(str):
    """A page is HTML, which a notebook shows in a frame so that no style reaches the other side."""

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Events" sandbox="allow-scripts" srcdoc="{html.escape(self)}" '
            'style="width: 100%; height: 28rem; border: 0; resize: vertical"></iframe>'
        )


def render(docs: Doc | Iterable[Doc], gold: Doc | Iterable[Doc] | None = None) -> Page:
    """Make the event page of one Doc or several: a string that also shows inline in a notebook.

    gold: As many Docs of the same texts, to show hits, misses and false alarms.
    """
    shown = _list_docs(docs)
    if gold is None:
        return make_page([(None, doc) for doc in shown], "Events")
    wanted = _list_docs(gold)
    if [doc.text for doc in wanted] != [doc.text for doc in shown]:
        raise EAEError("`gold` must have a Doc of the same text for each Doc, in the same order.")
    return make_page(zip(wanted, shown, strict=True), "Events")


def make_page(pairs: Iterable[tuple[Doc | None, Doc]], title: str, more: bool = False) -> Page:
    """Make the event page.

    pairs: Each Doc after its gold, or after None.
    more: Whether documents were left out.
    """
    template, style, script = (
        files(__package__).joinpath(f"page.{ending}").read_text(encoding="utf-8")
        for ending in ("html", "css", "js")
    )
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
    )
    return Page(
        environment.from_string(template).render(
            title=title,
            articles=[Article(doc, gold) for gold, doc in pairs],
            more=more,
            style=style,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _list_docs(docs: Doc | Iterable[Doc]) -> list[Doc]:
    listed = [docs] if isinstance(docs, Doc) else list(docs)
    if not all(isinstance(doc, Doc) for doc in listed):
        raise EAEError("render takes a Doc or several, such as render(nlp(text)).")
    return listed
