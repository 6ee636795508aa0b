"""The forms of the figures in Khare and An (2009), rebuilt from the paper's descriptions."""

import pytest

from deepcrawl.models import GENERAL, load_models
from deepcrawl.schema.controls.interfaces import interfaces_of
from deepcrawl.schema.trees.integration import integrate_trees
from deepcrawl.segments.components import components_of, states_of, symbol_of
from deepcrawl.segments.segmentation import by_hmm, tree_conditions

FIGURE_2 = """<form>Search Genes By:<br>
  <p>Gene ID: <input name="id">
  <p>Gene Name: <input type="radio" name="how" value="x">Exact match
     <input type="radio" name="how" value="c">Contains <input name="gene"></form>"""
MATCHING = '<select name="op"><option>contains<option>starts with<option>equals</select>'

FIGURES = {
    "1: a range, and an example after an operand": (
        """<form><p>Marker Range: between <input name="m1"> and <input name="m2">
           (use current symbols)
           <p>cM Position: <select name="cmp"><option>between<option>&lt;<option>&gt;</select>
           <input name="cm"> e.g., "10.0-40.0"</form>""",
        ["Marker Range: m1 m2", "cM Position: cmp? cm"],
    ),
    "2: an operator before its operand": (FIGURE_2, ["Gene ID: id", "Gene Name: how? gene"]),
    "6: a general name before a specific one": (
        """<form><h4>ID</h4>Gene ID: <input name="id">
           <h4>Name</h4>Gene Name: <input name="gene"></form>""",
        ["Gene ID: id", "Gene Name: gene"],
    ),
    "9: a range with its words between the operands": (
        """<form><p>Make: <input name="make">
           <p>Price: <input name="p1"> to <input name="p2"></form>""",
        ["Make: make", "Price: p1 p2"],
    ),
    "10: an operator word before each operand": (
        """<form><p>Enter the length: MIN <input name="a"> MAX <input name="b">
           <p>Organism: <input name="o"></form>""",
        ["Enter the length: a b", "Organism: o"],
    ),
    "11: a textarea and a file input": (
        """<form><p>Sequence:<br><textarea name="s"></textarea>
           <p>Upload file: <input type="file" name="f"></form>""",
        ["Sequence: s", "Upload file: f"],
    ),
    "13: a text as an operator": (
        """<form><p>Speciality: <input name="s">
           <p>Language:<br>Dentists who speak <select name="l"><option>French<option>Greek</select>
           </form>""",
        ["Speciality: s", "Language: l"],
    ),
    "12: a constraint after an operand": (
        """<form><p>Last Name: <input name="last"> (optional)
           <p>Speciality: <input name="field"> (optional)</form>""",
        ["Last Name: last", "Speciality: field"],
    ),
    "14: a remark between the name and the operand": (
        """<form><p>Title: <input name="t">
           <p>Genre:<br><small>Hold down Ctrl to choose more than one.</small><br>
           <select name="g" multiple><option>Drama<option>Comedy</select></form>""",
        ["Title: t", "Genre: g"],
    ),
    "15: a selection list as an operator": (
        f'<form><p>Director: {MATCHING} <input name="d"><p>Studio: <input name="s"></form>',
        ["Director: op? d", "Studio: s"],
    ),
    "16: three operands": (
        """<form><p>School: <input name="s">
           <p>Phone: <input name="x" size=3> <input name="y" size=3>
           <input name="z" size=4></form>""",
        ["School: s", "Phone: x y z"],
    ),
    "17: a textarea as an operand": (
        """<form><p>Course: <input name="c">
           <p>Description:<br><textarea name="d"></textarea></form>""",
        ["Course: c", "Description: d"],
    ),
    "18: segments distributed over the source, which the paper cannot represent": (
        """<form><table><tr><td>Place</td><td>Topic</td></tr>
           <tr><td><input name="a"></td><td><input name="b"></td></tr></table></form>""",
        ["Place: a", "Topic: b"],
    ),
}


@pytest.mark.parametrize("figure", FIGURES)
def test_figure(form_browser, conditions, figure):
    html, wanted = FIGURES[figure]
    assert conditions(form_browser.form(html).segments) == wanted


def schema_of(form_browser, html):
    (interface,) = interfaces_of(form_browser.snapshot(html))
    return integrate_trees(interface, load_models())


@pytest.mark.parametrize("number", ["2", "6", "12", "15", "17"])
def test_figure_by_the_hmm_alone(form_browser, conditions, number):
    html, wanted = next(case for name, case in FIGURES.items() if name.startswith(f"{number}:"))
    segments = by_hmm(schema_of(form_browser, html), load_models().segments[GENERAL])
    assert conditions(segments) == wanted


def test_table_4_the_tags_of_both_layers(form_browser):
    schema, model = schema_of(form_browser, FIGURE_2), load_models().segments[GENERAL]
    components = components_of(schema.interface, schema.slots)
    tags, positions = states_of(components, tree_conditions(schema))
    assert [symbol_of(each) for each in components[:4]] == [1, 1, 2, 1]
    assert tags == [1, 2, 0, 2, 3, 0]
    assert positions == model.cut(tags) == [3, 0, 1, 0, 2, 1]
