import datetime
import gzip
from decimal import Decimal

import pyarrow
import pyarrow.parquet
import pytest

import spacy_eae
from spacy_eae.corpora.sources import read_items
from spacy_eae.corpora.table_reading import Columns
from spacy_eae.errors import EAEError, EAEWarning

CLEAN = 'id,date,text,desk\n007,2019-03-25,"One, ""two"";\nthree",=A1\n8,2019-04-03,Four,\n'
RECORDS = [
    {"id": "007", "date": "2019-03-25", "text": 'One, "two";\nthree', "meta": {"desk": "=A1"}},
    {"id": "8", "date": "2019-04-03", "text": "Four", "meta": {"desk": ""}},
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", **columns):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        items = read_items(tmp_path / name, Columns(**columns))
        return [item.error or item.record for item in items]

    return read


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"One{separator}", "One,")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        separated(";"),
        separated("\t"),
        separated("|"),
        separated(", "),
        "\ufeff" + CLEAN,
        "sep=;\n" + separated(";"),
        "Articles, March; text only,,,\n,,,\n\n" + CLEAN,
        CLEAN.replace("id,date,text", '"ID", Date ,TEXT\u00a0'),
        CLEAN.replace("\n8", "\n,,,\n\n8") + ",,,\n",
        CLEAN.replace("desk\n", "desk,,\r\n").replace("A1\n", "A1,,\r\n"),
        CLEAN.replace("Four,\n", "Four"),
        *(
            CLEAN.replace("2019-03-25", first).replace("2019-04-03", second)
            for first, second in [
                ("25/03/2019", "03/04/2019"),
                ("3/25/19", "4/3/19"),
                ("25.03.2019", "3.4.2019"),
                ('"March 25, 2019"', "3 Apr 2019"),
                ("20190325", "03-Apr-19"),
            ]
        ),
    ],
)
def test_a_sheet_as_people_save_it(read, content):
    assert read(content) == RECORDS


def test_other_endings(read):
    assert read(separated("\t"), "a.TSV") == read(gzip.compress(CLEAN.encode()), "a.csv.gz")
    assert read(separated("\t"), "a.tsv") == RECORDS


def test_columns_by_other_names_leave_the_usual_ones_to_meta(read):
    found = read("No,Body,text,,x,x\n1,a,b,c,d,e\n", text="body", id="no")
    meta = {"text": "b", "column 4": "c", "x": "d", "x_": "e"}
    assert found == [{"id": "1", "text": "a", "meta": meta}]


def test_one_column_needs_no_quotes(read):
    assert read("text\nOne, two; three\n") == [{"text": "One, two; three"}]


@pytest.mark.parametrize(
    "content, message",
    [
        (
            "date,text\n2019-01-01,a\n03/04/2019,b\n",
            "line 3: .*'03/04/2019' is ambiguous.*No other",
        ),
        ("date,text\n25/03/2019,a\n03/04/2019,b\n03/25/2019,c", "line 3: .*both '25/03/2019' and"),
        ("id,body\n1,a\n", "no header has a column named 'text'.*'body'.*--text-column"),
        ("text,Text\na,b\n", "line 1: 2 columns are named 'text'"),
        ('id,text\n1,a\n2,"b\n3,c\n', "line 3: a cell opens a quote"),
        ('id\ttext\n1\t"No," he said\n', "line 2: a cell opens a quote"),
        ("text\na\nbé\n".encode("cp1252"), "line 3: it is not UTF-8"),
        ("text\na\n".encode("utf-16"), "line 1: it is not UTF-8"),
        ("", "no header"),
    ],
)
def test_a_fault_of_the_whole_table_is_refused_before_any_row(tmp_path, content, message):
    (tmp_path / "a.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    with pytest.raises(EAEError, match=f"a.csv.*{message}"):
        read_items(tmp_path / "a.csv")


def test_a_named_column_must_be_there(read):
    with pytest.raises(EAEError, match="no column is named 'day'.*--date-column"):
        read(CLEAN, date="day")
    with pytest.raises(EAEError, match="--id-column has no effect"):
        read("Text.", "a.txt", id="no")


def test_a_row_with_too_many_cells_costs_no_other(read):
    first, second = read("id,text\n1,a, b\n2,c\n")
    assert "line 2: the row has 3 cells" in first and second == {"id": "2", "text": "c"}


def test_what_is_no_date_or_more_than_one_stays_in_meta(read, nlp):
    unknown, timed = read("date,text\nunknown,a\n25/03/2019 14:30,b\n")
    with pytest.warns(EAEWarning, match="'unknown' is not a date"):
        assert spacy_eae.to_record(spacy_eae.from_record(nlp, unknown))["meta"] == {
            "date": "unknown"
        }
    assert (timed["date"], timed["meta"]) == ("2019-03-25", {"date": "25/03/2019 14:30"})


def test_parquet_keeps_the_types_that_json_has(tmp_path, read):
    columns = {
        "ID": [7.0, None, None],
        "Text": ["a", None, None],
        "date": [datetime.datetime(2019, 3, 4), None, None],
        "tags": [["x"], [], None],
        "price": [Decimal("1.50"), None, None],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "made")
    assert read((tmp_path / "made").read_bytes(), "a.parquet") == [
        {"id": 7, "text": "a", "date": "2019-03-04", "meta": {"tags": ["x"], "price": "1.50"}},
        {"text": "", "meta": {"tags": [], "price": None}},
    ]
    with pytest.raises(EAEError, match="b.parquet: cannot read it as Parquet"):
        read(CLEAN, "b.parquet")
