"""The snapshot leaves the page alone, survives odd pages, and gives locators that hold."""

import random

import pytest

from deepcrawl.browser import ocr
from deepcrawl.browser.snapshot import PageTooLargeError, take_snapshot
from deepcrawl.results.document import parse
from deepcrawl.schema.forms import understand

AWKWARD = """<form><input name=q id=:r1:></form>
  <table><form action=/s><tr><td><input name=q><input name='say "it&apos;s"'>
  <input type=radio name=r value=1><input type=radio name=r value=2>
  <input type=checkbox name=c><input type=checkbox name=c>
  <select><option>a</select><x:y><input></x:y>
  <input name=action><input name=children><input name=elements><input name=id>
  <input type=submit name=go value=Clear><input type=submit name=go value=Search></form></table>"""


def test_every_locator_finds_its_element_in_the_browser_and_in_a_parsed_page(form_browser):
    forms = form_browser.forms(AWKWARD)
    paths = [
        path
        for form in forms
        for field in form.fields
        for path in [option.xpath for option in field.options if option.xpath] or [field.xpath]
    ] + [forms[1].search_button.xpath]
    root = parse(AWKWARD, "http://localhost/").root
    controls = root.xpath("//input | //select")
    in_browser = form_browser.run(
        form_browser.page.evaluate(
            """paths => paths.map(path => [...document.querySelectorAll("input, select")]
                 .indexOf(document.evaluate(path, document).iterateNext()))""",
            paths,
        )
    )
    assert [controls.index(*root.xpath(path)) for path in paths] == in_browser
    assert sorted(in_browser) == [*range(13), 14]
    assert [root.xpath(form.xpath) for form in forms] == [[each] for each in root.iter("form")]


def test_keys_and_locators_ignore_generated_ids(form_browser):
    def located(number):
        fields = form_browser.form(
            f"<form><input id=mui-{number}><input id=:r{number}:></form>"
        ).fields
        return [(field.key, field.xpath) for field in fields]

    assert located(1) == located(2)
    assert len({key for key, _ in located(1)}) == 2


def test_field_names_that_shadow_the_forms_own_properties(form_browser):
    names = ["action", "method", "nodeType", "parentNode", "firstChild", "localName", "elements"]
    inputs = "".join(f"<input name={name}>" for name in names)
    form = form_browser.form(f"<form method=post action='http://localhost/s'>{inputs}</form>")
    assert [field.key for field in form.fields] == names
    assert (form.method, form.action) == ("POST", "http://localhost/s")


def test_the_page_is_not_changed(form_browser):
    page, run = form_browser.page, form_browser.run
    run(page.set_content(f"{AWKWARD}<p style='height: 3000px'>"))
    run(
        page.evaluate("""() => {
          window.watcher = new MutationObserver(() => window.changed = true);
          watcher.observe(document, {subtree: true, attributes: true, childList: true});
        }""")
    )
    state = (
        "[!!window.changed, scrollY, document.activeElement.tagName, Object.keys(window).length]"
    )
    before = run(page.evaluate(state))
    run(take_snapshot(page))
    assert run(page.evaluate(state)) == before


def test_a_password_and_broken_text_do_not_reach_the_snapshot(form_browser):
    snapshot = form_browser.snapshot("""<form><span id=t></span><input type=password value=secret>
      <script>t.textContent = "a\\ud800b"; Array.prototype.toJSON = () => "junk"</script></form>""")
    form_browser.run(form_browser.page.goto("about:blank"))
    assert "secret" not in repr(snapshot)
    assert snapshot.tokens[0].text == "a\ufffdb"


@pytest.mark.parametrize("html", ["", "<p>No form here", "<frameset></frameset>", "<<<>>><input"])
def test_a_page_with_no_form(form_browser, html):
    assert form_browser.forms(html) == []


def test_2000_fields_and_50000_options(form_browser):
    rows = "".join(f"<p>Field {n} <input name=f{n}x{n}>" for n in range(2000))
    form = form_browser.form(
        f"<form>{rows}<select name=s hidden>{'<option>o' * 50_000}</select></form>"
    )
    assert [field.label for field in form.fields[:2000]] == [f"Field {n}" for n in range(2000)]
    assert len(form.fields[-1].options) == 50_000


def test_past_the_limit_a_page_is_refused(form_browser):
    with pytest.raises(PageTooLargeError, match="10,001 form controls; at most 10,000"):
        form_browser.snapshot("<input type=hidden>" * 10_001)


PIECES = [
    *(
        "<div>",
        "</div>",
        "<br>",
        "<table><tr><td>",
        "<td>",
        "<tr>",
        "</table>",
        "<label>",
        "</label>",
    ),
    *(
        "<fieldset><legend>Dates</legend>",
        "</fieldset>",
        "<h3>More</h3>",
        "<b>Price:</b>",
        "<p hidden>",
    ),
    *(
        "From",
        " to ",
        "Make",
        "Model",
        "Adults",
        "Sort by",
        "*",
        "$",
        "Radius",
        "Zip",
        "</form><form>",
    ),
    *(
        "<input name=a>",
        "<input>",
        "<input type=date name=d>",
        "<input type=checkbox>",
        "<textarea></textarea>",
    ),
    *("<input type=radio name=r>", "<input type=checkbox name=c>", "<button>Search</button>"),
    "<select></select>",
    "Year: from",
    "<select name=o><option>contains<option>equals</select>",
    "<select name=h><option>Title<option>Dogs<option>Cats</select>",
    "<select name=m><option>Jan<option>Feb<option>Mar</select>",
    "<div role=group aria-label=G style='float: right'>",
]


@pytest.mark.parametrize("seed", range(60))
def test_any_markup_gives_a_sound_tree(form_browser, seed):
    html = "".join(random.Random(seed).choices(PIECES, k=60))
    for form in form_browser.forms(f"<form>{html}"):
        visible = [field.key for field in form.fields if field.visible]
        assert [leaf.key for leaf in form.tree.leaves()] == visible
        assert len({field.key for field in form.fields}) == len(form.fields)
        in_segments = [key for each in form.segments for key in each.operators + each.operands]
        assert sorted(in_segments) == sorted(visible)
        groups = list(form.tree.children)
        while groups:
            if children := getattr(groups.pop(), "children", None):
                assert len(children) > 1
                groups += children


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra and Tesseract")
def test_an_image_label_is_read_but_a_captcha_is_not(form_browser):
    def picture(text):
        svg = f"""<svg xmlns='http://www.w3.org/2000/svg' width='110' height='24'>
          <text y='18' font-size='18' font-family='sans-serif'>{text}</text></svg>"""
        return f'<img src="data:image/svg+xml,{svg}">'

    snapshot = form_browser.snapshot(
        f"<form><p>{picture('Publisher')}<input name=a><p>{picture('Horse')}<input name=captcha>"
    )
    assert [field.label for field in understand(snapshot)[0].fields] == ["Publisher", None]
