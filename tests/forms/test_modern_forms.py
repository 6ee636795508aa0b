"""Labels and groups in today's markup and layouts."""

import pytest

from deepcrawl.schema.model import Control, DataType, Kind

TREES = {
    "floating labels": (
        """<style>.f { position: relative; margin: 8px } .f input { padding: 20px 8px 6px }
           .f span { position: absolute; left: 9px; top: 12px }</style><form>
           <div class=f><input name=a placeholder=" "><span>Court</span></div>
           <div class=f><input name=b placeholder=" "><span>Judge</span></div></form>""",
        "a=Court, b=Judge",
    ),
    "a grid with all the labels written first": (
        """<form style="display: grid; grid-template-columns: repeat(3, 200px); gap: 4px 16px">
           <span>Court</span><span>Judge</span><span>Docket</span>
           <input name=a><input name=b><input name=c></form>""",
        "a=Court, b=Judge, c=Docket",
    ),
    "labels placed by coordinates": (
        """<style>form * { position: absolute }</style><form>
           <input name=a style="left: 120px; top: 20px">
           <input name=b style="left: 120px; top: 60px">
           <span style="left: 20px; top: 60px">Judge</span>
           <span style="left: 20px; top: 20px">Court</span></form>""",
        "a=Court, b=Judge",
    ),
    "a reversed flex row": (
        """<form style="display: flex; flex-direction: row-reverse; justify-content: start">
           <label>Judge <input name=b></label><label>Court <input name=a></label></form>""",
        "a=Court, b=Judge",
    ),
    "labels under their fields": (
        """<form><div style="display: flex; gap: 20px"><div><input name=a><br>
        <small>Court</small></div>
           <div><input name=b><br><small>Judge</small></div></div></form>""",
        "a=Court, b=Judge",
    ),
    "a label tied to the wrong field": (
        """<form><p><label for=a>Court</label> <input name=a id=a>
           <p><label for=a>Judge</label> <input name=b id=b>
           <p><label for=b>Docket</label> <input name=c id=c></form>""",
        "a=Court, b=Judge, c=Docket",
    ),
    "ARIA names, hidden labels and placeholders": (
        """<form><span id=t>Court</span><p><input name=a aria-labelledby=t>
           <p><input name=b aria-label=Judge><p><input name=c placeholder=Docket>
           <p><label for=d style="position: absolute; clip: rect(0 0 0 0)">Party</label>
           <input id=d name=d></form>""",
        "a=Court, b=Judge, c=Docket, d=Party",
    ),
    "a label beats a placeholder, and help is no label": (
        """<form><div><div>Court</div><input name=a placeholder="e.g. Supreme">
           <div><small>Start typing to see the courts.</small></div></div>
           <div><div>Judge</div><input name=b placeholder="Surname"></div></form>""",
        "a=Court, b=Judge",
    ),
    "fieldsets, nested": (
        """<form><input name=q placeholder=Keywords><fieldset><legend>Case</legend>
           <label>Court <input name=a></label>
           <fieldset><legend>Filed</legend><label>From <input type=date name=b></label>
           <label>To <input type=date name=c></label></fieldset></fieldset></form>""",
        "q=Keywords, Case[a=Court, Filed[b=From, c=To]]",
    ),
    "a range with placeholders under one label": (
        """<form><div><label>Area</label><input name=a></div><div><label>Price</label>
           <div style="display: flex"><input name=p1 placeholder=Min><input name=p2 placeholder=Max>
           </div></div></form>""",
        "a=Area, Price[p1=Min, p2=Max]",
    ),
    "an ARIA group's name": (
        """<form><label>Area <input name=a></label><div role=group aria-label="Bench">
           <label>Court <input name=b></label><label>Judge <input name=c></label></div></form>""",
        "a=Area, Bench[b=Court, c=Judge]",
    ),
    "facets with counts": (
        """<form><h3>Brand</h3><ul><li><label>
        <input type=checkbox name=b value=1>Acme <i>(4)</i></label>
           <li><label><input type=checkbox name=b value=2>Bolt <i>(9)</i></label></ul>
           <h3>Offers</h3><ul><li><label><input type=checkbox name=s>On sale</label>
           <li><label><input type=checkbox name=f>Free delivery</label></ul></form>""",
        "b=Brand, Offers[s=On sale, f=Free delivery]",
    ),
    "images as labels": (
        """<form><table><tr><td><img alt=Court width=60 height=18><td><input name=a>
           <tr><td><img alt=Judge width=60 height=18><td><input name=b></table></form>""",
        "a=Court, b=Judge",
    ),
    "right to left": (
        """<html dir=rtl><form><p>المدينة <input name=a> الاسم <input name=b>
           <p>الرقم <input name=c></form>""",
        "a=المدينة, b=الاسم, c=الرقم",
    ),
    "German, with a range": (
        """<form><p>Marke <input name=a><p>Modell <input name=b>
           <p>Preis von <input name=c> bis <input name=d></form>""",
        "[a=Marke, b=Modell], [c=Preis von, d=bis]",
    ),
    "labels that trail their fields": (
        """<form>Travellers: <input name=a size=2> Adults <input name=b size=2> Children
           <p>Promo code <i>(optional)</i> <input name=c></form>""",
        "Travellers[a=Adults, b=Children], c=Promo code",
    ),
    "a matrix of ranges": (
        """<form><table><tr><td><td>Min<td>Max<tr><td>Price<td><input name=a><td><input name=b>
           <tr><td>Year<td><input name=c><td><input name=d></table></form>""",
        "Price[a, b], Year[c, d]",
    ),
    "a date in three boxes": (
        """<form>Filed: <input name=a maxlength=2>/<input name=b maxlength=2>/<input name=c
           maxlength=4> (dd/mm/yyyy)<p>Court <input name=d></form>""",
        "Filed[a, b, c], d=Court",
    ),
    "rows of a catalogue's Boolean search": (
        """<form>Find <input name=a><select name=b><option>Title<option>Author</select><br>
           <select name=c><option>AND<option>OR</select><input name=d>
           <select name=e><option>Title<option>Author</select></form>""",
        "Find[a, b], [c, d, e]",
    ),
    "a hint between a label and its field": (
        """<form><div>Court:<br>(as it stands on the summons)<br><input name=a></div>
           <div>Judge:<br>(the surname is enough)<br><input name=b></div></form>""",
        "a=Court, b=Judge",
    ),
    "labels that wrap away from their fields": (
        """<form style="width: 260px"><span>Court</span> <input name=a placeholder=Court>
           <span>Judge</span> <input name=b placeholder=Judge></form>""",
        "a=Court, b=Judge",
    ),
    "the values of one attribute, in rows": (
        """<form>Name <input name=n><h4>Colours</h4><div><input type=checkbox name=a>Red
           <input type=checkbox name=b>Blue</div><div><input type=checkbox name=c>Green
           <input type=checkbox name=d>White</div></form>""",
        "n=Name, Colours[a=Red, b=Blue, c=Green, d=White]",
    ),
    "a company is no part of a name": (
        """<form><p>First name <input name=a><p>Last name <input name=b>
           <p>Company name <input name=c><p>E-mail <input name=d><p>Repeat e-mail <input name=e>
           </form>""",
        "[a=First name, b=Last name], c=Company name, [d=E-mail, e=Repeat e-mail]",
    ),
    "a form that a table leaves empty": (
        """<table><form action=/s><tr><td>Court<td><input name=a>
           <tr><td>Judge<td><input name=b></form></table>""",
        "a=Court, b=Judge",
    ),
    "a control attached from outside": (
        """<form id=f><label>Court <input name=a></label></form>
           <p><label>Judge <input name=b form=f></label>""",
        "a=Court, b=Judge",
    ),
}


@pytest.mark.parametrize("case", TREES)
def test_tree(form_browser, outline, case):
    html, wanted = TREES[case]
    assert outline(form_browser.form(html)) == wanted


def test_fields_with_no_form_go_with_their_button(form_browser, outline):
    search, letter = form_browser.forms("""<main><div>
      <div><label>City <input id=city></label><button aria-label=Clear>x</button></div>
      <div><label>Trade <input id=trade></label></div><button>Search</button></div></main>
      <footer><input type=email placeholder="Your e-mail"><button>Subscribe</button></footer>""")
    assert (search.index, search.kind, search.search_button.text) == (None, Kind.SEARCH, "Search")
    assert outline(search) == "#city=City, #trade=Trade"
    assert letter.kind is Kind.MAILING_LIST


def test_aria_widgets(form_browser):
    fields = form_browser.fields("""<form>
      <span id=l>Cabin</span><div id=cabin role=combobox aria-labelledby=l aria-controls=o>Any</div>
      <ul id=o role=listbox hidden><li role=option aria-selected=true>Any<li role=option>First</ul>
      <div role=radiogroup aria-label=Trip><span id=r role=radio aria-checked=true>Return</span>
      <span role=radio>One way</span></div>
      <button type=button id=direct role=switch aria-checked=false>Direct only</button></form>""")
    assert [
        (f.control, f.label, [o.text for o in f.options], f.default) for f in fields.values()
    ] == [
        (Control.SELECT, "Cabin", ["Any", "First"], ("Any",)),
        (Control.RADIO, "Trip", ["Return", "One way"], ("Return",)),
        (Control.CHECKBOX, "Direct only", ["Direct only"], ()),
    ]
    assert all(field.widget for field in fields.values())


def test_open_shadow_roots_and_slots(form_browser, outline):
    form = form_browser.form("""<x-search><template shadowrootmode=open><form>
      <p><label><slot name=first></slot> <input name=a></label>
      <p><label>Judge <input name=b></label><button>Search</button></form></template>
      <span slot=first>Court</span></x-search>""")
    assert (form.index, outline(form)) == (None, "a=Court, b=Judge")
    found = form_browser.page.locator(f"xpath={form.fields[1].xpath}")
    assert form_browser.run(found.get_attribute("name")) == "b"


def test_closed_panels_and_tabs_name_what_opens_them(form_browser):
    fields = form_browser.fields("""<form><input name=q placeholder=Keywords>
      <details><summary id=more>More</summary><label>Court <input name=a></label></details>
      <button type=button id=tab role=tab aria-controls=p>Dates</button>
      <div id=p hidden>Filed from <input type=date name=b> to <input type=date name=c>
      </div></form>""")
    assert [(f.visible, f.label, f.opener) for f in list(fields.values())[1:3]] == [
        (False, "Court", '//summary[@id="more"]'),
        (False, "Filed from", '//button[@id="tab"]'),
    ]
    assert (fields["b"].bound, fields["c"].bound) == ("low", "high")


@pytest.mark.parametrize(
    "hiding",
    [
        "display: none",
        "visibility: hidden",
        "opacity: 0",
        "position: absolute; left: -9999px",
        "height: 0; overflow: hidden",
        "position: absolute; clip: rect(0 0 0 0)",
    ],
)
def test_a_honeypot_is_not_visible(form_browser, outline, hiding):
    form = form_browser.form(f"""<form><div style="{hiding}">Website <input name=url></div>
      <label>Court <input name=a></label></form>""")
    assert outline(form) == "a=Court"
    assert {field.key: field.visible for field in form.fields} == {"a": True, "url": False}


def test_controls_behind_styled_widgets_are_visible(form_browser, outline):
    form = form_browser.form("""<form><p>Court
      <select name=a style="display: none"><option>Any<option>Supreme</select>
      <span class=fancy-select>Any <input class=type-to-filter size=1></span>
      <p><input type=checkbox name=b id=b style="opacity: 0; position: absolute">
      <label for=b>Open cases only</label></form>""")
    assert outline(form) == "a=Court, b=Open cases only"


@pytest.mark.parametrize("panel", ["<div>", "<div hidden>"])
def test_a_widget_that_copies_a_list_is_no_second_field(form_browser, panel):
    fields = form_browser.fields(f"""{panel}<form>
      <select name=a style="position: absolute; clip: rect(0 0 0 0)"><option>Any</select>
      <span class=fancy-select><span role=combobox>Any</span></span></form></div>""")
    assert list(fields) == ["a"]


def test_tabs_that_set_a_hidden_value_are_a_choice_outside_the_tree(form_browser, outline):
    form = form_browser.form("""<form><div><ul role=tablist>
      <li role=tab aria-selected=true><a href=#r>Return</a><li role=tab><a href=#o>One way</a></ul>
      <input type=hidden name=trip value=r></div><p>From <input name=a></form>""")
    trip = form.fields[-1]
    assert outline(form) == "a=From"
    assert ([o.text for o in trip.options], trip.default) == (["Return", "One way"], ("Return",))


def test_an_empty_widget_holds_no_value(form_browser):
    fields = form_browser.fields("<form><div id=a role=combobox>&#x200b;</div></form>")
    assert fields["#a"].default == ()


def test_constraints(form_browser):
    fields = form_browser.fields("""<form>
      <p><label>Name * <input name=a minlength=3 maxlength=20 list=l></label>
      <datalist id=l><option value=Smith></datalist>
      <p><label>Filed <input name=b placeholder="dd/mm/yyyy" readonly></label>
      <fieldset disabled><label>Age <input type=number name=c min=1 max=9>
      </label></fieldset></form>""")
    a, b, c = fields.values()
    assert (a.label, a.required, a.min_length, a.max_length) == ("Name", True, 3, 20)
    assert [option.value for option in a.options] == ["Smith"]
    assert (b.data_type, b.date_format, b.readonly) == (DataType.DATE, "dd/mm/yyyy", True)
    assert (c.data_type, c.minimum, c.maximum, c.disabled) == (DataType.NUMBER, "1", "9", True)


def test_a_star_with_a_footnote_of_its_own_does_not_mean_required(form_browser):
    fields = form_browser.fields("""<form><p>Text*: <input name=a>
      <p>* This looks in titles and in messages</form>""")
    assert not fields["a"].required
