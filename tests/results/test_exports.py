"""Tables in each format, as Scrapy's feeds and from the store."""

import csv
import io
import json
import os
import subprocess
import sys
from datetime import UTC, date, datetime, time
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from deepcrawl import cli
from deepcrawl.errors import InputError
from deepcrawl.feeds.tables import table as tabular
from deepcrawl.feeds.tables import xlsx_file
from deepcrawl.feeds.tables.table import Table, check_format, write_table
from deepcrawl.results.model import Answer, Listing
from deepcrawl.store import traces
from deepcrawl.store.run import PageEntry, Run

AT = "2027-01-05T10:00:00Z"
RECORDS = [
    {
        "flight": "NX 214",
        "price": "$1,129.00",
        "_id": "a",
        "_typed": {
            "price": {"amount": "1129.00", "currency": "USD"},
            "day": "2027-03-04",
            "departs": "07:05",
        },
        "_source": {"url": "https://a.example/", "query": {"From": "OSL"}, "page": 1, "at": AT},
    },
    {
        "flight": "007",
        "gate": "B4",
        "stops": [{"at": "KEF"}],
        "_id": "b",
        "_typed": {"seats": 3},
        "_source": {"url": "https://a.example/", "query": {"Fare class": "Y"}, "page": 2, "at": AT},
    },
]
FORMULAS = [
    "=1+1",
    "+A1",
    "-2+3",
    "@SUM(A1)",
    " =A1",
    "\t=A1",
    "＝A1",
    "{=A1}",
    "<r><f>A1</f></r>",
    "https://a.example/",
]


def written(records, name, fields=None, **options):
    file = io.BytesIO()
    with Table(fields) as table:
        for record in records:
            table.add(record)
        write_table(table, name, file, **options)
    return file.getvalue()


def rows_in(content, name):
    if name == "csv":
        return list(csv.DictReader(io.StringIO(content.decode(), newline="")))
    if name == "parquet":
        return parquet.read_table(io.BytesIO(content)).to_pylist()
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))]
    return [dict(zip(rows[0], row, strict=True)) for rows in sheets for row in rows[1:]]


@pytest.mark.parametrize("name", tabular.FORMATS)
def test_every_column_of_every_record(name, monkeypatch):
    monkeypatch.setattr(tabular, "_BATCH", 3)
    rows = rows_in(written(RECORDS[:1] * 7 + RECORDS[1:], name), name)
    assert list(rows[0]) == [
        "flight", "price", "gate", "stops", "_query_from", "_query_fare_class", "_typed_price",
        "_typed_price_currency", "_typed_day", "_typed_departs", "_typed_seats", "_id",
        "_source_url", "_source_page", "_source_at",
    ]  # fmt: skip
    assert [row["_query_from"] or None for row in rows] == ["OSL"] * 7 + [None]
    assert [rows[-1][key] for key in ("flight", "gate", "stops")] == ["007", "B4", '[{"at":"KEF"}]']


@pytest.mark.parametrize("name", tabular.FORMATS)
def test_no_records_make_a_readable_file(name):
    assert rows_in(written([], name), name) == []


def test_parquet_has_types():
    first, second = rows_in(written(RECORDS, "parquet"), "parquet")
    assert (first["_typed_price"], second["_typed_seats"]) == (Decimal("1129.00"), 3)
    assert (first["_typed_day"], first["_typed_departs"]) == (date(2027, 3, 4), time(7, 5))
    assert first["_source_at"] == datetime(2027, 1, 5, 10, tzinfo=UTC)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2.5], [1.0, 2.5]),
        ([0, {"value": 1, "unit": "stop"}], [0, 1]),
        ([1, "2027-01-05"], ["1", "2027-01-05"]),
    ],
)
def test_a_column_of_mixed_types_loses_no_value(values, expected):
    rows = rows_in(written([{"_typed": {"x": value}} for value in values], "parquet"), "parquet")
    assert [row["_typed_x"] for row in rows] == expected


def test_workbooks_have_numbers_and_dates():
    old = {"_typed": {"day": "1850-01-01"}}
    rows = rows_in(written([*RECORDS, old], "xlsx"), "xlsx")
    assert (rows[0]["_typed_price"], rows[0]["_typed_day"]) == (1129, datetime(2027, 3, 4))
    assert rows[2]["_typed_day"] == "1850-01-01"


def test_no_text_becomes_a_formula_in_a_workbook():
    content = written([{"=A1": text} for text in FORMULAS], "xlsx")
    (cells,) = openpyxl.load_workbook(io.BytesIO(content)).active.columns
    assert [cell.value for cell in cells] == ["=A1", *FORMULAS]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_no_text_becomes_a_formula_in_csv():
    harmless = [*FORMULAS[7:], "-4", "+1,234.5", "-", "a=b"]
    rows = rows_in(written([{"=A1": text} for text in FORMULAS[:7] + harmless], "csv"), "csv")
    assert [row["'=A1"] for row in rows] == [f"'{text}" for text in FORMULAS[:7]] + harmless


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1), max_size=4)
)
def test_csv_keeps_any_text(texts):
    rows = rows_in(written([{"x": text} for text in texts], "csv"), "csv")
    assert all(row["x"] in (text, f"'{text}") for row, text in zip(rows, texts, strict=True))


def test_what_passes_a_workbooks_limits_goes_on(monkeypatch):
    monkeypatch.setattr(xlsx_file, "MOST_ROWS", 3)
    long = "x" * 40_000
    rows = rows_in(written([{"a": long, "b": str(n)} for n in range(5)], "xlsx"), "xlsx")
    assert [row["b"] for row in rows] == list("01234")
    assert rows[4]["a"] + rows[4]["a (continued 1)"] == long


def test_scrapys_options():
    content = written(
        RECORDS, "csv", {"gate": "Gate", "_query_from": "From"}, delimiter=";", encoding="utf-8-sig"
    )
    assert content == "\ufeffGate;From\r\n;OSL\r\nB4;\r\n".encode()


def test_what_cannot_be_written_is_refused(monkeypatch):
    with pytest.raises(InputError, match="-O replaces it"):
        check_format("xlsx", appending=True)
    monkeypatch.setattr(tabular, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"pip install '\.\[parquet\]'"):
        check_format("parquet")


SPIDER = """
import json, scrapy
class Given(scrapy.Spider):
    name = "given"
    storage = "deepcrawl.feeds.storage.PublishedFile"
    custom_settings = {"FEED_STORAGES": {"": storage, "file": storage}}
    async def start(self):
        for record in json.loads(self.records):
            yield record
"""


def test_feeds_and_adding_to_a_csv_file(tmp_path):
    (tmp_path / "given.py").write_text(SPIDER)
    (tmp_path / "out.csv").write_text("note,flight\nold,NX 1\n")
    feeds = [word for name in tabular.FORMATS for word in ("-o", f"out.{name}")]
    consoles = ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"]
    subprocess.run(
        [
            sys.executable,
            "-m",
            "scrapy",
            "runspider",
            "given.py",
            "-a",
            f"records={json.dumps(RECORDS)}",
            "-s",
            "FEED_MODE=append",
            *consoles,
            *feeds,
        ],
        cwd=tmp_path,
        env=os.environ
        | {
            "SCRAPY_SETTINGS_MODULE": "deepcrawl.settings",
            "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": "",
        },
        check=True,
        capture_output=True,
    )
    found = {
        name: rows_in((tmp_path / f"out.{name}").read_bytes(), name) for name in tabular.FORMATS
    }
    assert [(r["note"], r["flight"], r["gate"]) for r in found.pop("csv")] == [
        ("old", "NX 1", ""),
        ("", "NX 214", ""),
        ("", "007", "B4"),
    ]
    assert [[row["gate"] for row in rows] for rows in found.values()] == [[None, "B4"]] * 2


@pytest.fixture
def export(tmp_path, monkeypatch, capsys):
    """Runs the command beside a store with a finished run, an interrupted one and an empty one."""
    days = [["03/04/2027", "13/04/2027"], ["01/01/2020"], []]
    for pages, state in zip(days, ("finished", "interrupted", "failed"), strict=True):
        run = Run(
            tmp_path / ".deepcrawl", "forms", "job", {"url": "https://a.example/"}, date(2027, 1, 5)
        )
        run.start_form("f", "a.example", "https://a.example/", "")
        query = run.start_query("f", {}, {"From": "OSL"})
        for number, day in enumerate(pages, 1):
            entry = PageEntry(query, number, "https://a.example/", AT, Listing(Answer.ROWS), None)
            run.write_page(entry, [(number, f"id{number}", "", {"day": day}, None)], [number])
        run.end(state)
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["deepcrawl", "export", *arguments])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, *capsys.readouterr()

    return command


def test_a_stored_record_is_typed_by_all_pages(export):
    status, out, _ = export("--run", "1")
    assert (status, json.loads(out.splitlines()[0])) == (
        0,
        {
            "day": "03/04/2027",
            "_id": "id1",
            "_typed": {"day": "2027-04-03"},
            "_source": {
                "url": "https://a.example/",
                "form": "f",
                "query": {"From": "OSL"},
                "page": 1,
                "at": AT,
            },
        },
    )


@pytest.mark.parametrize("name", tabular.FORMATS)
def test_the_latest_run_with_records_is_the_default(export, tmp_path, name):
    status, _, said = export("-O", f"new/out.{name}")
    assert (status, said) == (
        0,
        f"Wrote 1 record to new/out.{name} from run 2, which is not finished (interrupted).\n",
    )
    (row,) = rows_in((tmp_path / f"new/out.{name}").read_bytes(), name)
    assert (row["day"], row["_query_from"]) == ("01/01/2020", "OSL")


def test_listing_runs(export):
    _, out, _ = export("--list", "-s", "DEEPCRAWL_DIR=.deepcrawl")
    assert [line.split()[2:4] for line in out.splitlines()] == [
        ["finished", "2"],
        ["interrupted", "1"],
        ["failed", "0"],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-O", "out.csv", "--run", "9"], "has no run 9"),
        (["-O", "out.csv", "--dir", "elsewhere"], "no store in elsewhere"),
        (["-O", "out.csv", "--format", "xslx"], "Did you mean 'xlsx'?"),
        (["-O", "out"], "out has no ending"),
        (["-O", "out.csv/inner.csv"], "cannot be written"),
    ],
)
def test_bad_input_leaves_the_target_alone(export, tmp_path, arguments, message):
    (tmp_path / "out.csv").write_text("old")
    status, _, said = export(*arguments)
    assert (status, message in said) == (1, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == [".deepcrawl", "out.csv"]
    assert (tmp_path / "out.csv").read_text() == "old"


def test_a_change_and_its_old_values_are_plain_columns():
    change = {"kind": "changed", "old": {"price": "$5.00"}}
    record = {"price": "$6.00", "_change": change, "_first_seen": AT}
    (row,) = rows_in(written([record], "parquet"), "parquet")
    assert row == {
        "price": "$6.00",
        "_change": "changed",
        "_first_seen": datetime.fromisoformat(AT),
        "_old_price": "$5.00",
    }


def test_a_pipelines_list_of_words_stays_in_its_cell():
    record = {"_id": "a", "_files": [{"path": "x.pdf"}], "tags": ["new", "used"]}
    with Table(lists_apart=True) as table:
        table.add(record)
        assert (list(table.lists), *table.batches()) == (["_files"], [['["new","used"]', "a"]])


def test_queries_come_in_the_order_of_the_users_rows(export, tmp_path):
    names = ["red", "grey", "blue", "red"]
    rows = [{"Customer": f"C{number}", "Name": name} for number, name in enumerate(names)]
    run = Run(tmp_path / ".deepcrawl", "forms", "job", {}, date(2027, 1, 5))
    run.start_form("f", "a.example", "https://a.example/", "")
    run.update_form("f", wanted={"rows": rows, "asks": [[{"?name": name} for name in names]]})
    for name in ("blue", "a trial", "red", "Blue"):
        run.start_query("f", [["name", [name]]], {"Name": name})
    run.end("finished")
    found = map(json.loads, export("--queries")[1].splitlines())
    assert [(t.get("Customer"), t["_source"]["query"].get("Name")) for t in found] == [
        ("C0", "red"),
        ("C1", None),
        ("C2", "blue"),
        ("C2", "Blue"),
        ("C3", "red"),
        (None, "a trial"),
    ]


def test_joining_queries_to_days_does_not_compare_each_with_each(monkeypatch):
    days = [str(date.fromordinal(738_000 + step)) for step in range(300)]
    queries = [{"values": [], "shown": {}, "marks": [[day], []]} for day in days]
    folded = []
    monkeypatch.setattr(traces, "fold", lambda text: folded.append(text) or text)
    assert traces._joined(queries, [{"?day": day} for day in days]) == [[n] for n in range(300)]
    assert len(folded) < 10 * len(days)
