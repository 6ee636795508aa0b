"""The spider, the Python API and `deepcrawl check`, as a user meets them."""

import subprocess
from argparse import Namespace

import pytest
from lxml import etree

from deepcrawl.commands import check
from deepcrawl.demo.server import Response
from deepcrawl.errors import DeepcrawlError, InputError
from deepcrawl.oxpath import Wrapper
from deepcrawl.oxpath.job import WrapperJob
from tests.crawling import command, crawl, logged
from tests.oxpath.wrappers import paged, site

SEARCH = """doc("${url}")//input[@name="q"]/{$town}/../input[2]/{$password}/{pressenter /}
  /(//a.next/{nextclick /})*
  //li:<shop>[b:<name=string(.)>][? i:<tag=string(.)>][? u:<phone=string(.)>]
    [? a/{click /}:<page>[//h1:<price=string(.)>]]"""
FILLING = 'doc("a.test")//input[1]/{$flying_from}/following::input/{$to}'
ROWS = [{"flying_from": "Tromsø", "to": "Rome, Italy"}, {"flying_from": "Oslo", "to": ""}]
VALUE_FILES = {
    "clean.csv": 'flying_from,to\nTromsø,"Rome, Italy"\nOslo,\n'.encode(),
    "excel.csv": "My trips;\r\n\r\nFlying from;TO\r\nTromsø;Rome, Italy\r\nOslo;\r\n;\r\n".encode(
        "cp1252"
    ),
    "wide.txt": "Flying From\tTo\nTromsø\tRome, Italy\nOslo\t\n".encode("utf-16"),
    "rows.jsonl": '{"Flying from": "Tromsø", "To": "Rome, Italy"}\n\n{"Flying from": "Oslo"}'.encode(),
    "rows.json": '[{"flying_from": "Tromsø", "to": "Rome, Italy"}, {"flying_from": "Oslo", "to": null}]'.encode(),
}


def shops(request):
    town = request.values["q"]

    def items(number):
        links = [f"/shop?n={number}", "/private", "http://127.0.0.1:1/"]
        return "".join(
            f'<li><b>{town} &lt;{number}{place}&gt;</b><i>x</i><i>y</i><a href="{link}"></a></li>'
            for place, link in enumerate(links[: 3 if town == "Far" else 1])
        )

    return paged(2, items, f'<a class="next" href="?q={town}&p={{}}">Next</a>')(request)


@pytest.fixture(scope="module")
def served():
    pages = {
        "/": '<form action="/list" method="post"><input name="q"><input name="pw"><button></button></form>',
        "/list": shops,
        "/shop": lambda request: f"<h1>${request.values['n']}.50</h1>",
        "/down": Response("", 500),
        "/robots.txt": Response("User-agent: *\nDisallow: /private"),
    }
    with logged(site(pages)) as both:
        yield both


@pytest.fixture(scope="module")
def crawled(served, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spider")
    (folder / "shops.oxp").write_text(SEARCH)
    (folder / "towns.csv").write_text("Town\nOslo\nFar\n")
    arguments = {
        "wrapper": "shops.oxp",
        "values": "towns.csv",
        "url": served[0],
        "password": "hunter2",
    }
    feeds = ("-O", "out.jsonl", "-O", "out.xml", "-O", "out.csv")
    return crawl(folder, *feeds, spider="oxpath", **arguments), folder


def test_each_outermost_record_is_an_item_in_the_order_of_the_rows(crawled):
    result, _ = crawled
    assert result.status == 0, result.log
    names = [record["name"] for record in result.records]
    assert names == ["Oslo <10>", "Oslo <20>", *(f"Far <{p}{n}>" for p in "12" for n in "012")]
    first = result.records[0]
    assert (first["tag"], first["page"]) == (["x", "y"], {"price": "$1.50"})
    assert first["_source"]["query"]["town"] == "Oslo"
    assert len({record["_id"] for record in result.records}) == len(names)


def test_xml_has_an_element_for_each_marker(crawled):
    root = etree.parse(crawled[1] / "out.xml", etree.XMLParser(remove_blank_text=True)).getroot()
    assert (root.tag, len(root)) == ("results", 8)
    assert etree.tostring(root[0], encoding="unicode") == (
        "<shop><name>Oslo &lt;10&gt;</name><tag>x</tag><tag>y</tag>"
        "<page><price>$1.50</price></page></shop>"
    )


def test_xml_is_the_same_behind_a_pipeline_of_the_users(crawled, served, tmp_path):
    (tmp_path / "mine.py").write_text("class Idle:\n  def process_item(self, item): return item")
    flags = ("-s", 'ITEM_PIPELINES={"mine.Idle": 300}', "-O", "out.xml")
    files = {"wrapper": crawled[1] / "shops.oxp", "values": crawled[1] / "towns.csv"}
    given = {"url": served[0], "password": "x", **files}
    crawl(tmp_path, *flags, env={"PYTHONPATH": "."}, spider="oxpath", **given)
    assert (tmp_path / "out.xml").read_text() == (crawled[1] / "out.xml").read_text()


def test_equal_records_of_a_page_that_is_come_back_to_have_their_own_ids(tmp_path):
    links = "".join(f'<a href="/shop?n={number}">x</a>' for number in (1, 2, 1))
    with logged(site({"/": links, "/shop": "<h1>Open</h1>"})) as (url, _):
        wrapper = f'doc("{url}")//a/{{click /}}//h1:<shop>[.:<state=string(.)>]'
        result = crawl(tmp_path, spider="oxpath", expr=wrapper)
    assert len(set(result.column("_id"))) == len(result.records) == 3


def test_robots_and_scope_hold_and_the_summary_says_so(crawled, served):
    result, _ = crawled
    assert "/private" not in [request.path for request in served[1]]
    assert result.form["status"] == "partial"
    assert "the action at line 4, column 10 failed 4 times" in " ".join(result.log.split())


def test_a_step_that_matched_nothing_is_named(crawled):
    assert "step u at line 3, column 58 matched nothing" in " ".join(crawled[0].log.split())


def test_a_password_is_sent_and_kept_nowhere(crawled, served):
    assert any(b"pw=hunter2" in request.body for request in served[1])
    assert "hunter2" not in crawled[0].log
    assert [
        p.name for p in crawled[1].rglob("*") if p.is_file() and b"hunter2" in p.read_bytes()
    ] == []


def test_the_api_gives_the_records_and_then_the_fault(served, tmp_path):
    saved = tmp_path / "a page.html"
    saved.write_text("<h1>Saved</h1>")
    wrapper = Wrapper('doc("file://${path}")[//h1:<a=string(.)>]/doc("${url}")//h1:<b=string(.)>')
    rows = [{"url": f"{served[0]}shop?n=3"}, {"url": f"{served[0]}down"}]
    settings, got = {"DEEPCRAWL_DIR": tmp_path, "RETRY_TIMES": 0}, []
    with pytest.raises(DeepcrawlError, match=r"status\s+500"):
        for record in wrapper.run(rows, path=str(saved), settings=settings):
            got.append(record.get("a") or record["b"])
    assert got == ["Saved", "$3.50", "Saved"]


def test_a_bad_wrapper_leaves_the_feed_as_it_was(tmp_path):
    (tmp_path / "out.jsonl").write_text("old")
    words = command(tmp_path, "-O", "out.jsonl", spider="oxpath", expr='doc("a.test")//a[')
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode and "line 1, column 18" in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "out.jsonl").read_text() == "old"


@pytest.mark.parametrize("name", VALUE_FILES)
def test_values_as_people_save_them(tmp_path, name):
    (tmp_path / name).write_bytes(VALUE_FILES[name])
    assert WrapperJob.parse({"expr": FILLING, "values": tmp_path / name}).rows == ROWS


@pytest.mark.parametrize(
    ("name", "text", "rows"),
    [
        ("a.toml", 'flying_from = ["A", "B"]\nto = 1', [("A", 1), ("B", 1)]),
        ("a.properties", "# x\nflying_from = a\\:b \nto:\\u00f8", [("a:b", "ø")]),
        ("no column.csv", "to\nRome", [("", "Rome")]),
    ],
)
def test_other_values(tmp_path, name, text, rows):
    (tmp_path / name).write_text(text)
    job = WrapperJob.parse({"expr": FILLING, "values": tmp_path / name})
    assert [(row["flying_from"], row["to"]) for row in job.rows] == rows


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "either -a wrapper"),
        ({"wrapper": "none.oxp"}, "cannot be read"),
        ({"expr": "//a"}, "no page is opened"),
        ({"expr": FILLING, "to": "a"}, "Add -a flying_from=VALUE"),
        ({"expr": FILLING, "flyingfrom": "a"}, "Did you mean 'flying_from'"),
        ({"expr": FILLING, "values": "misnamed.csv"}, "Name a column so"),
        ({"expr": 'doc("a.test")', "browser": "no"}, "auto, always or never"),
        ({"expr": "doc($url)", "url": "file:///saved.html"}, "not a value"),
        ({"expr": 'doc("${url}")', "url": " FILE:///saved.html"}, "not an http"),
    ],
)
def test_bad_arguments(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "misnamed.csv").write_text("origin,to\na,b")
    with pytest.raises(InputError, match=cause):
        WrapperJob.parse(arguments)


def test_check(tmp_path, capsys):
    good, bad = tmp_path / "good.oxp", tmp_path / "bad.oxp"
    good.write_bytes(SEARCH.replace("\n", "\r\n").encode("utf-8-sig"))
    bad.write_text('doc("a.test")\n  //a/{click /\n')
    assert check.run(Namespace(files=[str(good), str(bad)], print=False)) == 1
    said = capsys.readouterr()
    assert "is valid. Variables: url, town, password. Markers: shop, name" in said.out
    assert said.err.endswith(
        "line 2, column 15: expected '}', but found the end\n    //a/{click /\n                ^\n"
    )
