from itertools import product
from urllib.parse import urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml.html import defs
from selectolax.lexbor import LexborHTMLParser

from deepcrawl.results.document import parse
from deepcrawl.results.text import shown, xpath_of

URL = "https://example.org/a/b?c=d"
TAGS = "a b p div span table tr td ul li dl dt dd form font center h2 pre wbr br source section"
soup = st.lists(
    st.sampled_from(
        [*(f"<{t}>" for t in TAGS.split()), *(f"</{t}>" for t in TAGS.split()), "x", "y &amp; z"]
    ),
    max_size=25,
).map("".join)


@pytest.mark.parametrize(
    ("html", "path"),
    [
        ("<table><tr><td>x", "/html/body/table/tbody/tr/td"),
        ("<a href=/><table><tr><td>x</table></a>", "/html/body/a/table/tbody/tr/td"),
        ("<b><p>x</p></b>", "/html/body/b/p"),
        ("<p>a<wbr><i>x</i>", "/html/body/p/i"),
        ("<p>a</p></html><p>x", "/html/body/p[2]"),
        ("<table><i>x</i><tr><td>", "/html/body/i"),
        ("<noscript><div></noscript><p>x", "/html/body/p"),
        ("<script>'<noscript>'</script><p>x</p><noscript></noscript>", "/html/body/p"),
        ("<div/><p>x", "/html/body/div/p"),
        ('<b><p></p></b><div id="a""><p id=a>x</div><p class="b">', "/html/body/div/p"),
        (
            '<?xml version="1.0" encoding="latin-1"?><meta charset=koi8-r><p title="é">x',
            "//p[@title='é']",
        ),
    ],
)
def test_paths_mean_what_they_mean_in_a_browser(html, path):
    assert [e.text for e in parse(html, URL).root.xpath(path)] == ["x"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(soup)
def test_the_tree_is_the_html5_tree(html):
    assert_is_html5_tree(f"<!doctype html><body>{html}")


@pytest.mark.parametrize("doctype", ["", "<!doctype html>"])
def test_any_element_nests_in_any_other_as_in_a_browser(doctype):
    obsolete = {"listing", "xmp", "keygen", "bgsound"}
    tags = sorted(defs.tags - {"html", "head", "body", "noscript", "isindex"} | obsolete)
    for outer, inner in product(tags, tags):
        assert_is_html5_tree(f"{doctype}<body><{outer}><{inner}></{inner}><q></q></{outer}><hr>")


def assert_is_html5_tree(html):
    once = LexborHTMLParser(html).root

    def depth(node):
        return 0 if node.tag == "html" else 1 + depth(node.parent)

    root = parse(html, URL).root
    assert [(e.tag, len(list(e.iterancestors()))) for e in root.iter()] == [
        (node.tag, depth(node)) for node in once.traverse()
    ], html
    assert all(root.xpath(xpath_of(element)) == [element] for element in root.iter())


@settings(max_examples=300, derandomize=True)
@given(
    st.sampled_from(["", "http://other.example:81"]),
    st.lists(st.sampled_from(["/", ".", "..", "a", "b.html", "?", "q=1", "#", "é", ";"])),
)
def test_the_quick_join_agrees_with_the_standard_one(origin, pieces):
    reference = (origin and f"{origin}/") + "".join(pieces)
    assert parse("", URL).absolute(reference) == urljoin(URL, reference)


@pytest.mark.parametrize(
    "href", ["javascript:go()", "mailto:a@b.c", "file:///etc/hosts", "http://["]
)
def test_only_web_addresses_are_made_absolute(href):
    assert parse("", URL).absolute(href) == ""


def test_base_and_language():
    document = parse('<html lang="de_CH"><base target=_top><base href="/x/">', URL)
    assert (document.base_url, document.language) == ("https://example.org/x/", "de-CH")


def test_shown_text_leaves_out_what_a_browser_does_not_draw():
    html = "<p>a<b>b</b><br>c <span hidden>d</span><script>e</script><template>f</template>&nbsp;g"
    assert shown(parse(html, URL).root) == "ab c g"


@pytest.mark.parametrize("html", ["", "\0", "\ud800", '<a"b><b><p>', "<div>" * 3000 + "x"])
def test_any_text_parses(html):
    assert parse(html, URL).root.tag == "html"


@pytest.mark.parametrize(
    ("between", "fallback", "text"),
    [
        ("", "<b>3 May</b>", "3 May"),
        ("<b>3 May</b>", "<b>3 May</b>", "3 May"),  # a browser's copy
        ("", "Please turn JavaScript on.", ""),
        ("", "<div>Menu</div>", ""),
    ],
)
def test_what_a_script_writes_is_read_from_its_fallback(between, fallback, text):
    script = "<script>document.write(day)</script>"
    document = parse(f"<p>{script}{between}\n<noscript>{fallback}</noscript>", "http://a.example/")
    assert shown(document.root) == text
