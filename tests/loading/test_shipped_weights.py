"""The weights in the package, on the real encoder. These tests download it once."""

from itertools import islice
from pathlib import Path

import pytest
import safetensors.torch
import spacy
from support import DATA, HMP, ROOT, blocks, needs_data, write_jsonl
from trigger_support import DETECTOR

import spacy_eae
from spacy_eae.corpora.reading import read_corpus
from spacy_eae.corpora.writing import write_corpus
from spacy_eae.encoder.shim import get_shim
from spacy_eae.encoder.transformer import Transformer, TransformerConfig
from spacy_eae.events.ontology import read_ontology
from spacy_eae.loading import ready_made
from spacy_eae.loading.weights import load_trained_weights, name_layers
from spacy_eae.training.evaluation import score_pipeline


@pytest.fixture(scope="module")
def news(shipped_encoder):
    return spacy.load("spacy_eae")


def test_the_package_holds_only_small_plain_files():
    files = [path for path in ready_made.FOLDER.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".cfg", ".json", ".md", ".safetensors", ".yml"}
    assert sum(path.stat().st_size for path in files) <= 70_000_000


def test_the_readme_shows_its_real_output(news, capsys):
    code, output = blocks("README.md")[:2]
    exec(code, {})
    assert capsys.readouterr().out == output


@pytest.mark.parametrize(
    "page", ["docs/triggers.md", "docs/api.md", "docs/ontology.md", "docs/resolver.md"]
)
def test_the_docs_first_example_holds(news, page):
    assert "assert " in blocks(page)[0]
    exec(blocks(page)[0], {})


def test_the_guide_counts_a_spreadsheets_events(news, run, capsys):
    sheet, command, code, output = blocks("docs/tables.md")
    Path("articles.csv").write_text(sheet)
    assert run(command.removeprefix("spacy-eae")) == ""
    exec(code, {})
    assert capsys.readouterr().out == output


def test_evaluate_scores_the_resolvers_fields(news, tmp_path):
    record = {"date": "2012-03-06", "text": "He was not arrested on Monday."}
    event = {"type": "Justice.ArrestJailDetain.Unspecified", "trigger": {"text": "arrested"}}
    event |= {"factuality": "negated", "date": "2012-03-05"}
    write_jsonl(tmp_path / "gold.jsonl", [record | {"events": [event]}])
    rows = score_pipeline(news, tmp_path / "gold.jsonl", "blank:en")["event_fields"]
    assert (rows["negated"]["f"], rows["date"]["f"]) == (1, 1)


def test_the_docs_example_trains_it_further(news, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(next(b for b in blocks("docs/training.md") if "resume_training" in b), names := {})
    before, after = (nlp("Rebels shelled the town.")._.events[0] for nlp in (news, names["nlp"]))
    assert before.type == after.type and before.score != after.score


def test_it_finds_three_quarters_of_the_arguments_in_plain_sentences(news):
    scores = score_pipeline(news, ROOT / "assets/news/one_liners.jsonl", "blank:en")
    assert min(scores["e2e_arg_c_r"], scores["e2e_arg_c_p"]) >= 0.75


def test_the_built_in_ontology_is_the_shipped_file(news):
    given = read_ontology(path := ready_made.FOLDER / "ontology.yml")
    again = spacy_eae.load(ontology=path)
    assert news.get_pipe(DETECTOR).cfg == again.get_pipe(DETECTOR).cfg
    assert again.get_pipe(HMP).label_data.items() <= news.get_pipe(HMP).label_data.items()
    assert len(given.keys() & read_ontology(ROOT / "assets/ontologies/wikievents.yml")) == 49
    assert len(given) >= 79 and all(e["roles"] for e in again.get_pipe(HMP).label_data.values())


def test_speech_is_no_event_and_a_buyer_is_no_giver(news):
    (event,) = news("Officials said that the museum bought the painting from a dealer.")._.events
    assert (event.spans("Recipient")[0].text, event.spans("Giver")[0].text) == ("museum", "dealer")


@needs_data
def test_it_keeps_its_accuracy_on_real_articles(news, tmp_path):
    docs = islice(read_corpus(DATA / "wikievents/dev.jsonl", "wikievents", news), 5)
    write_corpus(docs, tmp_path / "dev.spacy", "spacy")
    scores = score_pipeline(news, tmp_path / "dev.spacy", "blank:en")
    # The gold marks none of the other built-in types, so those are no false alarms.
    own = read_ontology(ROOT / "assets/ontologies/wikievents.yml")
    rows = [row for name, row in scores["trigger_c_per_type"].items() if name in own]
    triggers = 2 * sum(r["correct"] for r in rows) / sum(r["gold"] + r["predicted"] for r in rows)
    # They are 0.53 and 0.51, and move a little with the processor's number format.
    assert scores["arg_c_f"] > 0.51 and triggers > 0.48


@pytest.mark.parametrize("name", [DETECTOR, HMP, "event_resolver"])
def test_the_shipped_weights_are_all_that_their_network_trains(name):
    def read_encoder(*_):
        config = TransformerConfig(50265, 768, 12, 12, 3072, "gelu", 1e-5, 514, 2, 1)
        return Transformer(config).state_dict()

    config = spacy.util.load_config(ready_made.FOLDER / "config.cfg")
    model = spacy.util.load_model_from_config(config).get_pipe(name).model
    load_trained_weights(model, path := ready_made.FOLDER / f"{name}.safetensors", read_encoder)
    needed = {
        prefix + weight
        for prefix, node in name_layers(model).items()
        for weight in node.param_names or get_shim(node).network.get_trained_weights()
    }
    assert set(safetensors.torch.load_file(path)) == needed


@pytest.mark.parametrize("size", ["base", "small"])
def test_an_argument_is_found_in_the_next_sentence_only_if_it_belongs_there(news, size):
    nlp = news if size == "base" else spacy_eae.load(size=size)

    def find(text, role):
        return [span.text for span in nlp(text)._.events[0].spans(role)]

    assert find("Police arrested three men on Friday. It happened in Leeds.", "Place") == ["Leeds"]
    assert not find("Rebels shelled a market. Farmers used tractors to clear snow.", "Instrument")
