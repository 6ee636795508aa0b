"""Pages in the middle of a list read the same without their furniture."""

from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.harvest.searching.reading import Reading
from deepcrawl.harvest.searching.skimming import Skimmer
from deepcrawl.results.document import parse
from deepcrawl.results.furniture import shared_parts, without
from tests.results.pages import CARD, books, each

MENU = (
    "<ul>" + "".join(f'<li><a href="/shelf/{n}">Shelf {n}</a></li>' for n in range(200)) + "</ul>"
)
NOTE = f"<p>400 results</p><p>{'Open on most days. ' * 60}</p>"


def page(number):
    html = f"""<!doctype html><title>Page {number}</title><header>{MENU}</header><div>{NOTE}</div>
        <main><div class="list">{each(CARD, books(10, number))}</div>
        <nav><a href="?page={number + 1}">Next</a></nav></main>"""
    url = f"https://books.example/?page={number}"
    return SimpleNamespace(html=html, url=url, status=200, document=parse(html, url))


def test_only_furniture_that_says_nothing_of_the_list_is_left_out(monkeypatch):
    reading = Reading(None)
    skimmer = Skimmer(reading)

    def whole(number):
        document = page(number).document
        return reading.read_document(document, ()), reading.next_step(document)

    assert skimmer.read(page(2), (), whole(1)[1]) is None
    for number in range(2, 10):
        skimmer.study(page(number), page(number - 1), (), whole(number))
    parsed = []
    spy = "deepcrawl.harvest.searching.skimming.parse"
    monkeypatch.setattr(spy, lambda html, url: parsed.append(html) or parse(html, url))
    for number in range(10, 14):
        listing, step = skimmer.read(page(number), (), whole(number - 1)[1])
        assert (listing, step) == whole(number)
        assert (len(listing.rows), listing.total.count) == (10, 400)
    assert len(parsed) == 4
    assert not any("Shelf" in html for html in parsed)


def element(inner):
    return st.builds("<{0}>{1}</{0}>".format, st.sampled_from(["div", "nav", "section"]), inner)


trees = st.recursive(
    st.sampled_from(["a" * 300, "b" * 600, "<!-- </div> -->", "<script>'<div>'</script>"]),
    lambda inner: element(st.lists(inner, max_size=4).map("".join)),
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(trees, max_size=4).map("".join), st.lists(trees, max_size=4).map("".join))
def test_what_is_not_shared_keeps_its_path(before, after):
    html, other = (f"<body><main><div>{before}<p>{own}</p>{after}</div></main>" for own in "xy")
    trimmed = without(html, shared_parts(html, other))
    roots = (parse(each, "").root for each in (html, trimmed))
    one, same = (root.getroottree().getpath(root.find(".//p")) for root in roots)
    assert one == same
