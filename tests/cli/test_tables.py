import csv
from pathlib import Path

import pandas
import pytest
from support import RECORDS, RESOLVED, lines, write_jsonl

import spacy_eae
from spacy_eae.corpora.table_rows import SENTENCE_REACH, list_rows, number_rows
from spacy_eae.corpora.table_writing import write_csv, write_parquet

FIRST_COLUMNS = "document id event type trigger trigger_start trigger_end trigger_score role"
COLUMNS = f"{FIRST_COLUMNS} argument start end score phrase referent factuality time date group"


def read_csv(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_csv_has_a_row_an_argument_and_one_for_a_bare_event(extract):
    extract("gold.jsonl out.csv")
    rows = read_csv("out.csv")
    keys = ("document", "id", "event", "trigger", "role", "argument", "start", "end", "phrase")
    assert " ".join(rows[0][key] for key in keys) == "1 d0 1 shelled Attacker Rebels 0 6 Rebels"
    assert len(rows) == 13 and (rows[-1]["trigger"], rows[-1]["role"]) == ("arrest", "")


def test_a_sheet_gives_the_same_table_in_each_form(extract):
    texts = [one["text"] for one in RECORDS[:2]]
    sheet = pandas.DataFrame({"No": ["007", "8"], "Body": texts, "desk": ["a", "b"]})
    sheet.to_csv("in.csv", sep=";", index=False)
    sheet.to_parquet("in.parquet")
    for names in ("in.csv out.csv", "in.parquet out.parquet", "in.csv out.jsonl"):
        assert extract(f"{names} --text-column body --id-column no") == ""
    table = spacy_eae.to_dataframe(spacy_eae.read("out.jsonl"))
    assert list(table) == [*COLUMNS.split(), "sentence", "document_date", "meta.desk"]
    assert set(zip(table["id"], table["meta.desk"], strict=True)) == {("007", "a"), ("8", "b")}
    for other in (
        pandas.read_csv("out.csv", dtype={"id": str}),
        pandas.read_parquet("out.parquet"),
    ):
        pandas.testing.assert_frame_equal(other.astype(table.dtypes), table)


def test_a_sheet_is_resumed(extract):
    rows = "".join(f"{i},0{i}/13/2019,{RECORDS[0]['text']}\n" for i in range(1, 4))
    Path("in.csv").write_text(f"id,date,text\n{rows}")
    extract("in.csv out.jsonl")
    whole = lines()
    write_jsonl(Path("out.jsonl"), whole[:1])
    assert extract("in.csv out.jsonl --resume") == ""
    assert [(one["id"], one["date"]) for one in lines()] == [
        (f"{i}", f"2019-0{i}-13") for i in "123"
    ]


def test_the_rows_have_the_resolvers_fields(nlp):
    table = spacy_eae.to_dataframe(spacy_eae.from_record(nlp, RESOLVED))
    first = "Marta Ilves hurt at least 14 people on Monday in Tartu."
    keys = ["argument", "phrase", "referent", "factuality", "time", "date", "group", "sentence"]
    assert table[keys].fillna({"referent": "", "time": "", "date": ""}).to_numpy().tolist() == [
        ["people", "at least 14 people", "", "actual", "Monday", "2012-03-05", 1, first],
        ["She", "She", "Marta Ilves", "negated", "", "", 2, "She was not convicted."],
    ]  # fmt: skip


def test_no_events_give_an_empty_table_with_its_columns(nlp, tmp_path):
    write_parquet([], tmp_path / "a.parquet")
    for table in (spacy_eae.to_dataframe([nlp("a")]), pandas.read_parquet(tmp_path / "a.parquet")):
        assert table.empty and list(table) == [*COLUMNS.split(), "sentence", "document_date"]


def test_meta_of_any_shape_gets_columns(nlp, tmp_path):
    metas = [
        {"n": 1, "mixed": 1, "x": 1},
        {"n": 2, "mixed": "\ud800", "x": 0.5, "late": [1]},
        2**70,
    ]
    docs = [spacy_eae.from_record(nlp, RESOLVED | {"meta": meta}) for meta in metas]
    write_parquet(number_rows(list_rows(doc)[:1] for doc in docs), tmp_path / "a.parquet")
    table = pandas.read_parquet(tmp_path / "a.parquet").filter(like="meta").astype(object)
    assert table.where(table.notna(), None).to_dict("list") == {
        "meta.n": [1, 2, None],
        "meta.mixed": ["1", "\\ud800", None],
        "meta.x": [1.0, 0.5, None],
        "meta.late": [None, "[1]", None],
        "meta": [None, None, str(2**70)],
    }


def test_a_sentence_without_end_is_cut(nlp):
    events = [{"type": "A", "trigger": {"text": "hit"}}]
    doc = spacy_eae.from_record(nlp, {"text": f"{'a ' * 900}hit{' b' * 900}", "events": events})
    assert len(list_rows(doc)[0]["sentence"]) == 2 * SENTENCE_REACH + 3


@pytest.mark.parametrize(
    "cell", ["=1+1", "+1", "-x", "-1+1", "-1e", "-1\n=1", "@a", "\t1", "\r1", " =1", "＝1"]
)
def test_cells_that_begin_like_formulas_stay_text(cell, tmp_path):
    keys = ("id", "type", "trigger", "role", "argument", "phrase", "sentence", "meta.a")
    write_csv([dict.fromkeys(keys, cell)], tmp_path / "out.csv")
    (row,) = read_csv(tmp_path / "out.csv")
    assert {row[key] for key in keys} == {f"'{cell}"}


def test_a_number_stays_a_number_and_each_row_has_its_documents_date(extract):
    rows = f"1234567890123456789,14/03/2019,{RECORDS[0]['text']},-1.549,-2e-3\n"
    Path("in.csv").write_bytes(f"id,date,text,lon,Å\n{rows}".encode("mac-roman"))
    extract("in.csv out.csv --encoding mac-roman")
    keys = ("id", "document_date", "meta.lon", "meta.Å")
    assert {tuple(row[key] for key in keys) for row in read_csv("out.csv")} == {
        ("1234567890123456789", "2019-03-14", "-1.549", "-2e-3")
    }


@pytest.mark.parametrize("other", [{}, {"post": 7}, {"post": 0.5}])
def test_a_long_id_is_not_rounded_whatever_its_column_holds(nlp, tmp_path, other):
    metas = [{"post": 1234567890123456789}, other]
    docs = [spacy_eae.from_record(nlp, RESOLVED | {"meta": meta}) for meta in metas]
    write_parquet(number_rows(map(list_rows, docs)), tmp_path / "a.parquet")
    written = pandas.read_parquet(tmp_path / "a.parquet", dtype_backend="numpy_nullable")
    for table in (spacy_eae.to_dataframe(docs), written):
        assert str(table["meta.post"][0]) == "1234567890123456789"
