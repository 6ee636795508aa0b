"""Controls that sort, size or lay out the results, and operators with their widest values."""

import pytest

from deepcrawl.schema.model import Role
from tests.forms.markup import box, choice

CHOICES = [
    ("Sort by", "s", ["Name", "Date"], Role.SORT),
    ("", "x", ["Relevance", "Newest first", "Price: low to high"], Role.SORT),
    ("Sortierung", "x", ["Titel", "Jahr"], Role.SORT),
    ("Trier par", "x", ["Titre", "Auteur"], Role.SORT),
    ("Ordenar por", "x", ["Título", "Fecha"], Role.SORT),
    ("", "dir", ["Ascending", "Descending"], Role.SORT),
    ("Order", "order", ["Primates", "Rodentia", "Carnivora"], Role.FILTER),
    ("Direction", "direction", ["Northbound", "Southbound"], Role.FILTER),
    ("Results per page", "x", [10, 25, 50], Role.PAGE_SIZE),
    ("Show", "x", [10, 25, 50, "All"], Role.PAGE_SIZE),
    ("Treffer pro Seite", "x", [10, 20], Role.PAGE_SIZE),
    ("", "limit", [20, 50, 100], Role.PAGE_SIZE),
    ("Distance", "x", [10, 25, 50], Role.FILTER),
    ("Size", "size", [36, 40, 42, 44], Role.FILTER),
    ("Max length", "max_length", [20, 30, 40], Role.FILTER),
    ("Show", "table_length", [10, 25, 50, 100], Role.PAGE_SIZE),
    ("Group results by", "group", ["Owner", "Status"], Role.LAYOUT),
    ("View as", "x", ["List", "Grid"], Role.LAYOUT),
    ("Group", "group", ["Mammals", "Birds"], Role.FILTER),
    ("Format", "format", ["Hardcover", "Paperback"], Role.FILTER),
    ("Occupation", "job", ["Author", "Publisher", "Artist"], Role.FILTER),
    ("Status", "status", ["Active", "Not active", "Not renewed"], Role.FILTER),
    ("Field", "field", ["Biology", "Physics"], Role.FILTER),
    ("Operator", "operator", ["Arriva", "Stagecoach"], Role.FILTER),
]


@pytest.mark.parametrize(("label", "name", "options", "role"), CHOICES)
def test_role_of_a_list(form_browser, select, label, name, options, role):
    fields = form_browser.fields(
        f"<form><p>Keywords <input name=q><p>{label} {select(name, *options)}</form>"
    )
    assert fields[name].role is role


@pytest.mark.parametrize(
    ("markup", "role"),
    [
        (choice("Size", "size", "Any", 30, 40, 50, 60), Role.FILTER),
        (choice("Currency", "currency", "All", "USD", "EUR"), Role.FILTER),
        (choice("Currency", "currency", "USD", "EUR"), Role.LAYOUT),
        (choice("Or", "add_clause", "Owner", "Status"), Role.UNRELATED),
        (box("Target title", "page"), Role.FILTER),
        ("Limit <input name=limit value=50>", Role.PAGE_SIZE),
    ],
)
def test_a_word_of_layout_may_name_data(form_browser, markup, role):
    assert form_browser.form(f"<form>{markup}</form>").fields[0].role is role


def test_a_query_builders_row_is_one_condition(form_browser, select, conditions):
    row = f"{select('attr', 'Colour', 'Weight')} {select('how', 'is', 'contains', 'equals')}"
    form = form_browser.form(f"<form>{row} <input name=v></form>")
    assert conditions(form.segments) == [": attr? how? v"]


@pytest.mark.parametrize(
    ("options", "widest"),
    [
        (["all words", "any word", "exact phrase"], "any word"),
        (["is", "starts with", "contains", "does not contain"], "contains"),
        (["does not contain", "contains"], "contains"),
        (["Title", "Author", "All fields"], "All fields"),
        (["AND", "OR"], "OR"),
        (["beginnt mit", "enthält", "exakt"], "enthält"),
        (["commence par", "contient"], "contient"),
        (["empieza por", "contiene"], "contiene"),
        (["Title", "Author", "ISBN"], None),
    ],
)
def test_an_operator_knows_its_widest_value(form_browser, select, conditions, options, widest):
    form = form_browser.form(f"<form>{select('x', *options)} <input name=q></form>")
    assert (form.fields[0].role, form.fields[0].widest) == (Role.OPERATOR, widest)
    assert conditions(form.segments) == [": x? q"]


@pytest.mark.parametrize(
    ("label", "widest"),
    [("Titles only", ""), ("Exact match", ""), ("Also search in descriptions", "1")],
)
def test_a_tick_box_as_an_operator(form_browser, label, widest):
    tick = form_browser.fields(
        f"<form><input name=q><label><input type=checkbox name=x value=1>{label}</label></form>"
    )["x"]
    assert (tick.role, tick.widest) == (Role.OPERATOR, widest)


@pytest.mark.parametrize(
    ("markup", "bounds"),
    [
        ("Year <input name=a> - <input name=b>", ["low", "high"]),
        ("Weight <input name=w_0> <input name=w_1>", ["low", "high"]),
        ("Beds <input name=minbeds> <input name=maxbeds>", ["low", "high"]),
        ("Prix de <input name=a> à <input name=b>", ["low", "high"]),
        ("Fecha desde <input name=a> hasta <input name=b>", ["low", "high"]),
        (
            "<p>Filed after <input type=date name=a><p>Filed before <input type=date name=b>",
            ["low", "high"],
        ),
        ("<p>Max price <input name=a><p>Min price <input name=b>", ["high", "low"]),
        ("From <input name=a> To <input name=b>", [None, None]),
        ("Depart <input type=date name=a> Return <input type=date name=b>", [None, None]),
    ],
)
def test_ends_of_a_range(form_browser, markup, bounds):
    assert [field.bound for field in form_browser.form(f"<form>{markup}</form>").fields] == bounds


@pytest.mark.parametrize(
    ("markup", "wanted"),
    [
        (box("Filed from", "a") + box("Filed to", "b"), ["date low", "date high"]),
        (box("Erstellt von", "a") + box("Titel", "b"), ["text None", "text None"]),
        (box("Erstellt von", "a") + box("bis", "b"), ["date low", "date high"]),
        ("Issued: <input name=a> to <input name=b>", ["date low", "date high"]),
        (
            "Published between <input name=a maxlength=4> and <input name=b maxlength=4>",
            ["year low", "year high"],
        ),
        (box("Issued after", "a") + box("Published by", "b"), ["date low", "text None"]),
        (box("Posted in", "a") + box("Received from", "b"), ["text None", "text None"]),
    ],
)
def test_an_event_with_an_end_asks_when(form_browser, markup, wanted):
    fields = form_browser.form(f"<form>{markup}</form>").fields
    assert [f"{field.data_type} {field.bound}" for field in fields] == wanted
