"""Pages and Label Studio's tasks hold no `meta` but what is named."""

from pathlib import Path

import pytest
from support import RESOLVED, write_jsonl

import spacy_eae
from spacy_eae.errors import EAEError

RECORD = RESOLVED | {"meta": {"desk": "<Home>", "source_phone": "0000 INVENTED"}}
each_command = pytest.mark.parametrize(
    "command, output",
    [
        ("view in.jsonl out.html", "out.html"),
        ("view in.jsonl out.html --gold in.jsonl", "out.html"),
        ("convert in.jsonl out.json --to label-studio", "out.json"),
    ],
)


@each_command
@pytest.mark.parametrize("flags", ["", "--meta desk"])
def test_only_named_keys_are_written(run, command, output, flags):
    write_jsonl(Path("in.jsonl"), [RECORD])
    assert "'source_phone']. Name a key to share by --meta" in run(f"{command} {flags}")
    written = Path(output).read_text(encoding="utf-8")
    assert "source_phone" not in written and "INVENTED" not in written
    assert ("Home" in written) == bool(flags)


@each_command
def test_a_misspelt_key_is_refused(run, command, output):
    write_jsonl(Path("in.jsonl"), [RECORD])
    assert "No document has 'Desk' in its meta" in run(f"{command} --meta Desk")
    assert not Path(output).exists()


def test_render_shows_the_keys_that_it_holds_as_text(nlp):
    doc = spacy_eae.from_record(nlp, RECORD)
    assert "Home" not in spacy_eae.render(doc)
    page = spacy_eae.render(doc, meta=["desk"])
    assert "<dd><bdi>&lt;Home&gt;</bdi></dd>" in page and "INVENTED" not in page
    assert "INVENTED" not in spacy_eae.render(
        spacy_eae.from_record(nlp, RESOLVED | {"meta": "INVENTED"})
    )
    with pytest.raises(EAEError, match="No document has 'phone'"):
        spacy_eae.render(doc, meta="phone")


def test_the_flag_is_refused_where_all_of_meta_is_kept(run):
    assert "--meta has no effect" in run("convert gold.jsonl out.jsonl --meta desk")
