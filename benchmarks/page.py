"""How long the event page takes to write, to open and to filter, in Chromium."""

import shutil
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright
from spacy.tokens import Doc

import spacy_eae
from spacy_eae.errors import EAEError

from .inputs import Inputs
from .measuring import Figures, running

ARTICLES = 1000
_PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def measure(inputs: Inputs) -> Figures:
    """Repeat WikiEvents' test articles, with their gold events, to two sizes of page."""
    if (chromium := shutil.which("chromium")) is None:
        raise EAEError("The part 'page' needs chromium on the PATH.")
    docs, figures = inputs.docs("wikievents", "test"), Figures()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        for count in (ARTICLES // 10, ARTICLES):
            own = _measure_page(browser, list(islice(cycle(docs), count)))
            figures |= {f"{count:,} articles: {name}": value for name, value in own.items()}
    return figures


def _measure_page(browser: Browser, docs: list[Doc]) -> Figures:
    with running() as writing:
        html = spacy_eae.render(docs)
    with tempfile.TemporaryDirectory() as folder, browser.new_page() as page:
        (path := Path(folder, "page.html")).write_text(html, encoding="utf-8")
        with running() as opening:
            page.goto(path.as_uri())
            page.evaluate(_PAINTED)
        searches = []
        for words in ("p", "po", "police", "", "man"):
            with running() as clock:
                page.fill("[name=search]", words)
                page.evaluate(_PAINTED)
            searches.append(clock.seconds)
    return {
        "events": sum(len(doc._.events) for doc in docs),
        "MB": len(html.encode()) / 1e6,
        "seconds to write": writing.seconds,
        "seconds to open": opening.seconds,
        "seconds to filter, the median of five": median(searches),
        "seconds to filter, at most": max(searches),
    }
