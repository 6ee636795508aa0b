"""Later runs of a job: its stored recipe, its changes and its history."""

import json
import sqlite3
import subprocess
from datetime import date, timedelta

from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, asked, parts
from tests.crawling import BIN, assert_each_row_once, crawl, logged

NO_BROWSER = ("-s", "DEEPCRAWL_CHROMIUM=/nowhere")


class Ageing(Catalogue):
    """Its rows show a rank and an age, which are no change."""

    any_kind = False
    broken_kind = None
    minutes = 5

    def results(self, request, paged):
        if request.values["kind"] == self.broken_kind:
            return Response("", 500)
        return super().results(request, paged)

    def listing(self, rows):
        shown = super().listing([row | {"seen": f"{self.minutes} minutes ago"} for row in rows])
        return shown.replace("<th>Price</th>", "<th>Price</th><th>Updated</th>")


def changes(result):
    return {record["sku"]: record["_change"] for record in result.records}


def test_changes_are_exactly_the_edits_and_need_no_browser(tmp_path):
    site = Ageing(60)
    with logged(site) as (url, _):
        first = crawl(tmp_path, url=url, only="changes")
        site.minutes = 9
        unchanged = crawl(tmp_path, *NO_BROWSER, url=url, only="changes")
        gone, edited, old_price = site.parts.pop(7), site.parts[20], site.parts[20]["price"]
        edited["price"] = "$1.00"
        site.parts.insert(0, added := parts(61)[-1])
        second = crawl(tmp_path, *NO_BROWSER, url=url, only="changes")
        site.broken_kind = "Gear"
        faulty = crawl(tmp_path, url=url, only="changes")
        site.broken_kind = None
        mended = crawl(tmp_path, url=url, only="changes")
    assert list(changes(first).values()) == [{"kind": "new"}] * 60
    assert (unchanged.status, unchanged.form["status"], unchanged.records) == (0, "complete", [])
    assert changes(second) == {
        added["sku"]: {"kind": "new"},
        edited["sku"]: {"kind": "changed", "old": {"price": old_price}},
        gone["sku"]: {"kind": "gone"},
    }
    assert (faulty.status, faulty.records, mended.records) == (1, [], [])

    words = [BIN / "deepcrawl", "export", "--history", "--dir", tmp_path / "state"]
    history = list(map(json.loads, subprocess.check_output(words).splitlines()))
    assert len(history) == 62
    before, after = (version for version in history if version["sku"] == edited["sku"])
    assert (before["price"], before["_state"], after["price"], after["_state"]) == (
        old_price,
        "replaced",
        "$1.00",
        "current",
    )
    assert before["_first_seen"] < before["_last_seen"] < after["_first_seen"] < after["_last_seen"]
    assert [version["sku"] for version in history if version["_state"] == "gone"] == [gone["sku"]]


def test_a_redesign_is_learned_again_and_its_losses_are_flagged(tmp_path):
    def cards(rows):
        spans = '<li><b class="sku">{sku}</b> <i class="name">{name}</i> <span class="cost">{price}</span></li>'
        return f"<ul>{''.join(spans.format(**row) for row in rows)}</ul>"

    site = Catalogue(90)
    with logged(site) as (url, _):
        before = crawl(tmp_path, url=url)
        site.listing = cards
        restyled = crawl(tmp_path, url=url)
        site.method, site.parts = "post", site.parts[:30]
        rebuilt = crawl(tmp_path, url=url)
    assert_each_row_once(restyled.records, [{part["sku"], part["price"]} for part in parts(90)])
    assert all(
        all(text for name, text in record.items() if name[0] != "_") for record in restyled.records
    )
    assert restyled.column("_id") == before.column("_id")
    assert "no longer fills these columns: kind" in restyled.summary["alerts"][0]
    assert len(rebuilt.records) == 30
    assert "gave 30 records, and 90 in the run before" in rebuilt.log


class Filings(Catalogue):
    extra_fields = """<label>Filed from <input type="date" name="since"></label>
        <label>Filed to <input type="date" name="until"></label>"""

    def __init__(self):
        super().__init__(80)
        for age, part in enumerate(self.parts):
            part["filed"] = str(date.today() - timedelta(age))

    def matching(self, values):
        since, until = values.get("since") or "0", values.get("until") or "9"
        return [part for part in super().matching(values) if since <= part["filed"] <= until]

    def listing(self, rows):
        return super().listing(rows).replace("<th>Price</th>", "<th>Price</th><th>Filed</th>")


def test_since_last_searches_from_the_last_run_with_an_overlap(tmp_path):
    site = Filings()
    with logged(site) as (url, requests):
        first = crawl(tmp_path, url=url, since="last", only="changes")
        with sqlite3.connect(tmp_path / "state" / "store.sqlite") as store:
            store.execute("UPDATE runs SET today = ?", [str(date.today() - timedelta(2))])
        store.close()
        site.parts[1]["name"] = "amended part"
        requests.clear()
        second = crawl(tmp_path, url=url, since="last", only="changes")
    assert len(first.records) == 80
    assert min(
        r.values["since"] for r in asked(requests, "/search") if r.values.get("since")
    ) >= str(date.today() - timedelta(6))
    assert second.form["records"] in (6, 7)
    assert [change["kind"] for change in changes(second).values()] == ["changed"]
    assert second.summary["alerts"] == []
