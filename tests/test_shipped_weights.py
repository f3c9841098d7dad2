"""The weights in the package, on the real encoder. These tests download it once."""

import re

import pytest
import spacy
from support import ROOT, blocks

from spacy_eae import ready_made
from spacy_eae.corpora.evaluation import score_pipeline
from spacy_eae.errors import EAEError


@pytest.fixture(scope="module")
def news():
    try:
        ready_made._downloaded()
    except EAEError:
        pytest.skip(f"{ready_made.ENCODER} is not cached, and cannot be downloaded")
    return spacy.load("spacy_eae")


def test_the_package_holds_only_small_plain_files():
    files = list(ready_made.FOLDER.iterdir())
    assert {path.suffix for path in files} == {".cfg", ".json", ".md", ".safetensors"}
    assert sum(path.stat().st_size for path in files) <= 30_000_000


def test_the_readme_shows_its_real_output(news, capsys):
    code, output = blocks("README.md")[:2]
    exec(code, {})
    assert capsys.readouterr().out == output


@pytest.mark.parametrize("page", ["docs/triggers.md", "docs/api.md"])
def test_the_docs_first_example_holds(news, page):
    assert "assert " in blocks(page)[0]
    exec(blocks(page)[0], {})


def test_the_docs_example_trains_it_further(news, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(next(b for b in blocks("docs/training.md") if "resume_training" in b), names := {})
    before, after = (nlp("Rebels shelled the town.")._.events[0] for nlp in (news, names["nlp"]))
    assert before.type == after.type and before.score != after.score


def test_it_finds_three_quarters_of_the_arguments_in_plain_sentences(news):
    scores = score_pipeline(news, ROOT / "assets/news/one_liners.jsonl", "blank:en")
    assert min(scores["e2e_arg_c_r"], scores["e2e_arg_c_p"]) >= 0.75


def test_the_model_card_names_every_event_type(news):
    card = (ready_made.FOLDER / "MODEL_CARD.md").read_text(encoding="utf-8")
    listed = {
        f"{family}.{name}"
        for family, names in re.findall(r"^\| `(\w+)` \| (.*) \|$", card, re.MULTILINE)
        for name in re.findall(r"`([\w.]+)`", names)
    }
    assert listed == set(news.get_pipe("event_trigger_detector").labels)
    assert listed <= set(news.get_pipe("hmp_argument_extractor").labels)
