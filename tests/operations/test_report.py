"""deepcrawl report, read in a browser."""

from html import escape
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from deepcrawl.browser.chromium import find_chromium
from tests.catalogue import Catalogue
from tests.crawling import crawl, logged
from tests.operations.servers import deepcrawl

MARKUP = '</text></svg><img src=x onerror="document.title=1">'


class Hostile(Catalogue):
    extra_fields = f"<p><label>{escape(MARKUP)} <input name='maker'></label></p>"

    def __init__(self):
        super().__init__(35)
        for part in self.parts:
            part["name"] += f" {MARKUP}"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder, site = tmp_path_factory.mktemp("report"), Hostile()
    with logged(site) as (url, _):
        crawl(folder, url=url, key="sku")
        del site.parts[15:]
        old_price, site.parts[3]["price"] = site.parts[3]["price"], "$1.23"
        site.parts[5]["sku"] = "P-2000"
        second = crawl(folder, "-s", "LOG_FILE=crawl.log", url=url, key="sku")
    done = deepcrawl(folder, "report", "--dir", "state")
    assert done.returncode == 0, done.stderr
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        tab, requests = browser.new_page(offline=True), []
        tab.on("request", lambda request: requests.append(request.url))
        tab.goto((folder / "report.html").as_uri())
        yield SimpleNamespace(
            tab=tab, requests=requests, crawl=second, old_price=old_price, folder=folder
        )
        browser.close()


def test_it_fetches_nothing_and_sites_text_stays_text(report):
    tab = report.tab
    assert len(report.requests) == 1
    assert (tab.title(), tab.locator("img, script").count()) == ("deepcrawl report", 0)
    for part in (".samples", ".changes", ".tree", ".picture"):
        assert "</svg><img src=x" in tab.locator(part).text_content()


def test_it_tells_of_runs_completeness_errors_and_changes(report):
    tab = report.tab
    assert tab.locator("#runs td.count").all_inner_texts() == ["15", "35"]
    assert f"complete: {report.crawl.form['reason']}" in tab.inner_text(".evidence")
    assert "gave 15 records, and 35" in tab.inner_text(".problems")
    assert "1 new, 1 changed, 21 gone." in tab.inner_text(".changes")
    assert tab.locator(".changes del").all_inner_texts() == [report.old_price]
    assert tab.locator(".samples th").all_inner_texts() == ["sku", "name", "kind", "price"]


def test_the_form_and_the_curve_are_drawn(report):
    tab = report.tab
    name, maker = (box.bounding_box() for box in tab.locator(".picture .text rect").all())
    kind = tab.locator(".picture .select rect").bounding_box()
    assert name["x"] + name["width"] < kind["x"]
    assert name["y"] + name["height"] < maker["y"]
    points = tab.get_attribute(".curve polyline", "points").split()
    assert len(points) == report.crawl.form["pages"] + 1
    assert (points[0], points[-1]) == ("0.0,140.0", "360.0,0.0")


def test_it_fits_a_phone(report):
    report.tab.set_viewport_size({"width": 380, "height": 700})
    assert report.tab.evaluate("document.documentElement.scrollWidth") <= 380


def test_an_unknown_run_is_refused(report, here, capsys):
    assert here("report", "--dir", report.folder / "state", "--run", 7) == 1
    assert "no run 7" in capsys.readouterr().err


def test_a_log_file_ends_with_the_verdicts_too(report):
    assert (
        f"is complete: {report.crawl.form['reason']}" in (report.folder / "crawl.log").read_text()
    )
