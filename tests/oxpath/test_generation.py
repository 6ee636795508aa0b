"""Paths found from examples, and `deepcrawl wrapper` against the `forms` spider's own records."""

import subprocess
from datetime import date

import pytest

from deepcrawl.demo.meridian import Meridian
from deepcrawl.demo.server import serving
from deepcrawl.oxpath import Wrapper
from deepcrawl.oxpath.authoring.cells import Example, best_rule
from deepcrawl.oxpath.authoring.lists import record_paths
from deepcrawl.oxpath.authoring.pagers import next_paths
from deepcrawl.oxpath.authoring.paths import selected, unique_paths
from deepcrawl.oxpath.evaluation.comments import parse_with_comments
from deepcrawl.oxpath.evaluation.view import View
from tests.crawling import BIN, crawl, read_lines

# Each is a record's markup around the value {0}; {1} varies too. The last value is not taught.
CELLS = {
    "a class": '<b class="x">{1}</b><b class="y">{0}</b>',
    "after a label": "<p>Price: {0}</p><p>Size: {1}</p>",
    "between words": "<p>By {1} on {0} in {1}</p>",
    "in a run of marks": "<p>{1} | {0} | {1}</p>",
    "in brackets": "<h2>{1} ({0})</h2>",
    "after a break": "<p><b>{1}</b><br>{0}<br>{1}</p>",
    "on labelled lines": "<p>Number: {0}<br>Town: {1}</p>",
    "beside hidden text": "<p>{0}<i hidden>{1}</i></p>",
    "parted by a comment": "<p><!-- -->{0}<!-- --></p>",
    "an icon's name": '<img alt="{0}"><b>{1}</b>',
}
VALUES = [("Ann Lee", "7"), ("Bo", "some words"), ("$1,200.50", "x"), ("Cy-Dee 4", "T 9")]
PAGERS = {
    "words": lambda n: (
        '<a href="?0">Back</a>' * (n > 1) + '<a id=me href="?n">Onward</a>' * (n < 4)
    ),
    "above and below": lambda n: (
        '<p><a id=me href="?n">›</a></p><p><a href="?n">›</a></p>' * (n < 4)
    ),
    "disabled at the end": lambda n: (
        f"<button>‹</button><button {'id=me' if n < 4 else 'disabled'}>›</button>"
    ),
    "a changing count": lambda n: f'<a href="/">Home</a><a id=me href="?n">Next {n}0</a>' * (n < 4),
    "numbers": lambda n: "".join(
        f"<b>{p}</b>" if p == n else f'<a {"id=me" * (p == n + 1)} href="?{p}">{p}</a>'
        for p in range(1, 5)
    ),
    "buttons, one of them current": lambda n: "".join(
        f"<li><button {'id=me' * (p == n + 1)} {'aria-current=page' * (p == n)}>{p}</button>"
        for p in range(1, 5)
    ),
    "numbers in a list": lambda n: "".join(
        f'<li class="{"on" * (p == n)}"><a {"id=me" * (p == n + 1)} href="?{p}">{p}</a>'
        for p in range(1, 5)
    ),
}


def view_of(html):
    return View(parse_with_comments(html, "http://a.test/"))


@pytest.mark.parametrize("name", CELLS)
def test_a_cell_rule_holds_for_a_record_that_it_never_saw(name):
    html = "".join(f"<div>{CELLS[name].format(*pair)}</div>" for pair in VALUES)
    view = view_of(html)
    taught = zip(selected("//div", view), VALUES[:-1], strict=False)
    rule, wrong = best_rule([Example(view, [record], text) for record, (text, _) in taught])
    assert wrong == 0
    assert Wrapper(f"//div:<r>{rule.predicate('v')}").extract(html) == [{"v": v} for v, _ in VALUES]


def test_a_cell_in_a_later_sibling_and_a_list():
    view = view_of("<dl><dt>a<dd><i>1</i><i>2</i><dt>b<dd><i>3</i></dl>")
    pairs = [[dt, dt.getnext()] for dt in selected("//dt", view)]
    rule, wrong = best_rule(
        [Example(view, *both) for both in zip(pairs, ("1, 2", "3"), strict=True)]
    )
    assert (wrong, rule.gives(view, pairs[0][0])) == (0, ["1, 2"])


def test_records_are_told_from_headings_and_other_lists():
    html = """<ul><li>Home</ul><table><tr><th>A<th>B<tr><td colspan=2>Group
    <tr><td>1<td>2<tr><td>3<td>4</table><table class=sum><tr><td>Sum</table>"""
    view = view_of(html)
    wanted = selected("//tr[td = 1 or td = 3]", view)
    for _, path in record_paths([(view, wanted)]):
        assert selected(path, view) == wanted


@pytest.mark.parametrize("name", PAGERS)
def test_the_next_path_holds_on_a_page_that_it_never_saw(name):
    pages = []
    for number in (1, 2, 4, 3):
        view = view_of(PAGERS[name](number))
        control = view.document.root.find(".//*[@id='me']")
        if control is not None:
            del control.attrib["id"]
        pages.append((view, control))
    view, control = pages.pop()
    assert selected(next_paths(pages)[0].path, view) == [control]


def test_a_sites_words_never_become_syntax():
    view = view_of(
        """<a title='"]/{click}' class="a${b}">${x}</a><a name="'&quot;">"'</a><o:p>x</o:p>"""
    )
    for element in selected("//body/*", view):
        for _, path in unique_paths(element, view):
            assert Wrapper(path).variables == ()


def displayed(records):
    return {frozenset((n, v) for n, v in r.items() if v and n[0] != "_") for r in records}


def test_the_wrapper_gives_the_cells_that_the_forms_spider_gave(tmp_path):
    airline = Meridian(date.today())
    with serving(airline) as url:
        learned = crawl(tmp_path, url=url)
        words = [BIN / "deepcrawl", "wrapper", url, "--dir", "state", "--values", "queries.jsonl"]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0 and "by hand" not in done.stderr, done.stderr
        again = crawl(tmp_path, spider="oxpath", expr=done.stdout, values="queries.jsonl")
    assert "{$flying_from /}" in done.stdout
    assert len(read_lines(tmp_path / "queries.jsonl")) > 1
    assert len(displayed(learned.records)) == len(airline.rows())
    assert displayed(again.records) == displayed(learned.records)
    assert airline.writes == []
