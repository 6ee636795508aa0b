"""Recipes, reading an archive again, and the trace of each query."""

import csv
import re
import subprocess

import pytest

from deepcrawl.corrections.columns import renamed
from deepcrawl.corrections.pins import ColumnPin, load_pins
from deepcrawl.corrections.selectors import select
from deepcrawl.demo.sample import Paged
from deepcrawl.errors import InputError
from deepcrawl.results.document import parse
from tests.catalogue import Catalogue, table_rows
from tests.crawling import BIN, crawl, logged, read_lines
from tests.details.sites import Linked


def deepcrawl(folder, *words):
    words = [BIN / "deepcrawl", *words, "--dir", "state"]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)


class TwoLists(Linked):
    """Its dates could be either way round, and a list of suppliers stands beside its parts."""

    def __init__(self):
        super().__init__(12)
        for number, part in enumerate(self.parts, 1):
            part["price"] = f"{number:02}/03/2024"

    def listing(self, rows):
        heads = "<tr><th>SKU</th><th>Name</th><th>Kind</th><th>Added</th></tr>"
        suppliers = "".join(
            f'<li><b class="firm">Firm {p["sku"][2:]}</b> <i class="since">{p["price"]}</i></li>'
            for p in rows[:4]
        )
        return f'<table>{heads}{table_rows(rows)}</table><ul id="suppliers">{suppliers}</ul>'


@pytest.fixture(scope="module")
def archived(tmp_path_factory):
    """The server has stopped by the time a test runs."""
    folder = tmp_path_factory.mktemp("archived")
    with logged(TwoLists()) as (url, _):
        recipe = deepcrawl(folder, "recipe", url).stdout
        result = crawl(folder, url=url, archive="true")
    assert result.status == 0, result.log
    return folder, recipe, result.records


def reparsed(folder, recipe):
    (folder / "recipe.toml").write_text(recipe)
    done = deepcrawl(folder, "export", "--reparse", "--recipe", "recipe.toml", "-O", "again.jsonl")
    assert done.returncode == 0, done.stderr
    return read_lines(folder / "again.jsonl")


def test_a_recipe_with_every_guess_pinned_changes_nothing(archived):
    folder, recipe, records = archived
    assert len(recipe.splitlines()) < 30
    assert reparsed(folder, re.sub(r"(?m)^# (?=\S+ = )", "", recipe)) == records


def test_a_name_and_a_date_order_are_corrected_with_no_network(archived):
    folder, recipe, records = archived
    again = reparsed(folder, f'{recipe}added = {{ name = "day", date_order = "dmy" }}\n')
    assert [r["_typed"]["day"] for r in again] == [f"2024-03-{n:02}" for n in range(1, 13)]
    assert [(r["_id"], r["day"]) for r in again] == [(r["_id"], r["added"]) for r in records]
    assert "added" not in again[0]
    again = reparsed(folder, f'{recipe}added = {{ date_order = "mdy" }}\n')
    assert again[0]["_typed"]["added"] == "2024-01-03"


def test_a_pinned_selector_reads_other_records_from_the_archive(archived):
    pins = 'records = "#suppliers li"\n[columns]\nsince = { name = "day", date_order = "dmy" }'
    again = reparsed(archived[0], pins)
    assert (again[0]["firm"], again[0]["_typed"]["day"]) == ("Firm 1000", "2024-03-01")
    assert {"Firm 1003", "Firm 1011"} <= {record["firm"] for record in again}


@pytest.mark.parametrize(
    ("pin", "named"),
    [('records = "li.gone"', "records = 'li.gone'"), ('columns.adde.name = "x"', "columns.adde")],
)
def test_a_pin_that_matches_nothing_fails_by_name(archived, pin, named):
    (archived[0] / "broken.toml").write_text(pin)
    done = deepcrawl(archived[0], "export", "--reparse", "--recipe", "broken.toml", "-O", "no.csv")
    assert (done.returncode, named in done.stderr) == (1, True), done.stderr
    assert not (archived[0] / "no.csv").exists()


class Redesigned(Catalogue):
    """Neither its total nor its next page is called so."""

    total_id = "sum"

    def results(self, request, paged):
        text = super().results(request, paged)
        return re.sub(r"<p>(\d+) results", rf'<p id="{self.total_id}">Σ \1', text)

    def paged(self, request):
        return Paged(self.matching(request.values), request.number("leaf", 1), 10)

    def next_link(self, request, number):
        kind = request.values.get("kind", "")
        return f'<a id="on" href="/search?kind={kind}&leaf={number}">Tally-ho</a>'


def test_a_crawl_obeys_its_pins_and_fails_when_one_stops_matching(tmp_path):
    site = Redesigned(25)
    with logged(site) as (url, requests):
        (tmp_path / "r.toml").write_text(f"""url = "{url}"
            records = "tbody tr"\nnext = "#on"\ntotal = "//p[@id='sum']"\nkey = "part"
            [fields]\nName = {{ role = "unrelated" }}
            [columns]\nsku = {{ name = "part" }}\nprice = {{ type = "text" }}""")
        result = crawl(tmp_path, recipe="r.toml")
        site.total_id = "amount"
        later = crawl(tmp_path, recipe="r.toml")
    assert result.column("part") == [part["sku"] for part in site.parts]
    assert (result.form["status"], "25" in result.form["reason"]) == ("complete", True)
    assert not any(record["_typed"] for record in result.records)
    assert not any(request.values.get("name") for request in requests)
    assert (later.status, later.form["status"]) == (1, "failed")
    assert "pin total" in later.form["reason"]
    assert deepcrawl(tmp_path, "export", "--run", "1", "-O", "first.jsonl").returncode == 0
    assert read_lines(tmp_path / "first.jsonl") == result.records


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('form = "a"\nrecords = tr', "line 2"),
        ('\nrecord = "tr"', r"record \(line 2\) is no key of a recipe. Did you mean 'records'"),
        ('next = "a[["', r"next \(line 1\): it is not valid CSS"),
        ('total = "//p["', "not valid XPath"),
        ('[columns]\n\nday = { date_order = "ydm" }', r"columns.day.date_order \(line 3\)"),
        ('[columns]\nrecords = "tr"', "above the first"),
        ('[columns]\nday = "when"', r"columns.day \(line 2\) takes a table"),
        ('[columns]\na.name = "x"\nb.name = "x"', "two columns are named 'x'"),
        ('columns.a.name = "_id"', "underscore"),
    ],
)
def test_a_mistake_is_reported_with_its_line_or_key(tmp_path, text, said):
    (tmp_path / "r.toml").write_text(text)
    with pytest.raises(InputError, match=said):
        load_pins(str(tmp_path / "r.toml"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recipe_is_read_as_an_editor_saved_it(tmp_path, encoding):
    text = '[columns]\r\nday = { name = "Tag ü", type = "Date", date_order = "DD/MM/YYYY" }\r\n'
    (tmp_path / "r.toml").write_bytes(text.encode(encoding))
    pin = load_pins(str(tmp_path / "r.toml")).columns["day"]
    assert (pin.name, pin.type, pin.date_order) == ("Tag ü", "date", "dmy")


class Moody(Catalogue):
    def on_search(self, request):
        name = request.values.get("name")
        if name == "x":
            return f'<p class="error">Please enter at least 3 characters.</p>{self.form(request)}'
        if name == "part":
            said = "<p>35 results. Only the first 10 are shown.</p>"
            return said + self.listing(self.parts[:10])
        return super().on_search(request)


def test_each_row_of_the_users_list_leaves_a_trace(tmp_path):
    site = Moody()
    asked = ["red", "pink", "x", "part", "red", "blue", "grey"]
    lines = (f"C{n};{name};Bolt" for n, name in enumerate(asked))
    (tmp_path / "list.csv").write_text("\n".join(["Customer;Name;Kind", *lines]))
    with logged(site) as (url, _):
        result = crawl(
            tmp_path,
            "-s",
            "CONCURRENT_REQUESTS_PER_DOMAIN=1",
            url=url,
            values="list.csv",
            max_queries=4,
        )
    assert deepcrawl(tmp_path, "export", "--queries", "-O", "queries.csv").returncode == 0
    with (tmp_path / "queries.csv").open() as file:
        traces = {row["Customer"]: row for row in csv.DictReader(file)}
    outcomes = [traces[f"C{n}"]["_outcome"] for n in range(len(asked))]
    assert outcomes == ["rows", "none", "rejected", "capped", "rows", "not tried", "not tried"]
    red = [r["_id"] for r in result.records if r["_source"]["query"]["Name"] == "red"]
    assert re.findall(r"\w+", traces["C4"]["_ids"]) == red
    assert (traces["C4"]["_total"], traces["C4"]["_query_name"]) == (str(len(red)), "red")
    assert traces["C1"]["_source_at"]


def test_a_displaced_column_overwrites_no_other():
    record = {"text": "a", "price": "b", "price_2": "c", "_change": {"old": {"price_2": "d"}}}
    assert renamed(record, {"text": ColumnPin(name="price")}) == {
        "price": "a",
        "price_2": "b",
        "price_3": "c",
        "_change": {"old": {"price_3": "d"}},
    }
    pins = {"x": ColumnPin(name="price"), "y": ColumnPin(name="price_2")}
    expected = {"price": "a", "price_2": "b", "price_3": "c"}
    assert renamed({"x": "a", "y": "b", "price": "c"}, pins) == expected


def test_a_selected_text_stands_for_the_element_that_holds_it():
    document = parse("<p><b>Found</b> 312 parts</p>", "https://a.example/")
    assert [element.tag for element in select("//p/text()", document)] == ["p"]
    assert [element.tag for element in select("//b/text()", document)] == ["b"]
