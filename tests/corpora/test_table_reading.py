import csv
import datetime
import gzip
import io
from decimal import Decimal

import openpyxl
import pandas
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import spacy_eae
from spacy_eae.corpora.sheets import decoding, excel
from spacy_eae.corpora.sheets.header import Columns
from spacy_eae.corpora.sources import read_items
from spacy_eae.errors import EAEError, EAEWarning

CLEAN = 'id,date,text,desk\n007,2019-03-25,"One, ""two"";\nthree",=A1\n8,2019-04-03,Four,\n'
RECORDS = [
    {"id": "007", "date": "2019-03-25", "text": 'One, "two";\nthree', "meta": {"desk": "=A1"}},
    {"id": "8", "date": "2019-04-03", "text": "Four", "meta": {"desk": ""}},
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", encoding=None, **columns):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        items = read_items(tmp_path / name, Columns(**columns), encoding)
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
        f"Format:,Text,,\n{CLEAN}",
        f"```csv\n{CLEAN}```\n",
        f"Article,,,Source\n{CLEAN}-,-,,-\nTotal,,,2\n",
        CLEAN.replace("\n8", "\nid,date,text,desk\n8"),
        "Articles, March\nSource:;Post\n" + separated(";"),
        *(
            CLEAN.replace("2019-03-25", first).replace("2019-04-03", second)
            for first, second in [
                ("25/03/2019", "03/04/2019"),
                ("3/25/19", "4/3/19"),
                ("25.03.2019", "3.4.2019"),
                ('"March 25, 2019"', "3 Apr 2019"),
                ("20190325", "03-Apr-19"),
                ("Mon 3/25/2019", "4/3/2019"),
                ("43549", "43558"),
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
        ("id,body\n1,a\n", "line 1: no column is named 'text'.*'body'.*--text-column"),
        (
            "id,kind,body\n1,video,Rebels shelled.\n2,text,Police came.\n3,text,A bomb.\n",
            "line 1: no column is named 'text'",
        ),
        (",kind,body\n0,text,a\n", "line 1: no column is named 'text'"),
        ("name,type,note\ndate,text,a\n", "line 1: no column is named 'text'"),
        ("id;body\n1;A film, text, or song\n", "line 1: no column is named 'text'"),
        ("id,kind,body\n\n2,text,Police came.\n", "line 1: no column is named 'text'"),
        ('id\ttext\n2\t"d\nand \\"e\\""\n', "line 2: a cell opens a quote"),
        ("text\nJosé’s\n".encode() + b"It\x92s over.\n", "line 2: it is UTF-8, and another"),
        ("body\na\ntext\nb\n", "line 1: no column is named 'text'"),
        ('id,text\n1,"We are shocked\n2,A bomb\n3,It is 12"\n', "line 2: .*closes 2 lines below"),
        ("text,Text\na,b\n", "line 1: 2 columns are named 'text'"),
        ('id,text\n1,a\n2,"b\n3,c\n', "line 3: a cell opens a quote"),
        ("text\n“é”, “ü” and “ñ”\nb".encode() + b"\x81\n", "line 3: it is not text in utf-8"),
        (b"PK\3\4\0\0\0\x08" * 9, "line 1: it is not text.*--encoding"),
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


@pytest.mark.parametrize(
    "cells, dates",
    [
        (["Tue 4/2/2019", "Thu 3/14/2019", "04/02/2019 - 09:30"], ["04-02", "03-14", "04-02"]),
        (["Mon, 03/04/2019 - 10:30", "Mon, 03/25/2019 - 09:00"], ["03-04", "03-25"]),
        (["2019-03-04Z", "2019-03-04 5pm"], ["03-04", "03-04"]),
        (["43538", "Thu Mar 14 23:30:00 +0000 2019"], ["03-14", "03-14"]),
    ],
)
def test_every_form_of_date_obeys_its_columns_order(read, cells, dates):
    records = read("date;text\n" + "".join(f"{cell};a\n" for cell in cells))
    assert [record["date"] for record in records] == [f"2019-{date}" for date in dates]


def test_a_quarter_gets_no_day_and_two_digits_no_future(read):
    records = read("date,text\nQ3 2019,a\n14/03/65,b\n11/22/63,c\n")
    assert [record["date"] for record in records] == ["Q3 2019", "1965-03-14", "1963-11-22"]


@pytest.mark.parametrize(
    "content, name",
    [
        ("id;text;Place, region\n1;a;Leeds\n", "Place, region"),
        ("id\ttext\tplace, country\n1\ta\tLeeds\n", "place, country"),
        ('id,"Source\n(name)",text\n1,Leeds,a\n', "Source (name)"),
    ],
)
def test_a_header_may_hold_a_comma_or_a_line_break(read, content, name):
    assert read(content) == [{"id": "1", "text": "a", "meta": {name: "Leeds"}}]


@pytest.mark.parametrize(
    "content",
    [
        "Articles, March\nid,text\n1,a\n",
        "Articles\n\ntext\na\n",
        "Source:,Post\n\ntitle,text\nb,a\n",
        "sep=,\n# Exported\ntext\na\n",
    ],
)
def test_a_title_above_a_narrow_table(read, content):
    assert [record["text"] for record in read(content)] == ["a"]


@pytest.mark.parametrize("frame", ["{id}\t{text}", "{text}\t{id}", "{id}\t{text}\tdesk"])
@pytest.mark.parametrize(
    "texts",
    [
        ['"We are shocked, the mayor said.', "A bomb.", 'The pipe measured 12"', "An arrest."],
        ['"We are shocked," the mayor said.', "A bomb."],
        ['"Yes," he said, "no"', '"It never closes', "A bomb."],
    ],
)
def test_a_quote_in_a_tsv_is_text_unless_it_encloses_its_cell(read, frame, texts):
    lines = [frame.format(id=i or "id", text=text) for i, text in enumerate(["text", *texts])]
    assert [record["text"] for record in read("\n".join(lines), "a.tsv")] == texts


@settings(max_examples=200)
@given(
    st.lists(
        st.lists(st.sampled_from(['"', ",", ";", "\n", "\r\n", " ", "é", "a b", "2,000 men"])),
        min_size=1,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "cp1252", "utf-16"]),
    st.permutations(["id", "text", "desk"]),
)
def test_what_a_spreadsheet_writes_is_read_back(
    tmp_path_factory, parts, separator, encoding, names
):
    rows = [{"id": f"{i}", "text": f"“{''.join(one)}", "desk": "x"} for i, one in enumerate(parts)]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, names, delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
    assert [item.record["text"] for item in read_items(path)] == [row["text"] for row in rows]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le", "utf-8"])
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_the_encodings_that_excel_saves_however_late_they_show(read, monkeypatch, encoding, name):
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 64)
    texts = ["Plain words."] * 20 + ["“Café” – £5"]
    content = "id\ttext\r\n" + "".join(f"{i}\t{text}\r\n" for i, text in enumerate(texts))
    assert [record["text"] for record in read(content.encode(encoding), name)] == texts


def test_a_named_encoding_overrules(read):
    for content, name in (("text\nŁódź", "a.csv"), ("Łódź", "a.txt")):
        assert read(content.encode("cp1250"), name, "cp1250")[0]["text"] == "Łódź"
    with pytest.raises(EAEError, match="--encoding base64 is unknown"):
        read(CLEAN, encoding="base64")
    with pytest.raises(EAEError, match="--encoding has no effect"):
        read("{}", "a.jsonl", "cp1252")


def test_a_txt_file_is_a_sheet_only_if_it_looks_like_one(read, tmp_path):
    with pytest.raises(EAEError, match="a.txt: it looks like a tab-delimited sheet.*--text-column"):
        read("No.\tWhat happened?\n1\ta\n", "a.txt")
    assert read("id\tbody\n1\ta\n", "a.txt", text="body") == [{"id": "1", "text": "a"}]
    for prose in [
        "\tOne.\n\tTwo.\n",
        "1.\tOne.\n2.\tTwo.\n",
        "•\tOne\n•\tTwo",
        "Print|Text|Share\nOne.",
        "Send a photo, text, or film\nNow.\n",
    ]:
        assert read(prose, "a.txt") == [{"id": "a.txt", "text": prose}]
    (tmp_path / "a.txt").write_text("id\ttext\n1\ta\n")
    assert "a.txt: it is a sheet" in next(read_items(tmp_path)).error


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this file"])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_workbook_gives_what_its_cells_show(read):
    rows = [
        ["Articles"],
        [],
        ["ID", "Date", "Text", "lon"],
        [7, datetime.date(2019, 3, 4), "One_x000D_\ntwo", -1.549],
        [8, datetime.date(2019, 3, 1), 1984, None, "unnamed"],
        [9, datetime.datetime(2019, 3, 4, 9, 30), "c"],
    ]
    book = workbook(News=rows)
    book["News"]["A4"].number_format, book["News"]["B5"].number_format = "000", "mmm-yy"
    assert read(saved(book), "a.xlsx") == [
        {"id": "007", "date": "2019-03-04", "text": "One\r\ntwo", "meta": {"lon": -1.549}},
        {"id": 8, "date": "2019-03", "text": "1984", "meta": {"lon": None, "column 5": "unnamed"}},
        {
            "id": 9,
            "date": "2019-03-04",
            "text": "c",
            "meta": {"Date": "2019-03-04T09:30:00", "lon": None},
        },
    ]


def test_a_workbook_that_is_in_doubt_damaged_or_too_large_is_refused(read, monkeypatch):
    book = workbook(Raw=[["text"], ["a"]], Clean=[["text"], ["b"]])
    with pytest.raises(EAEError, match=r"a.xlsx: the worksheets \['Raw', 'Clean'\]"):
        read(saved(book), "a.xlsx")
    book["Raw"].sheet_state = "hidden"
    assert read(saved(book), "a.xlsx") == [{"text": "b"}]
    with pytest.raises(EAEError, match="a.xlsx: cannot read it as an Excel workbook"):
        read(CLEAN, "a.xlsx")
    monkeypatch.setattr(excel, "MAX_WORKBOOK_BYTES", 100)
    with pytest.raises(EAEError, match="unpacked, it has more than 100 bytes"):
        read(saved(book), "a.xlsx")


@pytest.mark.parametrize("ids", [range(101, 103), [101, 102], [5, 1234567890123456789]])
def test_parquet_has_the_index_of_pandas(read, ids):
    table = pandas.DataFrame({"text": ["a", "b"]}, index=pandas.Index(ids, name="id"))
    assert [record["id"] for record in read(table.to_parquet(), "a.parquet")] == list(ids)


def test_parquet_periods_and_dates_out_of_range(read):
    periods = {"date": "M", "day": "D", "quarter": "Q"}
    columns = {
        name: pandas.period_range("2019-03-04", periods=1, freq=f) for name, f in periods.items()
    }
    (record,) = read(pandas.DataFrame(columns | {"text": "a"}).to_parquet(), "a.parquet")
    assert (record["date"], record["meta"]) == (
        "2019-03",
        {"day": "2019-03-04", "quarter": "2019Q1"},
    )
    seen = pyarrow.array([0, -719528], pyarrow.date32())
    pyarrow.parquet.write_table(
        pyarrow.table({"text": ["a", "b"], "seen": seen}), file := io.BytesIO()
    )
    assert [r["meta"]["seen"] for r in read(file.getvalue(), "a.parquet")] == [
        "1970-01-01",
        "0000-01-01",
    ]


@pytest.mark.parametrize("name", ["table.parquet", "table"])
def test_a_parquet_folder_with_its_partitions(tmp_path, name):
    table = pandas.DataFrame({"text": ["a", "b"], "date": ["2019-03-04", "2019-03-05"]})
    table.to_parquet(tmp_path / name, partition_cols=["date"])
    pandas.DataFrame({"desk": ["x"], "text": ["c"]}).to_parquet(tmp_path / name / "later.parquet")
    (tmp_path / name / "_SUCCESS").touch()
    assert [item.record for item in read_items(tmp_path / name)] == [
        {"text": "a", "date": "2019-03-04"},
        {"text": "b", "date": "2019-03-05"},
        {"text": "c", "meta": {"desk": "x"}},
    ]


def test_the_parts_of_a_folder_do_not_each_count_the_whole_tables_range(tmp_path):
    table = pandas.DataFrame({"text": list("abcd"), "part": [1, 2, 1, 2]}).rename_axis("id")
    table.to_parquet(tmp_path / "a", partition_cols=["part"])
    assert ["id" in item.record for item in read_items(tmp_path / "a")] == [False] * 4


@pytest.mark.parametrize(
    "name, content, text",
    [
        ("a.tsv", 'id\ttext\n1\t"{}"\n', "One.\n\tTwo.\n\tThree."),
        ("a.tsv", "text\n{}\n", '"We will fight," he said.'),
        ("a.csv", 'id,text\n1,"{}"\n', "A timeline.\n2011, protests.\n2012, war."),
    ],
)
def test_a_text_that_looks_like_rows_stays_whole(read, name, content, text):
    assert [record["text"] for record in read(content.format(text), name)] == [text]
