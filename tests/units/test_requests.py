"""What is sent over plain HTTP is what a browser sends."""

import json
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright

from deepcrawl.browser.chromium import find_chromium
from deepcrawl.demo.server import Response
from deepcrawl.results.document import parse
from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.message import Message
from deepcrawl.submission.native import request_on_click
from tests.crawling import logged

seeded = settings(derandomize=True, database=None, deadline=None)
names = st.text(st.characters(categories=["L", "N", "P", "Zs"]), min_size=1, max_size=8)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)

FORMS = (
    """<form action="/go?lost=1"><input name=a value="x y&é"><input name=b disabled><input type=checkbox name=c checked>
    <input type=checkbox name=d><select name=e><option disabled>1<option> two  words </select>
    <select name=f multiple><option selected>1<option>2<option selected value=3>x</select>
    <button name=other value=1></button><button id=go name=by value=me></button></form>""",
    """<input name=outside form=f value=1><form id=f method=post action=/go><textarea name=t>a\nb</textarea>
    <fieldset disabled><input name=no value=1></fieldset><input type=submit id=go name=s value=Go></form>""",
    """<table><form action=/go><tr><td><input name=a value=1><tr><td><input type=submit id=go></tr></form></table>""",
    """<form action=/go accept-charset=iso-8859-1><input name=a value="é漢"><button id=go formmethod=post></button></form>""",
)


def test_a_native_form_is_sent_as_chromium_sends_it():
    def site(request):
        return Response(FORMS[request.number("form", 0)])

    with logged(site) as (url, requests), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        for number, html in enumerate(FORMS):
            page.goto(f"{url}?form={number}")
            with page.expect_navigation():
                page.click("#go")
            theirs = [request for request in requests if request.path == "/go"][-1]
            document = parse(html, url)
            ours = request_on_click(document, document.root.xpath("//*[@id='go']")[0], "utf-8")
            assert (ours.method, ours.url, ours.body) == (
                theirs.method,
                url + theirs.target[1:],
                theirs.body,
            )


@seeded
@given(st.dictionaries(names, values, min_size=1, max_size=4))
def test_a_json_request_survives_being_taken_apart(data):
    sent = Sent(
        "POST", "http://x.test/api", {"content-type": "application/json"}, json.dumps(data).encode()
    )
    assert json.loads(Message.of(sent).sent().body) == data


@seeded
@given(st.dictionaries(names, names.filter(lambda text: text[0] != "{"), min_size=1), names)
def test_a_value_stays_one_value_whatever_it_holds(pairs, text):
    message = Message.of(Sent("GET", f"http://x.test/s?{urlencode(pairs)}"))
    name = next(iter(pairs))
    sent = message.changed({("query", name): (text,)}).sent()
    assert dict(parse_qsl(urlsplit(sent.url).query)) == pairs | {name: text}


@pytest.mark.parametrize("header", ["cookie", "user-agent", "sec-fetch-mode"])
def test_the_browsers_own_headers_are_not_replayed(header):
    assert Message.of(Sent("GET", "http://x.test/", {header: "x"})).sent().headers == {}
