"""The forms of the figures in Dragut and others (2009), rebuilt from the paper's descriptions."""

import pytest

from deepcrawl.models import load_models
from deepcrawl.schema.controls.interfaces import interfaces_of
from deepcrawl.schema.controls.slots import slots_of
from deepcrawl.schema.labelling.field_scopes import FieldScopes
from deepcrawl.schema.model import DataType, Kind
from deepcrawl.schema.trees.field_tree import field_groups, semantic_order
from deepcrawl.schema.trees.integration import integrate_trees


@pytest.fixture
def figure_1(select):
    def date(prefix):
        return (
            select(f"{prefix}Month", "Jan", "Feb", "Mar", "Apr")
            + select(f"{prefix}Day", *range(1, 32))
            + select(f"{prefix}Time", "Morning", "Afternoon", "Evening")
        )

    return f"""<form action="/go" method="post">
      <style>b {{ color: navy }} td {{ padding-right: 20px }}</style>
      <b>Where Do You Want to Go?</b>
      <table><tr><td>From:</td><td>To:</td></tr>
        <tr><td><input name="a"></td><td><input name="b"></td></tr></table>
      <b>When Do You Want to Go?</b><br>
      Departure Date<br>{date("d")}<br>
      Return Date<br>{date("r")}<br>
      <b>Number of Passengers</b><br><small>Maximum 6 passengers per reservation</small>
      <table><tr><td>Adults</td><td>Children</td></tr>
        <tr><td>{select("n1", 1, 2, 3)}</td><td>{select("n2", 0, 1, 2)}</td></tr></table>
      <b>What are Your Service Preferences?</b><br>
      Class of Service<br>
      <input type="radio" name="cls" value="r">Economy with Restrictions<br>
      <input type="radio" name="cls" value="b">Business<br>
      Number of Connections<br>{select("con", "No preference", "Nonstop", "One stop")}<br>
      <input type="submit" value="Go"></form>"""


def test_figure_1_gives_the_papers_tree(form_browser, outline, figure_1):
    form = form_browser.form(figure_1)
    assert outline(form) == (
        "Where Do You Want to Go?[a=From, b=To], "
        "When Do You Want to Go?[Departure Date[dMonth, dDay, dTime], "
        "Return Date[rMonth, rDay, rTime]], "
        "Number of Passengers[n1=Adults, n2=Children], "
        "What are Your Service Preferences?[cls=Class of Service, con=Number of Connections]"
    )
    assert form.kind is Kind.SEARCH


def test_figure_1_values_and_types(form_browser, figure_1):
    fields = form_browser.fields(figure_1)
    assert [option.text for option in fields["cls"].options] == [
        "Economy with Restrictions",
        "Business",
    ]
    types = [fields[key].data_type for key in ("dMonth", "dDay", "dTime", "n1")]
    assert types == [DataType.MONTH, DataType.DAY, DataType.TIME, DataType.NUMBER]
    assert fields["dMonth"].default == ("Jan",)


def test_figures_5_and_8_inflection_points_give_the_tree_of_fields(form_browser, figure_1):
    (interface,) = interfaces_of(form_browser.snapshot(figure_1))
    slots = semantic_order(slots_of(interface))
    groups = [" ".join(slot.key for slot in slots[a:b]) for a, b in field_groups(slots)]
    assert groups == ["a b", "dMonth dDay dTime", "rMonth rDay rTime", "n1 n2", "cls con"]


def test_figures_6_and_7_semantic_scopes(form_browser, figure_1):
    (interface,) = interfaces_of(form_browser.snapshot(figure_1))
    schema = integrate_trees(interface, load_models())
    scopes = {h.text.text: (h.start, h.end) for h in schema.text_tree.candidates if h.score > 0}
    assert scopes == {
        "Where Do You Want to Go?": (0, 2),
        "When Do You Want to Go?": (2, 8),
        "Number of Passengers": (8, 10),
        "What are Your Service Preferences?": (10, 12),
    }


def test_figure_9_candidate_labels_of_children(form_browser, figure_1):
    (interface,) = interfaces_of(form_browser.snapshot(figure_1))
    slots = slots_of(interface)
    children = next(slot for slot in slots if slot.key == "n2")
    found = FieldScopes(slots, interface.texts).candidates(children, children.box).values()
    assert [each.text.text for each in found if each.side == "above"] == [
        "Children",
        "Maximum 6 passengers per reservation",
        "Number of Passengers",
    ]
    assert not [each for each in found if each.side in ("left", "right")]


def test_figure_2_left_one_label_under_two_headings(form_browser, outline, select):
    form = form_browser.form(f"""<form><table>
      <tr><td>Make</td><td>{select("f1", "Any", "Audi", "Ford")}</td></tr>
      <tr><td>Model</td><td>{select("f2", "Any")}</td></tr>
      <tr><td>Year Range</td><td>From <input name="f3" size=4> To <input name="f4" size=4></td></tr>
      <tr><td>Price Range</td><td>From <input name="f5" size=6> To <input name="f6" size=6>
      </td></tr>
      </table><input type="submit" value="Search"></form>""")
    assert outline(form) == (
        "[f1=Make, f2=Model], Year Range[f3=From, f4=To], Price Range[f5=From, f6=To]"
    )
    assert [(field.data_type, field.bound) for field in form.fields[2:]] == [
        (DataType.YEAR, "low"),
        (DataType.YEAR, "high"),
        (DataType.MONEY, "low"),
        (DataType.MONEY, "high"),
    ]


def test_figure_2_right_a_heading_in_the_style_of_the_labels(form_browser, outline):
    form = form_browser.form("""<form>
      Zip <input name="f1"><br>
      Year &nbsp; &nbsp; <span style="margin-left: 20px">From</span> <input name="f2" size=4>
      <span>To</span> <input name="f3" size=4><br>
      Colour <input name="f4"><br><input type="submit" value="Search"></form>""")
    assert outline(form) == "f1=Zip, Year[f2=From, f3=To], f4=Colour"


def test_figure_8_right_a_column_is_a_group(form_browser, outline, select):
    rows = "".join(
        f"<tr><td>{select(f'p{n}', 0, 1, 2)}</td><td>{who}</td></tr>"
        for n, who in enumerate(["Adults", "Seniors", "Children"])
    )
    form = form_browser.form(f"""<form><h4>Route</h4>From <input name="a"> To <input name="b">
      <h4>Number of Passengers</h4><table>{rows}</table></form>""")
    assert outline(form) == (
        "Route[a=From, b=To], Number of Passengers[p0=Adults, p1=Seniors, p2=Children]"
    )


def test_rows_that_only_save_space_are_no_groups(form_browser, outline):
    form = form_browser.form("""<form><table>
      <tr><td>Title</td><td><input name="a"></td><td>Publisher</td><td><input name="b"></td></tr>
      <tr><td>Author</td><td><input name="c"></td><td>Shelf</td><td><input name="d"></td></tr>
      </table></form>""")
    assert outline(form) == "a=Title, b=Publisher, c=Author, d=Shelf"


def test_tabindex_gives_the_semantic_order(form_browser, outline):
    form = form_browser.form("""<form><table>
      <tr><td>Title</td><td><input name="a" tabindex=1></td>
          <td>Publisher</td><td><input name="b" tabindex=3></td></tr>
      <tr><td>Author</td><td><input name="c" tabindex=2></td></tr></table></form>""")
    assert outline(form) == "a=Title, c=Author, b=Publisher"


def test_a_scope_that_contradicts_the_source_order_wins(form_browser, outline):
    """Case (iii) of doMerge: two sections side by side, written row by row."""
    form = form_browser.form("""<form><table>
      <tr><th colspan=2 align=left>Vessel</th><th colspan=2 align=left>Owner</th></tr>
      <tr><td>Hull</td><td><input name="a"></td><td>Firm</td><td><input name="b"></td></tr>
      <tr><td>Flag</td><td><input name="c"></td><td>Agent</td><td><input name="d"></td></tr>
      </table></form>""")
    assert outline(form) == "Vessel[a=Hull, c=Flag], Owner[b=Firm, d=Agent]"


def test_a_centred_heading_has_its_whole_section_as_scope(form_browser, outline):
    form = form_browser.form("""<form><table width=600>
      <tr><td colspan=4 align=center><b>Vehicle</b>
      <tr><td>Colour<td><input name=a><td>Doors<td><input name=b>
      <tr><td colspan=4 align=center><b>Seller</b>
      <tr><td>Name<td><input name=c><td>Town<td><input name=d></table></form>""")
    assert outline(form) == "Vehicle[a=Colour, b=Doors], Seller[c=Name, d=Town]"


@pytest.mark.parametrize(
    "labels", [f"Court{'&nbsp;' * 36}Judge", f"<pre>Court{' ' * 20}Judge</pre>"]
)
def test_one_text_that_holds_two_labels(form_browser, outline, labels):
    form = form_browser.form(f"<form><div>{labels}</div><input name=a> <input name=b></form>")
    assert outline(form) == "a=Court, b=Judge"


def test_units_of_measurement(form_browser, select):
    fields = form_browser.fields(f"""<form>
      <p>Within {select("r", "10 mi", "25 mi", "50 mi")}
      <p>Floor area <input name="s"> sq ft
      <p>Weight (kg) <input name="w">
      <p>Budget $ <input name="p"></form>""")
    assert [(field.unit, field.data_type) for field in fields.values()] == [
        ("mi", DataType.NUMBER),
        ("sq ft", DataType.NUMBER),
        ("kg", DataType.NUMBER),
        ("$", DataType.MONEY),
    ]
