"""The event page, as a person uses it."""

import csv
import io
import json
from pathlib import Path

import pytest
import spacy
from support import NAMED, RECORDS, RESOLVED, gold_docs, record, write_jsonl

import spacy_eae
from spacy_eae import Argument, Event
from spacy_eae.corpora.table_rows import list_rows, number_rows
from spacy_eae.corpora.table_writing import write_csv
from spacy_eae.errors import EAEError
from spacy_eae.events.event import Explanation

HOSTILE = (
    "=</script><script>document.title='ran'</script><img src=x onerror=alert(1)>\"'{{7*7}}<!--"
)


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def lit(page, kind="span"):
    boxes = page.locator(f".box.{kind}").evaluate_all("all => all.map(box => box.dataset.words)")
    return list(dict.fromkeys(boxes))


def tags(page):
    return sorted(page.locator(".tag").evaluate_all("all => all.map(tag => tag.dataset.tag)"))


def settle(page):
    page.evaluate(
        "async () => { for (const _ of '1234') await new Promise(requestAnimationFrame) }"
    )


def is_in_view(page, selector, pane):
    box, frame = (page.locator(one).first.bounding_box() for one in (selector, pane))
    bottom = min(frame["y"] + frame["height"], page.viewport_size["height"])
    return frame["y"] - 1 <= box["y"] and box["y"] + box["height"] <= bottom + 1


def with_fields(one, *fields):
    return one | {"events": [e | more for e, more in zip(one["events"], fields, strict=True)]}


@pytest.fixture(scope="module")
def collection(nlp):
    arrests = record(
        "Police held Zoë. The arrest shocked Rome. Rebels may raid it.",
        ("Arrest", "held", ("Suspect", "Zoë")),
        ("Arrest", "arrest"),
        ("Attack", "raid", ("Attacker", "Rebels")),
    )
    actual = {"factuality": "actual", "group": 1, "score": 0.4}
    possible = {"factuality": "possible", "date": "2012-05", "score": 0.9}
    return gold_docs(
        nlp, [RESOLVED, with_fields(arrests, actual | {"date": "2012-01-09"}, actual, possible)]
    )


@pytest.mark.parametrize(
    "filters, words",
    [
        ({"type": "Arrest"}, "held arrest"),
        ({"role": "Victim"}, "hurt"),
        ({"factuality": "negated"}, "convicted"),
        ({"from": "2012-03-01"}, "hurt raid"),
        ({"from": "2012-03-01", "to": "2012-05-15"}, "hurt"),
        ({"score": "0.5"}, "hurt convicted raid"),
        ({"search": "ILVES marta"}, "convicted"),
        ({"search": "zoe"}, "held"),
        ({"search": "at least", "role": "Suspect"}, ""),
    ],
)
def test_filters(show, collection, filters, words):
    page = show(spacy_eae.render(collection))
    for name, value in filters.items():
        control = page.locator(f"[name={name}]")
        control.select_option(value) if name in ("type", "role", "factuality") else control.fill(
            value
        )
    assert texts(page, ".row .word") == words.split()
    assert texts(page, ".count")[0].startswith(f"{len(words.split())} of 5 events")


def test_lines_groups_and_the_timeline(show, collection):
    page = show(spacy_eae.render(collection))
    assert texts(page, ".count") == ["5 events in 2 documents, 4 without repeats"]
    assert texts(page, ".row")[:2] == [
        "hurt Injure 2012-03-05 Monday r1 Victim at least 14 people",
        "negated convicted Convict r1 Defendant She = Marta Ilves",
    ]
    settle(page)
    lines = "all => all.map(mark => getComputedStyle(mark).textDecorationLine)"
    assert page.locator(".trigger").evaluate_all(lines) == [
        "none",
        "line-through",
        "none",
        "none",
        "underline",
    ]
    assert page.locator(".row:visible").count() == 4
    page.get_by_text("Told 1 more time").click()
    assert page.locator(".row:visible").count() == 5
    bars = page.locator(".bar").evaluate_all("all => all.map(bar => bar.title)")
    assert bars == [
        "2012-01: 1 event",
        "2012-03: 1 event",
        "2012-05: 1 event, 1 negated or possible",
    ]
    page.locator(".bar").nth(1).click()
    assert texts(page, ".row .word") == ["hurt"]
    page.locator(".trigger").last.click()
    assert texts(page, ".outside .word") == ["raid"]
    page.get_by_role("button", name="Clear").click()
    assert texts(page, ".row[aria-pressed=true] .word") == ["raid"] and not texts(page, ".outside")


@pytest.mark.parametrize("width", [1200, 375])
def test_a_row_leads_to_its_place_and_back(show, nlp, width):
    long = record("Words go by. " * 300 + "Rebels shelled it.", ("Attack", "shelled"))
    page = show(spacy_eae.render(gold_docs(nlp, [long] * 3 + [RECORDS[1]] * 70)), width)
    page.locator(".row").nth(2).click()
    settle(page)
    assert page.locator("article").nth(2).locator(".trigger[aria-pressed=true]").count() == 1
    assert is_in_view(page, ".trigger[aria-pressed=true]", ".texts")
    page.locator(".texts").evaluate("pane => pane.scrollTop = 1e7")
    page.locator("article").last.locator(".trigger").last.click()
    settle(page)
    assert texts(page, ".row[aria-pressed=true] .source") == ["Document 73"]
    assert is_in_view(page, ".row[aria-pressed=true]", ".rows")
    assert is_in_view(page, ".trigger[aria-pressed=true]", ".texts")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_choosing_moves_no_word_and_find_reads_across_marks(show, nlp):
    text = "🙂 Police arrested Ana.\r\n\r\nRebels shelled the old town hall. They used mortars."
    one = record(
        text,
        ("Arrest", "arrested", ("Suspect", "Ana")),
        (
            "Attack",
            "shelled",
            ("Target", "the old town hall"),
            ("Place", "old town"),
            ("Tool", "mortars"),
        ),
    )
    one["events"][1]["arguments"][2]["score"] = 0.876
    page = show(spacy_eae.render(gold_docs(nlp, [one])))
    measure = """text => { const range = new Range(); range.selectNodeContents(text);
        return [text.textContent, ...[...range.getClientRects()].map(box => box.toJSON())] }"""
    before = page.locator(".text").evaluate(measure)
    page.locator(".trigger").last.click()
    assert page.locator(".text").evaluate(measure) == before and before[0] == text
    assert tags(page) == ["Place", "Target", "Tool 0.88"]
    page.evaluate("getSelection().removeAllRanges()")
    assert page.evaluate("window.find('Rebels shelled the old town hall. They')")
    inner, outer = (
        page.locator(f".box[data-words='{w}']").bounding_box()
        for w in ("old town", "the old town hall")
    )
    assert (
        outer["x"] < inner["x"]
        and outer["width"] > inner["width"]
        and outer["height"] > inner["height"]
    )
    found = page.evaluate("getSelection().getRangeAt(0).getBoundingClientRect().toJSON()")
    assert found["left"] < outer["x"] < found["right"]
    spots = sorted(
        (box["x"], box["width"]) for box in (t.bounding_box() for t in page.locator(".tag").all())
    )
    assert spots[0][0] + spots[0][1] <= spots[1][0]


def test_overlapping_triggers_show_their_bounds_and_take_turns(show, nlp):
    one = record("A suicide bomb attack.", ("Die", "suicide bomb"), ("Attack", "bomb attack"))
    page = show(spacy_eae.render(gold_docs(nlp, [one])))
    assert texts(page, ".trigger") == ["suicide", "bomb", "attack"]
    for words in ("bomb attack", "suicide bomb"):
        page.locator(".trigger.nested").click()
        assert lit(page, "chosen") == [words]


def test_right_to_left_text_and_its_language(show):
    one = record(
        "BBC أفادت أن الشرطة اعتقلت رجلا.\nAn English line.",
        ("Arrest", "اعتقلت", ("Who", "الشرطة")),
    )
    page = show(spacy_eae.render(gold_docs(spacy.blank("ar"), [one])))
    directions = page.locator(".text > div").evaluate_all(
        "all => all.map(p => getComputedStyle(p).direction)"
    )
    assert directions == ["rtl", "ltr"]
    assert {
        page.locator(one).first.get_attribute("lang") for one in ("html", ".text", ".word")
    } == {"ar"}
    assert (
        page.locator(".box.span").bounding_box()["x"] > page.locator(".trigger").bounding_box()["x"]
    )


def test_dark_mode(show, collection, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright cannot set the colour scheme of a stock Firefox")
    page = show(spacy_eae.render(collection))
    page.emulate_media(color_scheme="dark")
    colours = "root => [getComputedStyle(root).backgroundColor, getComputedStyle(root).color]"
    assert page.locator(".spacy-eae").evaluate(colours) == ["rgb(23, 25, 28)", "rgb(230, 232, 235)"]


def test_the_keyboard_alone_reaches_every_event(show, collection):
    page, focused = show(spacy_eae.render(collection)), "document.activeElement.className"
    for _ in range(25):
        page.keyboard.press("Tab")
        if page.evaluate(focused) == "row":
            break
    for keys, chosen, kind in (
        ("ArrowDown", ["convicted"], "row"),
        ("ArrowDown ArrowDown", ["arrest"], "row"),
        ("Enter", ["arrest"], "trigger"),
        ("ArrowRight", ["raid"], "trigger"),
        ("Escape", [], "trigger"),
        ("Shift+Tab Enter", ["arrest"], "trigger"),
        ("Enter", ["arrest"], "row"),
    ):
        for key in keys.split():
            page.keyboard.press(key)
        assert (lit(page, "chosen"), page.evaluate(focused).split()[0]) == (chosen, kind), keys


def test_markup_stays_text_and_the_saved_table_is_extracts(show, nlp, tmp_path, downloads):
    meta = {HOSTILE: HOSTILE, "n": 2**60, "list": [1], "lon": "-1.549"}
    one = record(f"🙂 {HOSTILE} hit x", (HOSTILE, "hit"), id=HOSTILE, meta=meta, date="2012-03")
    one["events"][0]["arguments"] = [
        {"role": HOSTILE, "start": 2, "end": 2 + len(HOSTILE), "score": 0.5}
    ]
    docs = gold_docs(nlp, [one, RESOLVED])
    page = show(spacy_eae.render(docs, meta=meta))
    names = (".name", ".words", ".type", ".role", ".source", ".meta dt", ".meta dd")
    assert [texts(page, name)[0] for name in names] == [HOSTILE] * 7 and HOSTILE in texts(
        page, "option"
    )
    assert not page.locator("img").count() and page.title() != "ran"

    def save():
        page.get_by_role("button", name="Save CSV").click()
        for _ in range(200):
            page.wait_for_timeout(50)
            for file in downloads.iterdir():
                if file.suffix in ("", ".csv") and (data := file.read_bytes()):
                    file.unlink()
                    return data
        pytest.fail("nothing was saved")

    write_csv(number_rows(map(list_rows, docs)), tmp_path / "extract.csv")
    assert save() == (tmp_path / "extract.csv").read_bytes()
    page.locator("[name=factuality]").select_option("negated")
    (row,) = csv.DictReader(io.StringIO(save().decode("utf-8-sig")))
    assert (row["document"], row["event"], row["referent"]) == ("2", "2", "Marta Ilves")


def test_errors_by_kind_add_up_to_the_scores(show, run):
    text = "Police arrested Ana Silva and raided the bank, then left town and fled."
    gold = record(
        text,
        ("Arrest", "arrested", ("Agent", "Police"), ("Suspect", "Ana Silva"), ("Place", "town")),
        ("Attack", "raided", ("Target", "bank")),
        ("Move", "left"),
        id="a",
    )
    ours = record(
        text,
        ("Arrest", "arrested", ("Agent", "Police"), ("Suspect", "Silva"), ("Suspect", "town")),
        ("Rob", "raided", ("Target", "bank")),
        ("Move", "fled"),
        id="a",
    )
    write_jsonl(Path("gold.jsonl"), [NAMED[0], gold])
    write_jsonl(Path("ours.jsonl"), [ours, NAMED[0]])
    run("view ours.jsonl out.html --gold gold.jsonl")
    page = show(Path("out.html").read_text(encoding="utf-8"))
    scores = json.loads(run("score gold.jsonl ours.jsonl --json --parser blank:en"))
    cells = list(map(int, texts(page, ".counts th[scope=row] ~ td")))
    assert (cells[3:8], cells[11:]) == ([1, 1, 0, 1, 0], [0, 0, 1, 1, 1])
    for name, own in (("trigger_c", cells[:3]), ("arg_c", cells[8:11])):
        assert own == [scores[f"{name}_{key}"] for key in ("gold", "predicted", "correct")]
    for kind, words in {
        "errors": "arrested raided left fled",
        "missed": "left",
        "spurious": "fled",
        "wrong type": "raided",
        "wrong bounds": "arrested",
        "wrong role": "arrested",
    }.items():
        page.locator("[name=verdict]").select_option(kind)
        assert texts(page, ".row .word") == words.split()
    assert texts(page, ".argument")[1:] == [
        "Suspect Silva ≠ wrong bounds, gold Ana Silva",
        "Suspect town ≠ wrong role, gold Place",
    ]


@pytest.mark.parametrize("way", ["as exported", "as inserted", "framed"])
def test_a_notebook_keeps_its_style_and_two_renders_their_own_state(show, collection, way):
    first, second = (spacy_eae.render(doc) for doc in collection)
    host = """<!doctype html><meta charset=utf-8><style>.cell p { margin: 40px }</style><body>
        <h2>A</h2><p class='row text count'>B</p><button>C</button>
        <div class=cell>{}</div><div class=cell>{}</div>"""
    styles = """() => [...document.querySelectorAll('html, body, body > :not(div)')].map(one =>
        ['color', 'background', 'font', 'margin', 'colorScheme', 'display']
            .map(name => getComputedStyle(one)[name]))"""
    plain = show(host.replace("{}", "")).evaluate(styles)
    parts = {"as exported": (first, second), "framed": (first._repr_html_(), second._repr_html_())}
    before, between, after = host.split("{}")
    page = show("".join((before, parts.get(way, "  ")[0], between, parts.get(way, "  ")[1], after)))
    if way == "as inserted":
        page.evaluate(
            """pages => document.querySelectorAll('.cell').forEach((cell, i) =>
                cell.append(document.createRange().createContextualFragment(pages[i])))""",
            [str(first), str(second)],
        )
    cells = [page.locator(".cell").nth(i) for i in (0, 1)]
    one, other = [cell.frame_locator("iframe") for cell in cells] if way == "framed" else cells
    other.locator(".row").last.click()
    other.locator("[name=search]").fill("rebels")
    assert (lit(one, "chosen"), lit(other, "chosen")) == (["hurt"], ["raid"])
    assert one.locator(".row").count() == 2 and page.evaluate(styles) == plain
    assert one.locator(".count").evaluate("p => getComputedStyle(p).margin") == "0px"
    assert cells[1].bounding_box()["y"] > cells[0].bounding_box()["y"] + 500


def test_an_explanation_shows_its_path_and_the_words_kept(show, nlp):
    (doc,) = gold_docs(nlp, RECORDS[:1])
    near = Argument(doc[0:1], "Attacker", 0.9, Explanation((doc[1], doc[0]), ()))
    far = Argument(doc[9:10], "Tool", 0.8, Explanation((doc[1], doc[8], doc[9]), (doc[7],)))
    doc._.events = [Event(doc._.triggers[0], [near, far])]
    page = show(spacy_eae.render(doc))
    page.get_by_role("button", name="Path").last.click()
    assert (lit(page, "path"), lit(page, "kept")) == (["shelled", "used", "mortars"], ["They"])


def test_no_events_and_no_annotation_read_differently(show, nlp):
    page = show(spacy_eae.render([*gold_docs(nlp, [record("Calm.")]), nlp("")]))
    assert [text.split(".")[0] for text in texts(page, ".none")] == ["No events", "Not annotated"]
    assert texts(page, ".count") == ["0 events in 0 documents"]


def test_a_limit_is_never_silent(run):
    assert "the file has more; raise --limit" in run("view gold.jsonl out.html --limit 2")
    assert "Only the first 2 documents are here" in Path("out.html").read_text(encoding="utf-8")


def test_what_cannot_be_shown_is_refused(nlp, run):
    with pytest.raises(EAEError, match="takes a Doc"):
        spacy_eae.render("Some text")
    with pytest.raises(EAEError, match="same text"):
        spacy_eae.render(nlp("One"), gold=nlp("Other"))
    assert "must end in .html" in run("view gold.jsonl page.jsonl")
