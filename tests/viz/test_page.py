"""The event page, in real Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from support import NAMED, RECORDS, gold_docs, record, write_jsonl

import spacy_eae
from spacy_eae import Argument, Event
from spacy_eae.errors import EAEError
from spacy_eae.events.event import Explanation

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
HOSTILE = "</script><script>document.title='ran'</script><img src=x onerror=alert(1)>\"'{{7*7}}"


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        # Playwright turns the browser's background networking off.
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def show(browser, tmp_path):
    """Open some HTML. The test fails if the page errs, or asks for anything beyond itself."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))

    def show(html):
        (tmp_path / "shown.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "shown.html").as_uri())
        return page

    yield show
    page.close()
    assert not faults


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_click_lights_arguments_with_roles_and_scores_across_sentences(show, nlp):
    text = "🙂 Police arrested Ana.\n\nRebels shelled it. They used mortars."
    one = record(
        text,
        ("Arrest", "arrested", ("Suspect", "Ana")),
        ("Attack", "shelled", ("Attacker", "Rebels"), ("Tool", "mortars")),
    )
    one["events"][1]["arguments"][1]["score"] = 0.876
    page = show(spacy_eae.render(gold_docs(nlp, [one])))
    assert "".join(texts(page, ".segment")) == text
    assert texts(page, ".trigger") == texts(page, "th button") == ["arrested", "shelled"]
    page.locator(".trigger").last.click()
    assert texts(page, ".argument") == ["Rebels", "mortars"]
    assert texts(page, ".tag") == ["Attacker", "Tool 0.88"]
    assert texts(page, "[aria-pressed=true]") == ["shelled", "shelled"]
    page.locator("th button").first.click()
    assert texts(page, ".argument") == ["Ana"]


def test_the_keyboard_reaches_every_event(show, nlp):
    page = show(spacy_eae.render(gold_docs(nlp)[1]))
    for keys, lit in (
        ("Tab Tab Enter", ["gunmen", "a bank"]),
        ("ArrowLeft", ["Police", "Ana", "Bo"]),
        ("Escape", []),
        ("Space ArrowDown ArrowDown", ["gunmen", "a bank"]),
        ("Tab Enter", ["Police", "Ana", "Bo"]),
    ):
        for key in keys.split():
            page.keyboard.press(key)
        assert texts(page, ".argument") == lit, keys


def test_events_that_share_a_trigger_take_turns(show, nlp):
    page = show(spacy_eae.render(gold_docs(nlp)[2]))
    assert texts(page, ".argument") == ["Pirates", "ships"]
    page.locator(".trigger").click()
    assert texts(page, ".argument") == ["smugglers", "ports"]


def test_markup_in_text_labels_and_ids_stays_text(show, nlp):
    one = record(f"{HOSTILE} hit {HOSTILE} x", (HOSTILE, "hit", (HOSTILE, "hit")), id=HOSTILE)
    one["events"][0]["arguments"] = [{"role": HOSTILE, "start": 0, "end": len(HOSTILE)}]
    (doc,) = gold_docs(nlp, [one])
    html = spacy_eae.render(doc, gold=doc)
    for framed in (False, True):
        page = show(html._repr_html_() if framed else html)
        inner = page.frame_locator("iframe") if framed else page
        inner.locator(".trigger").click()
        assert texts(inner, "h2, .argument, .type, .role") == [HOSTILE] * 4
        assert texts(inner, ".tag") == [f"{HOSTILE} ✓ hit"]
        assert inner.locator("script").count() == 1 and not inner.locator("img").count()
        assert page.title() != "ran"


def test_gold_shows_hits_misses_and_false_alarms(show, run, tmp_path):
    guess = record(
        RECORDS[1]["text"],
        ("Arrest", "arrested", ("Authority", "Police"), ("Suspect", "gunmen")),
        ("Arrest", "raided"),
        id="d1",
    )
    write_jsonl(tmp_path / "pred.jsonl", [guess, NAMED[0], *NAMED[2:]])
    assert "raise --limit" in run("view pred.jsonl out.html --gold gold.jsonl --limit 2")
    page = show(Path("out.html").read_text(encoding="utf-8"))
    assert texts(page, "h2") == ["d0", "d1"]
    article = page.locator("article").last
    assert texts(article, ".counts") == [
        "Triggers: ✓ hit 1 ○ miss 1 ✗ false alarm 1",
        "Arguments: ✓ hit 1 ○ miss 4 ✗ false alarm 1",
    ]
    lit = [texts(article, f".argument.{kind}") for kind in ("hit", "miss", "false-alarm")]
    assert lit == [["Police"], ["Ana", "Bo"], ["gunmen"]]


def test_an_explanation_shows_its_path_and_the_words_kept(show, nlp):
    (doc,) = gold_docs(nlp, RECORDS[:1])
    near = Argument(doc[0:1], "Attacker", 0.9, Explanation((doc[1], doc[0]), ()))
    far = Argument(doc[9:10], "Tool", 0.8, Explanation((doc[1], doc[8], doc[9]), (doc[7],)))
    doc._.events = [Event(doc._.triggers[0], [near, far])]
    page = show(spacy_eae.render(doc))
    page.get_by_role("button", name="Path").last.click()
    assert texts(page, ".text .path") == ["shelled", "used", "mortars"]
    assert texts(page, ".text .kept") == ["They"]


def test_no_events_and_no_annotation_read_differently(nlp):
    assert "No events." in spacy_eae.render(gold_docs(nlp, [record("Calm.")]))
    assert "Not annotated." in spacy_eae.render(nlp(""))


def test_what_cannot_be_shown_is_refused(nlp, run):
    with pytest.raises(EAEError, match="takes a Doc"):
        spacy_eae.render("Some text")
    with pytest.raises(EAEError, match="same text"):
        spacy_eae.render(nlp("One"), gold=nlp("Other"))
    assert "must end in .html" in run("view gold.jsonl page.jsonl")
