"""Whatever the markup, reading ends well and keeps its promises."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.results.document import parse
from deepcrawl.results.model import Answer
from deepcrawl.results.paging.next_step import next_step
from deepcrawl.results.paging.sizes import larger_page
from deepcrawl.results.reader import ResultReader

PIECES = [
    "<table>", "</table>", "<tr>", "<td>", "<th>", "<td colspan=2>", "<td rowspan=0>", "<thead>",
    "<tbody>", "<tr><th>Name<th>Price<tr>", "<div>", "</div>", '<div class="result">', "<ul>",
    "<li>", "<dl>", "<dt>", "<dd>", "<p>", "<br>", "<hr>", "<b>", "</b>", "<h3>", "</h3>",
    '<a href="?page=2">', "</a>", "<img src=a.png>", "<span hidden>", "</span>", "<input>",
    "<meta itemprop=x content=y>", "Price: ", ":", " | ", "Ann Moss ", "$5.00 ", "2 ", "Next ",
    "by ", "3 results ", " ", "<script></script>", "²",
]  # fmt: skip
markup = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
pages = st.builds(lambda a, b, n, c: a + b * n + c, markup, markup, st.integers(1, 6), markup)


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.lists(pages, min_size=1, max_size=3))
def test_any_pages(htmls):
    reader = ResultReader()
    reader.observe_blank(parse("<p>Search", "https://a.example/"))
    names = []
    for html in htmls:
        document = parse(html, "https://a.example/")
        listing = reader.read(document, ["moss"])
        assert [column.name for column in listing.columns][: len(names)] == names
        names = [column.name for column in listing.columns]
        assert len(set(names)) == len(names)
        assert all(name and not name.startswith("_") for name in names)
        assert (listing.answer is Answer.ROWS) == bool(listing.rows)
        assert all(list(row) == names and any(row.values()) for row in listing.rows)
        assert json.loads(json.dumps(reader.template)) == reader.template
        for step in filter(None, (next_step(document), larger_page(document))):
            assert len(document.root.xpath(step.xpath)) == 1
