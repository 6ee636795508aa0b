"""The reference's expressions that need no action, and what the parser says of bad ones."""

import os
import re
import subprocess

import pytest

from deepcrawl.oxpath import Wrapper, WrapperError
from deepcrawl.oxpath.evaluation.offline import extracted
from deepcrawl.oxpath.language.parser import MOST_CHARACTERS, MOST_NESTING
from tests.crawling import BIN

URL = "https://shop.test/dir/page?x=1"
PAGE = """<table><tr><td><b>a</b></td><td>b</td></tr></table>
<a id="main" class="btn next" href="../to?y=2">Go&nbsp; on</a><a class="btn-next" href="/z">Z</a>
<ul><li><b>1</b><i>2</i><ul><li><i>3</i></li></ul></li></ul><p>x<br>y &amp; z</p>"""


def output(text, page=PAGE, **values):
    """Each outermost marker's name and content, in order."""

    def content(record):
        if record.value is not None:
            return record.value
        return [(n, c if isinstance(c, str) else content(c)) for n, c in record.children]

    return [(r.name, content(r)) for r in extracted(Wrapper(text).bound(values), page, URL)]


def value(text, **values):
    ((_, found),) = output(f"/.:<v=({text})>", **values)
    return found


MARKERS = {
    "//tr:<row>[td:<cell=string(.)>]": [("row", [("cell", "a"), ("cell", "b")])],
    "//tr:<row>/td:<cell=string(.)>": [("row", []), ("cell", "a"), ("cell", "b")],
    "//tr:<row>/td[b:<bold=string(.)>]": [("row", [("bold", "a")])],
    "//a[2]:<link>[.:<text=string(.)>:<url=string(@href)>]": [
        ("link", [("text", "Z"), ("url", "/z")])
    ],
    "//li:<r>[b:<x=string(.)>][i:<y=string(.)>]": [("r", [("x", "1"), ("y", "2")]), ("r", [])],
    "//li[b]:<r>": [("r", [])],
    "//li:<r>[? b:<x=string(.)>][i:<y=string(.)>]": [
        ("r", [("x", "1"), ("y", "2")]),
        ("r", [("y", "3")]),
    ],
    "/.:<page>[//tr:<row>[td[1]:<c=string(.)>]]": [("page", [("row", [("c", "a")])])],
    "//tr:<ex:item(ex:Book, Thing)>": [("ex:item", [])],
    "//tr:<a='x'>:<b=2.50>:<c=(1 < 2)>": [("a", "x"), ("b", "2.5"), ("c", "true")],
    "//tr:<html=(td)>": [("html", "<td><b>a</b></td><td>b</td>")],
    "//a[2]:<url=(@href)>": [("url", "/z")],
    "//a:<t=string(@href)>.btn[1]:<n=name()>": [("t", "../to?y=2"), ("n", "a"), ("t", "/z")],
    "//body/(ul/li)*/i:<i=string(.)>": [("i", "2"), ("i", "3")],
    "//body/(ul/li)*{2}/i:<i=string(.)>": [("i", "3")],
    "//body/(ul)*/(li)*{1,1}/i:<i=string(.)>": [("i", "2")],
    "//body[ul(/li/ul)*{1}/li:<i=string(.)>]": [("i", "3")],
    "//ul[./(li/ul)*{1}]:<outer>": [("outer", [])],
    "//li[b:<x=string(.)> or i:<y=string(.)>]": [("x", "1"), ("y", "3")],
    "//li[b and i:<y=string(.)>]": [("y", "2")],
}
VALUES = {
    "count(//a.btn)": "1",
    "count(//a.btn.next)": "1",
    "name(//*#main)": "a",
    "count(//a[@class ~= 'next'])": "1",
    "count(//a[@class #= 'next'])": "2",
    "'a b' ~= 'b' = true()": "true",
    "current-url()": URL,
    "qualify-url(//a/@href)": "https://shop.test/to?y=2",
    "public-url('/a;jsessionid=0123456789abcdef?id=1')": "https://shop.test/a?id=1",
    "contains(page-content(), '<td>b</td>')": "true",
    "innerhtml(//p)": "x<br>y &amp; z",
    "outerhtml(//td)": "<td><b>a</b></td>",
    "to-xml(//p)": "<p>x<br/>y &amp; z</p>",
    "shown-text(//p)": "x y & z",
    "string-join(//td, '+')": "a+b",
    "string-join(//a, '+', 'normalize-space')": "Go on+Z",
    "string-join(//td, '+', 'innerhtml')": "<b>a</b>+b",
    "string-join(//td/b | //li/b, '', 'outerhtml')": "<b>a</b><b>1</b>",
    "string-join(//a/@href, ' ', 'qualify-url')": "https://shop.test/to?y=2 https://shop.test/z",
    "string-join(//br, '', 'to-xml')": "<br/>",
    r"replace('a1b2', '(\d)', '<$1>')": "a<1>b2",
    r"replace('a.b', '\Q.\E\p{Lower}', '\$')": "a$",
    "matches('abc', 'a.c')": "true",
    "matches('abc', 'b')": "false",
    "substring-before('a/b/c', '/', 2)": "a/b",
    "substring-after('a/b/c', '/', 2)": "c",
    "substring-after('a/b/c', '/', 3)": "",
    "substring-before-reverse('a/b/c', '/')": "a/b",
    "substring-after-reverse('a/b/c', '/')": "c",
    "substring-after-reverse('a/b/c', '/', 2)": "b/c",
    "substring-reverse('abcde', 2)": "abcd",
    "substring-reverse('abcde', 2, 3)": "bcd",
    "urify('1 big, dog')": "a1_big_dog",
    "urify('http://shop.test/a/b-c')": "b_c",
    "round(1000 * jaro-wrinkler('MARTHA', 'MARHTA'))": "961",
    "opex:plus(1, '2')": "3",
    "opex:minus(1, 2)": "-1",
    "normalize-space(//a)": "Go on",
    # The reference implementation's defects.
    "translate('abc', 'ac', 'x')": "xb",
    "substring('abc', 2, 9)": "bc",
    "name(id('main'))": "a",
    "count(//td)*2": "4",
    "8 - 4 - 2": "2",
    "8 div 4 div 2": "1",
    "true() or innerhtml(//p/text())": "true",
    "false() and innerhtml(//p/text())": "false",
}
ERRORS = {
    "//a[@b": "line 1, column 7: expected ']'",
    "//a\n  /{clik /}": "line 2, column 4: there is no action 'clik'. Did you mean 'click'",
    "//a/(b)*{2,}": "column 12: expected a number",
    "//a/(b)*{3,2}": "lower bound is above",
    "//a:<x=@href>": "column 8: expected",
    "//a:<x=string(.)>[b:<y>]": "the value 'x' cannot hold markers",
    "//a[style::*]": "the name of a CSS property",
    "//a/{click [until=3]}": "expected wait=SECONDS",
    "doc(concat('a', 'b'))": "column 5: expected",
    "//a[contain(., 'b')]": "Did you mean 'contains'",
    "//a[contains(.)]": "takes 2 arguments, not 1",
    "//a[. = 'b]": "no closing '",
    "//a[matches(., '(')]": "no regular expression",
    "//a/click /}": "column 12: expected",
    "//a[1]<flight>/tr[": "expected a step",
    "": "expected a step",
    "(" * (MOST_NESTING + 1): f"may nest {MOST_NESTING} deep",
    "a" * (MOST_CHARACTERS + 1): "100,000 characters",
    "a" + "/{click}" * 5000: "150 steps",
}
HOSTILE = ["'] | //a['", '" or "1', "a'b\"c", "${v}", "1 or 1", "}/{click", "$v"]


@pytest.mark.parametrize("text", MARKERS)
def test_markers(text):
    assert output(text) == MARKERS[text]


@pytest.mark.parametrize("text", VALUES)
def test_values(text):
    assert value(text) == VALUES[text]


def test_now():
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", value("now()"))


def test_markup_of_a_text_is_an_error():
    with pytest.raises(WrapperError, match="takes an element"):
        value("innerhtml(//p/text())")


@pytest.mark.parametrize("text", ERRORS, ids=lambda text: text[:30])
def test_errors(text):
    with pytest.raises(WrapperError) as raised:
        Wrapper(text)
    assert ERRORS[text] in str(raised.value)


def test_the_caret_stands_under_the_fault():
    with pytest.raises(WrapperError) as raised:
        Wrapper("//a\n  [b:<c=>]")
    assert str(raised.value).splitlines()[1:] == ["    [b:<c=>]", "          ^"]


def test_nesting_up_to_the_limit_runs():
    deep = MOST_NESTING - 1
    assert output("//b" + "[." * deep + ":<x=string()>" + "]" * deep) == [("x", "a"), ("x", "1")]


def test_templates_stand_anywhere():
    text = "//body/(ul/li)*{${a.least},${most}}/${tag}[${n}]:<${name}=concat('<${n}', .)>"
    values = {"a.least": "2", "most": 2, "tag": "i", "n": "1", "name": "x"}
    assert output(text, **values) == [("x", "<13")]


@pytest.mark.parametrize("given", HOSTILE)
def test_a_bound_value_stays_a_value(given):
    assert value("$v", v=given) == value("${v}", v=given) == value("'${v}'", v=given) == given
    assert output("//a[@id = '${v}' or @id = ${v} or @id = $v]", v=given) == []
    for text in ("//${v}", "//a/(b)*{0,${v}}", "//a:<${v}>"):
        with pytest.raises(WrapperError):
            output(text, v=given)


def test_a_value_adds_no_parameter_to_an_address():
    bound = Wrapper('doc("http://a.test/?q=${q}&n=1")').bound({"q": "a&admin=1#"})
    assert bound.steps[0].url.text == "http://a.test/?q=a%26admin%3D1%23&n=1"


def test_extract_gives_markers_as_keys():
    wrapper = Wrapper("//tr:<row>[td[position() <= $most]:<cell=string(.)>][.:<kind=name()>]")
    assert wrapper.variables == ("most",)
    assert wrapper.extract(PAGE, most=2) == [{"cell": ["a", "b"], "kind": "tr"}]


def test_a_wrapper_goes_through_pipes_as_utf8_whatever_the_locale():
    text = 'doc("http://a.test/")//a[. = "Łódź 東京"]'
    done = subprocess.run(
        [BIN / "deepcrawl", "check", "--print", "-"],
        input=text.encode(),
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},  # as on Windows
        capture_output=True,
        check=False,
    )
    assert "Łódź 東京".encode() in done.stdout, done.stderr
