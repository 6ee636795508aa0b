"""Each expression of the 2011 paper, on pages of our own that have what it looks for."""

import pytest

from tests.oxpath.wrappers import Case, echo, paged, run_cases, runs_of, values

NEWS = {
    "/": """<style>.by { color: #767676 }</style>
    <div class="story"><h2 class="big title"><a href="/rain">Rain at last</a></h2>
      <span class="by">Daily Cloud</span><span>2 hours ago</span><span class="by">Puddle</span></div>
    <div class="story"><h2 class="title"><a href="/sun">Sun returns</a></h2>
      <span class="by">Ray</span></div>""",
    "/rain": "<p>It rained.</p>",
}
PAGER = (
    '<table id="nav"><tr><td><id>nav</id><a href="/">Home</a><td><a href="?p={}">More</a></table>'
)
SEARCH = {
    "/": """<form action="/find"><input type="hidden" name="hl" value="en">
    <input name="trap" style="display: none"><input name="q"><input type="submit" value="Go"></form>""",
    "/find": lambda request: (
        f'<form><input type="hidden"><input name="q"><input type="submit" value="Again"></form>'
        f"<h3>{request.values.get('q', 'page')} {request.number('p', 1)}</h3>"
        + paged(3, lambda _: "", PAGER)(request)
    ),
}


def flights(request):
    route = f"{request.values['from']}-{request.values['to']}"
    number = request.number("p", 1)
    rows = "".join(
        f"""<tbody class="flightresult"><tr><td>{route}</td></tr>
        <tr><td></td><td><a>${number}{row}0</a></td><td></td><td>Air {route} {row}</td>
        <td><a href="#" onclick="this.closest('table').nextElementSibling.append(
          Object.assign(document.createElement('nowrap'), {{textContent: 'flights {row}7'}}))"
        >details</a></td></tr></tbody>"""
        for row in (1, 2)
    )
    onward = f"/results?from={request.values['from']}&to={request.values['to']}&p={number + 1}"
    link = f'<a href="{onward}">Next</a>' * 2 * (number < 3)
    return f"<table>{rows}</table><table></table>{link}"


FORM = """<form action="/results"><input type="hidden" name="t" value="1">
<p><input type="radio" name="r"></p><p><input type="radio" name="r"></p><p><input type="checkbox"></p>
<p><select><option>Economy</select></p><p><input type="text" name="from" id="origin"></p>
<p><input type="checkbox"></p><p><input type="text" name="to"></p><p><input type="submit"></p></form>"""
TRAVEL = {"/flights": FORM, "/results": flights}
ROUTE = {"origin": "VIE", "destination": "LHR"}
FILLED = """doc("www.kayak.com/flights")//field()[5]/{$origin}
/following::field()[@type='text'][1]/{$destination}
/following::field()[last()]/{click /}"""
FIRST = """//tbody[@class='flightresult'][1]:<flight>/tr[2]
[td[2]/a:<price=string(.)>] [td[4]:<airline=string(.)>]"""
CHEAPEST = [{"price": f"${page}10", "airline": "Air VIE-LHR 1"} for page in (1, 2, 3)]


def travel(text, expected):
    return Case(text, TRAVEL, expected, ROUTE, host="www.kayak.com")


def origin_by(path):
    page = "<i></i>" * (105 - 16) + FORM
    return Case(f'doc("SITE"){path}:<name=string(@name)>', {"/": page}, [{"name": "from"}])


CASES = {
    "figure 1": Case(
        FILLED.replace("www.", "http://www.") + FIRST.replace("class=", "class~="),
        TRAVEL,
        CHEAPEST[:1],
        ROUTE,
        host="http://www.kayak.com",
    ),
    "top story": Case(
        'doc("news.google.com")/desc::h2.title[1]/a/{click /}',
        NEWS,
        values("It rained."),
        host="news.google.com",
    ),
    "form filling": Case(
        """doc("google.com")//input[@name='q']/{"Oxford"}/
        following::input[@type='submit']/{click}"""
        + ':<at=concat(@value, " ", //h3)>',
        SEARCH,
        values("Again Oxford 1", name="at"),
        host="google.com",
    ),
    "style axis": Case(
        'doc("news.google.com")//*[style::color="#767676"]',
        NEWS,
        values("Daily Cloud", "Puddle", "Ray"),
        host="news.google.com",
    ),
    "visible fields": Case(
        """doc("google.com")/descendant::field()[1]/{"Oxford"}
        /following::field()[1]/{click}"""
        + "/following::h3",
        SEARCH,
        values("Oxford 1"),
        host="google.com",
    ),
    "closure": Case(
        'doc("SITE")//a(/b/d)*/@id',
        {"/": "<a id=1><b id=2><d id=3><b><d id=4></d></b><d id=5></d></d></b></a>"},
        values("1", "3", "4"),
    ),
    "page iteration": Case(
        """doc("SITE")/descendant::field()[1]/{"Oxford"}/foll::field()[1]/{click /}
        (//table[@id='nav']/descendant::a[last()]/{click /})*//h3""",
        SEARCH,
        values("Oxford 1", "page 2", "page 3"),
    ),
    "page iteration as printed, with a child for the attribute": Case(
        """doc("SITE/find")(//table[id='nav']/descendant::a[last()]/{click /})*//h3""",
        SEARCH,
        values("page 1"),
    ),
    "pages limited by position": Case(
        """doc("SITE/find")(//table#nav/descendant::a[last()]/{click /})*[position() < 3]//h3""",
        SEARCH,
        values("page 1", "page 2"),
    ),
    "records": Case(
        """doc("news.google.com")//div[@class="story"]:<story>
        [.//h2:<title=string(.)>]
        [.//span[style::color="#767676"]:<source=string(.)>]""",
        NEWS,
        [
            {"title": "Rain at last", "source": ["Daily Cloud", "Puddle"]},
            {"title": "Sun returns", "source": "Ray"},
        ],
        host="news.google.com",
    ),
    "origin by position": origin_by("/descendant::*[105]"),
    "origin by id": origin_by("//input[@id='origin']"),
    "origin as fifth field": origin_by("//field()[5]"),
    "origin as first text field": Case(
        """doc("SITE")//field()[@type='text'][1]:<name=string(@name)>""",
        {"/": FORM.replace("<p>", "").replace("</p>", "")},
        [{"name": "from"}],
    ),
    "sending the form": Case(
        FILLED,
        {**TRAVEL, "/results": echo},
        values("GET t=1&from=VIE&to=LHR"),
        ROUTE,
        host="www.kayak.com",
    ),
    "cheapest flight": travel(FILLED + FIRST, CHEAPEST[:1]),
    "details that a script inserts": travel(
        FILLED
        + FIRST
        + """[.//a[contains(., 'details')]/{click}
        /following::table[1]/nowrap[.#='flights']:<nr=string(.)>]""",
        [{**CHEAPEST[0], "nr": "flights 17"}],
    ),
    "all pages": travel(
        FILLED + "(/descendant::a[contains(., 'Next')][1]/{click /})*" + FIRST, CHEAPEST
    ),
}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    return run_cases(tmp_path_factory.mktemp("paper"), CASES)


@pytest.mark.parametrize(("name", "mode"), runs_of(CASES))
def test_output(outcomes, name, mode):
    outcome = outcomes[name, mode]
    assert outcome.records == CASES[name].expected, outcome.said


@pytest.mark.parametrize("name", ["top story", "visible fields", "page iteration"])
def test_pages_without_scripts_need_no_browser(outcomes, name):
    assert outcomes[name, "auto"].pages_in_browser == 0 < outcomes[name, "always"].pages_in_browser
