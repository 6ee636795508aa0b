"""-a details=true and -a files= on sites of many shapes."""

import csv
import hashlib
import subprocess
from datetime import date

import pytest
from openpyxl import load_workbook
from warcio.archiveiterator import ArchiveIterator

from deepcrawl.demo.assize import Assize
from tests.crawling import BIN, command, crawl, crawl_together, logged, read_lines
from tests.details import sites
from tests.unattended.test_resume import Killing

WHOLE = {
    "linked": sites.Linked(),
    "stateful": sites.Stateful(),
    "tab in session": sites.TabInSession(),
    "drawn by script": sites.DrawnByScript(5),
    "dialogs": sites.Dialogs(6),
    "single page": sites.SinglePage(8),
}


def export(folder, *flags):
    words = [BIN / "deepcrawl", "export", "--dir", "state", *flags]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("details")


@pytest.fixture(scope="module")
def visited(folder):
    others = {
        "court": Assize(date.today()),
        "broken": sites.Broken(),
        "blocking": sites.Blocking(),
        "documents": sites.Documents(),
        "no pages": sites.Unlinked(12),
    }
    feeds = ("-O", "out.jsonl", "-O", "out.csv", "-O", "out.xlsx")
    return crawl_together(
        folder, WHOLE | others, *feeds, details="true", files="pdf", archive="true"
    )


def assert_own_details(site, records):
    got = {r["sku"]: (r.get("weight"), r.get("maker"), r.get("stock")) for r in records}
    assert got == {p["sku"]: (*sites.facts(p).values(), sites.stock(p)) for p in site.parts}
    assert len(records) == len(site.parts)


@pytest.mark.parametrize("name", WHOLE)
def test_each_record_gets_its_own_page_and_nothing_is_written(visited, name):
    visit = visited[name]
    assert visit.crawl.form["status"] == "complete", visit.crawl.form["reason"]
    assert_own_details(visit.site, visit.crawl.records)
    assert visit.site.writes == []


def test_a_page_costs_one_request(visited):
    visit = visited["linked"]
    opened = [request.path for request in visit.requests if request.path.startswith("/part/")]
    assert sorted(opened) == [f"/part/{part['sku']}" for part in visit.site.parts]


def test_postbacks_give_tabs_paged_tables_and_documents(visited, folder):
    visit = visited["court"]
    assert visit.crawl.form["status"] == "complete", visit.crawl.form["reason"]
    records = {record["case_number"]: record for record in visit.crawl.records}
    for case in visit.site.cases:
        record = records[case.number]
        assert (record["judge"], record["amount_claimed"]) == (case.judge, case.claim)
        assert record["_typed"]["filed"] == case.filings[0][0]
        assert tuple((p["name"], p["role"]) for p in record["parties"]) == case.parties
        assert tuple((f["date"], f["entry"]) for f in record["filings"]) == case.filings
        stored = [(folder / file["path"]).read_bytes() for file in record["_files"]]
        assert stored == [case.document(name) for name in case.documents]
    assert visit.site.writes == []


def test_missing_details_count_against_completeness(visited):
    result = visited["broken"].crawl
    missing = {
        record["sku"]: record["_missing"] for record in result.records if "_missing" in record
    }
    assert missing.keys() == {"P-1003", "P-1005"}
    assert "404" in missing["P-1003"]
    assert (result.status, result.form["status"], len(result.records)) == (1, "partial", 14)
    assert "2 records lack details" in result.form["reason"]


def test_a_block_on_a_records_page_ends_the_form(visited):
    visit = visited["blocking"]
    assert (len(visit.crawl.records), visit.crawl.form["status"]) == (10, "partial")
    assert "blocks robots" in visit.crawl.form["reason"]
    assert sum(request.path.startswith("/part/") for request in visit.requests) <= 20


def test_a_list_with_no_pages_says_so(visited):
    result = visited["no pages"].crawl
    assert (len(result.records), result.form["status"]) == (12, "partial")
    assert "no link or button" in result.form["reason"]
    assert visited["no pages"].site.writes == []


def test_documents_stay_in_their_folder_and_html_is_no_document(visited, folder):
    visit = visited["documents"]
    for record in visit.crawl.records:
        names = [file["url"].rpartition("/")[2] for file in record["_files"]]
        if record["sku"] == "P-1002":
            assert names == ["terms.pdf"]
            assert "an HTML page came in place" in record["_missing"]
            continue
        assert names == [f"{record['sku']}.pdf", "terms.pdf"]
        for file in record["_files"]:
            body = (folder / file["path"]).read_bytes()
            assert (file["size"], file["sha256"]) == (len(body), hashlib.sha256(body).hexdigest())
            assert (folder / file["path"]).resolve().parents[1] == folder / "state" / "files"
    asked = [request.path for request in visit.requests]
    assert asked.count("/files/terms.pdf") == 1
    assert not [path for path in asked if path.endswith(".zip")] + visit.site.writes
    assert visit.crawl.form["status"] == "partial"


def test_lists_get_a_file_or_a_sheet_each(visited, folder):
    court = visited["court"].crawl.records
    expected = [(r["_id"], p["name"], p["role"]) for r in court for p in r["parties"]]
    export(folder, "-O", "again.csv")
    for name in ("out", "again"):
        with (folder / f"{name}.parties.csv").open() as file:
            assert [(r["_parent"], r["name"], r["role"]) for r in csv.DictReader(file)] == expected
        assert "parties" not in (folder / f"{name}.csv").read_text().partition("\n")[0].split(",")
    heads, *rows = load_workbook(folder / "out.xlsx")["parties"].values
    assert (heads, rows) == (("name", "role", "_parent"), [(*e[1:], e[0]) for e in expected])


def test_the_archive_holds_each_page_without_cookies_and_reads_the_same_again(visited, folder):
    record = visited["court"].crawl.records[-1]
    for entry in (record["_source"]["archive"], record["_source"]["details_archive"][0]):
        path, _, offset = entry.partition("#")
        with (folder / "state" / path).open("rb") as file:
            file.seek(int(offset))
            assert record["case_number"].encode() in next(ArchiveIterator(file)).raw_stream.read()
    cookies = {r.cookie("session") for r in visited["court"].requests} - {""}
    with (folder / "state" / path).open("rb") as file:
        for entry in ArchiveIterator(file, check_digests="raise"):
            text = f"{entry.rec_headers}{entry.http_headers}{entry.raw_stream.read()}"
            assert not any(cookie in text for cookie in cookies)
    export(folder, "--reparse", "-O", "reparsed.jsonl")
    export(folder, "-O", "stored.jsonl")
    again, stored, first = (
        {r["_id"]: {**r, "_typed": None} for r in read_lines(folder / f"{name}.jsonl")}
        for name in ("reparsed", "stored", "out")
    )
    assert again == stored == first


def test_killed_runs_leave_no_record_bare_and_repeat_few_pages(tmp_path):
    site = sites.Linked(400)
    site.size = 100
    killing = Killing(site)
    with logged(killing) as (url, requests):
        words = command(tmp_path, "-O", "out.jsonl", url=url, details="true")
        for after in (160, 130):
            killing.kill_after(after, words, tmp_path)
        result = crawl(tmp_path, url=url, details="true")
    assert (result.summary["resumed"], result.form["status"]) == (True, "complete")
    assert_own_details(site, result.records)
    assert sum(request.path.startswith("/part/") for request in requests) < 400 + 2 * 70


def test_changes_include_details_and_since_last_opens_only_changed_rows(tmp_path):
    site = sites.Documents()
    del site.parts[:3]
    with logged(site) as (url, requests):
        arguments = {"url": url, "details": "true", "files": "pdf"}
        crawl(tmp_path, **arguments)
        site.weights["P-1004"] = "1 t"
        requests.clear()
        changes = crawl(tmp_path, only="changes", **arguments)
        assert not [request for request in requests if request.path.startswith("/files")]
        crawl(tmp_path, since="last", **arguments)
        site.parts[3]["price"] = "$1.00"
        requests.clear()
        later = crawl(tmp_path, since="last", **arguments)
    assert [(r["sku"], r["weight"], r["_change"]["old"]) for r in changes.records] == [
        ("P-1004", "1 t", {"weight": "34 kg"})
    ]
    assert [r.path for r in requests if r.path.startswith(("/part", "/files"))] == ["/part/P-1006"]
    assert [len(record["_files"]) for record in later.records] == [2] * 11
    assert all(record["maker"] for record in later.records)
