"""Loading, actions and the star, as the language's reference gives them, on live pages."""

from pathlib import Path

import pytest

from deepcrawl.demo.server import Response
from tests.oxpath.wrappers import Case, echo, paged, run_cases, runs_of, values

AUTO = ("auto",)
SHOP = {
    "/": '<form action="/list"><input id="q" name="q"></form>',
    "/list": paged(
        12,
        lambda n: (
            f"""<ul><li class="item new"><h2> Lamp\n{n} </h2><a class="more" href="/sku?n={n}">More</a>
        <li class="item"><h2>Bulb {n}</h2><li class="ad"><h2>Sale</h2></ul>"""
        ),
    ),
    "/sku": lambda request: f'<table><tr><td class="sku">S{request.values["n"]}</table>',
}
LIST = {"/": paged(6, lambda number: f"<li>{number}</li>")}
FORM = {
    "/": """<form action="/echo" method="post" id="f"><input name="q" value="old">
    <select name="s"><option value="a">1<option value="b">2<option value="c">3</select>
    <input type="checkbox" name="x"><input type="checkbox" name="y" checked>
    <label><input type="radio" name="r" value="1" checked> Up</label>
    <label><input type="radio" name="r" value="2"> Down</label>
    <button name="go" value="1">Go</button></form>""",
    "/echo": echo,
}
SEND = "//button/{click /}//h1"
EVENTS = (
    *("focus", "mouseover", "dblclick", "mousedown", "mouseup", "mouseenter", "mousemove"),
    *("mouseout", "wheel", "keydown", "keypress", "keyup"),
)
LISTENING = "".join(
    f'<input id="{name}" on{name}="this.title = event.type">' for name in (*EVENTS, "contextmenu")
)
FRAMED = {"/": '<h1>Top</h1><iframe src="/in"></iframe><a href="/in">In</a>', "/in": "<h1>In</h1>"}
COUNTER = """<p>0</p><button onclick="const p = document.querySelector('p');
  if (p.textContent < 3) p.textContent++">More</button><button disabled>Off</button>"""
GROWING = """<ul><li style="height: 2000px">1<li>2</ul><script>
const list = document.querySelector("ul"), watch = new IntersectionObserver(([seen]) => {
  if (!seen.isIntersecting || list.children.length > 3) return;
  watch.disconnect();
  list.lastChild.style.height = "2000px";
  list.insertAdjacentHTML("beforeend", `<li>${list.children.length + 1}`);
  watch.observe(list.lastChild);
});
watch.observe(list.lastChild);
</script>"""
ROWS = {
    "/": "".join(f'<a class="row" href="/row?n={n}"><b>{n}</b></a>' for n in (1, 2, 3)),
    "/row": lambda request: f"<h1>Row {request.values['n']}</h1>",
}
TOGGLES = """<p></p><script>for (const n of "abc") {
  const button = document.body.appendChild(document.createElement("button"));
  button.onclick = () => document.querySelector("p").append(n);
}</script>"""


def sent(steps, expected, **more):
    pairs = {"q": "old", "s": "a", "x": None, "y": "on", "r": "1", "go": "1"} | expected
    text = "&".join(f"{name}={value}" for name, value in pairs.items() if value is not None)
    return Case(f'doc("SITE"){steps}', FORM, values(f"POST {text}"), **more)


def on(page, steps, expected, modes=AUTO):
    return Case(
        f'doc("SITE"){steps}',
        page if isinstance(page, dict) else {"/": page},
        expected,
        modes=modes,
    )


def everywhere(page, steps, expected):
    return on(page, steps, expected, ("auto", "always"))


CASES = {
    "the opening example": Case(
        """doc("https://shop.test/")//input#q/{"lamp"}/{pressenter /}
          /(//a[@rel="next"]/{nextclick /})*{0,9}
          //li.item:<product>
            [.//h2:<name=normalize-space(.)>]
            [? .//a.more/{click /}//td.sku:<sku=string(.)>]""",
        SHOP,
        [
            record
            for n in range(1, 11)
            for record in ({"name": f"Lamp {n}", "sku": f"S{n}"}, {"name": f"Bulb {n}"})
        ],
        host="https://shop.test",
    ),
    "a load that waits": Case(
        'doc("SITE", [wait=2])//p',
        {
            "/": "<p>early</p><script>setTimeout(() => document.body.firstChild.append('!'), 1500)</script>"
        },
        values("early!"),
        modes=AUTO,
    ),
    "the older load": Case(
        "{<http://shop.test/a> /}//p", {"/a": "<p>a</p>"}, values("a"), host="http://shop.test"
    ),
    "going on from html": everywhere("<p>a</p>", "[html/body/p]/body/p", values("a")),
    "typing": sent("//input[1]/{'new' /}" + SEND, {"q": "new"}),
    "typing nothing": sent("//input[1]/{'' /}" + SEND, {"q": ""}),
    "a final newline": sent('//form/input[1]/{"new\n" /}//h1', {"q": "new"}),
    "choosing by text": sent('//select/{"2" /}' + SEND, {"s": "b"}),
    "choosing by index": sent("//select/{2 /}" + SEND, {"s": "c"}),
    "choosing by a click": sent("//option[3]/{click /}" + SEND, {"s": "c"}),
    "a variable": sent(
        "//form/input[1]/{$city /}" + SEND, {"q": "a'\"]/"}, values={"city": "a'\"]/"}
    ),
    "an empty variable": sent("//form/input[1]/{$city /}" + SEND, {}, values={"city": ""}),
    "ticking": sent(
        "//input[2]/{click}/following::input[1]/{click /}" + SEND, {"x": "on", "y": None}
    ),
    "check and uncheck": sent(
        "//input[2]/{check}/{check}/../input[3]/{uncheck /}" + SEND, {"x": "on", "y": None}
    ),
    "a radio by its label": sent("//label[1]/input/{'Down' /}" + SEND, {"r": "2"}),
    "submit on a form": sent("//form/{submit /}//h1", {"go": None}),
    "submit on an input": sent("//form/input[1]/{submit /}//h1", {}),
    "the action-free prefix": everywhere(
        {
            "/": '<form action="/e"><input name="a"><input name="b"><button></button></form>',
            "/e": echo,
        },
        '//form/input[1]/{"a"}/following::input[1]/{"b"}/../button/{click /}//h1',
        values("GET a=a&b=b"),
    ),
    "a counterpart that a script has drawn anew": on(
        """<div><b>x</b><b onclick="this.parentNode.innerHTML = '<i></i><b>y</b><b>z</b>'">x</b></div>""",
        "//b[2]/{click}",
        values("z"),
    ),
    "key by key": on(
        "<input onkeydown=\"this.title += event.key + '.'\">",
        '//input/{"abc"}/@title',
        values("a.b.c."),
    ),
    "events": on(
        LISTENING,
        "".join(f"[//input#{name}/{{{name}}}/@title:<e=string(.)>]" for name in EVENTS)
        + "[//input#contextmenu/{rightclick}/@title:<e=string(.)>]",
        values(*EVENTS, "contextmenu", name="e"),
    ),
    "enterframe": everywhere(
        FRAMED,
        "[//iframe/{enterframe /}//h1:<h=string(.)>]//h1:<h=string(.)>",
        values("In", "Top", name="h"),
    ),
    "movetoframe": everywhere(FRAMED, "//iframe/{movetoframe /}//h1", values("In")),
    "movetohref": everywhere(FRAMED, "//a/{movetohref /}//h1", values("In")),
    "clkwithchange": on(COUNTER, "/(//button[1]/{clkwithchange /})*//p", values(*"0123")),
    "clkwithchange when disabled": on(COUNTER, "//button[2]/{clkwithchange /}//p", []),
    "a click when disabled": on(COUNTER, "//button[2]/{click /}//p", values("0")),
    "nextclick that stays": everywhere('<a href="/">x</a>', "//a/{nextclick /}//a", []),
    "nextclick that was reached": everywhere(
        {**ROWS, "/": ROWS["/"] * 2}, "//a/{nextclick /}//h1", values("Row 1", "Row 2", "Row 3")
    ),
    "every link": everywhere(ROWS, "//a.row/{click /}//h1", values("Row 1", "Row 2", "Row 3")),
    "a click inside a link": everywhere(ROWS, "//a[2]/b/{click /}//h1", values("Row 2")),
    "each from the page as it was": on(TOGGLES, "//button/{click /}//p", values(*"abc")),
    "noback": on(TOGGLES, "//button/{click [wait=0, noback] /}//p", values("a", "ab", "abc")),
    "the options together": on(TOGGLES, "//button[1]/{click [wait=3, noback] /}//p", values("a")),
    "a side trip": everywhere(ROWS, "//a[{click /}//h1 = 'Row 2']/b", values("2")),
    "a side trip in a value": everywhere(
        ROWS, "//a[3]:<n=concat(b, '/', {click /}//h1)>", values("3/Row 3", name="n")
    ),
    "four pages": everywhere(LIST, "/(//a.next/{click /})*{0,3}//li", values(*"1234")),
    "two to five": everywhere(LIST, "/(//a.next/{click /})*{2,4}//li", values(*"345")),
    "at least two": everywhere(LIST, "/(//a.next/{click /})*{2}//li", values(*"3456")),
    "the last page": everywhere(LIST, "/(//a.next/{click /})*[last()]//li", values("6")),
    "a link that stays on the last page": everywhere(
        {
            "/": lambda r: (
                f'<li>{min(r.number("p", 1), 2)}</li><a href="?p={min(r.number("p", 1), 2) + 1}">n</a>'
            )
        },
        "/(//a/{click /})*//li",
        values("1", "2"),
    ),
    "two links": everywhere(
        {
            "/": '<li>0</li><a href="/a">a</a><a href="/b">b</a>',
            "/a": '<li>a</li><a href="/c">c</a>',
            "/b": '<li>b</li><a href="/">home</a>',
            "/c": "<li>c</li>",
        },
        "/(//a/{click /})*//li",
        values("0", "a", "c", "b"),
    ),
    "a page that grows": on(
        GROWING, "/(//li[last()]/{mouseover /})*/.:<n=count(//li)>", values("2", "3", "4", name="n")
    ),
    "a page that grows beside a clock": on(
        GROWING
        + "<b></b><script>onmouseover = () => document.querySelector('b').textContent = Date.now()</script>",
        "/(//li[last()]/{mouseover /})*[last()]//li",
        values(*"1234"),
    ),
    "pages inside a record": everywhere(
        LIST, "/.:<all>[./(//a/{click /})*{0,2}//li:<n=string(.)>]", [{"n": ["1", "2", "3"]}]
    ),
    "style": everywhere(
        "<style>.b { font-weight: bold }</style><p>a<p class=b>b",
        '//p[style::font-weight="700"]:<p>[style::color:<colour=string(.)>]',
        [{"colour": "rgb(0, 0, 0)"}],
    ),
    "fields": everywhere(
        """<style>.off { display: none }</style><textarea name=a></textarea><input type=hidden name=b>
        <div class=off><input name=c></div><input name=d style="visibility: hidden">
        <button name=e></button><select name=f></select>""",
        "/.:<f>[.:<shown=string-join(//field()/@name, '')>:<any=string-join(//any-field()/@name, '')>"
        ":<second=string(descendant::field()[2]/@name)>]",
        [{"shown": "aef", "any": "abcdef", "second": "e"}],
    ),
    "each parent's second field": everywhere(
        "<p><input name=a><input name=b></p><p><input name=c><input name=d></p>",
        "//field()[2]/@name",
        values("b", "d"),
    ),
    "functions of a live page": everywhere(
        """<style>i { display: none }</style><input value=old><p id=a>one <i>hid</i>two</p><p id=b>three</p>
        <div></div>""",
        """//input/{"new"}:<r>[.:<live=dom-property("value")>:<written=string(@value)>
        :<url=current-url()>:<seen=is-visible()>:<unseen=is-invisible(//i)>:<empty=is-visible(//div)>
        :<one=select-text(//p#a)>:<span=select-text(//p)>:<ends=select-text(//p#a, //p#b)>]""",
        [
            {"live": "new", "written": "old", "url": "/", "seen": "true", "unseen": "true"}
            | {
                "empty": "false",
                "one": "one two",
                "span": "one two\nthree",
                "ends": "one two\nthree",
            }
        ],
    ),
    "one tree on both sides": everywhere(
        "<table><tr><td>a<!-- c -->b</table><noscript><p>no</p></noscript><svg><linearGradient/></svg>",
        "[(//table/tbody/tr/td/node() | //p | //linearGradient):<value=string(.)>]",
        values("a", " c ", "b", ""),
    ),
    "a form in another encoding": everywhere(
        {
            "/": Response(
                '<form action="/e"><input name="q" value="ø"><button>ø</button></form>'.encode(
                    "latin-1"
                ),
                headers={"Content-Type": "text/html; charset=iso-8859-1"},
            ),
            "/e": lambda request: f"<p>{request.target}</p>",
        },
        "//button[. = 'ø']/{click /}//p",
        values("/e?q=%F8"),
    ),
    "a form that the browser would not send": everywhere(
        {
            "/": '<h1>Form</h1><form action="/e"><input name="q" required><button></button></form>',
            "/e": echo,
        },
        "//button/{click /}//h1",
        values("Form"),
    ),
    "a link whose script posts a form": on(
        {
            "/": '<form action="/e" method="post"></form><a href="javascript:document.forms[0].submit()">2</a>',
            "/e": echo,
        },
        "//a/{click /}//h1",
        values("POST "),
    ),
    "a new tab": everywhere(
        {**ROWS, "/": ROWS["/"].replace("<a ", '<a target="_blank" ')},
        "//a/{click /}//h1",
        values("Row 1", "Row 2", "Row 3"),
    ),
    "text that is no HTML": everywhere(
        {"/": Response.json({"a": "<b>"})}, "//pre", values('{"a": "<b>"}')
    ),
}
FAULTS = {
    "an action on a text": (on("<p>a</p>", "//p/text()/{click}", []), "takes an element"),
    "an index on a box": (on("<input>", "//input/{2}", []), "has no option number 2"),
    "a choice that is not offered": (
        on(FORM, "//select/{'9'}", []),
        "'9' is not among the choices '1'",
    ),
    "a property that is not there": (
        on("<p>", "//p:<x=dom-property('no')>", []),
        "no DOM property 'no'",
    ),
    "a step that matches nothing": (on(SHOP, "//form/tbody/input", []), "step tbody at line 1"),
    "a node that is not found again": (on(ROWS, "//a[1]/{click}/b", []), "no counterpart"),
}
FILES = {"files": on("<p>kept</p>", "/.:<f>[.:<png=screenshot()>:<html=save-page()>]", None)}


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    faults = {name: case for name, (case, _) in FAULTS.items()}
    return run_cases(tmp_path_factory.mktemp("actions"), CASES | faults | FILES)


@pytest.mark.parametrize(("name", "mode"), runs_of(CASES))
def test_output(outcomes, name, mode):
    outcome = outcomes[name, mode]
    assert outcome.records == CASES[name].expected, outcome.said


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(outcomes, name):
    outcome = outcomes[name, "auto"]
    assert FAULTS[name][1] in outcome.said
    assert not outcome.records


def test_forms_and_links_without_scripts_need_no_browser(outcomes):
    plain = [name for name, case in CASES.items() if case.pages in (FORM, SHOP, LIST, ROWS, FRAMED)]
    assert len(plain) > 20
    assert [name for name in plain if outcomes[name, "auto"].pages_in_browser] == []


def test_pages_are_saved(outcomes):
    (paths,) = outcomes["files", "auto"].records
    assert Path(paths["png"]).read_bytes().startswith(b"\x89PNG")
    assert "<p>kept</p>" in Path(paths["html"]).read_text()
