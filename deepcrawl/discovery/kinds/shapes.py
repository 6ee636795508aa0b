"""Shapes of form that only read. Applications have many and the corpus few, so they are rules."""

from typing import NamedTuple


class _Shape(NamedTuple):
    reason: str
    needs: set[str]  # all of this evidence
    unless: set[str]  # and none of this


# "Search" is also the button of a form that finds your account, to send you a new password.
_MORE = {"input: textarea"} | {
    f"{zone}: {cue}"
    for zone in ("action", "form", "heading", "context", "text", "page")
    for cue in ("recovery", "mailing_list", "order")
}
_CONTACT = {"asks: email", "asks: phone", "button: send"}
_PERSONAL = _CONTACT | {"asks: person", "asks: street", "labels: account"}
_AN_ENTRY = {"something required", "about one item", "labels: contact", "asks: quantity"}
_POST = {"method: POST"}
_QUERIES = ("a journey", "a range", "a filter and a sort", "role: operator", "an option for all")
_LISTS = ("caption: refreshes", "asks: radius", "asks: keyword", "a label that shows")

_SHAPES = (
    _Shape("its button searches", {"button: search", "caption: search"}, set()),
    _Shape("its button searches", {"button: search", "caption: go"}, _CONTACT),
    _Shape("its button only shows something", {"button: shows"}, _CONTACT | {"labels: account"}),
    _Shape(
        "it is sent to a search page", {"sent to a search", "caption: go"}, _CONTACT | _AN_ENTRY
    ),
    _Shape(
        "it is sent to a search page",
        {"sent to a search", "fields: 1", "boxes: 1"},
        _CONTACT | {"an unknown caption"},
    ),
    _Shape("it has a search box", {"a box to search in"}, _POST),
    _Shape("it has a search box", {"input: search", "no button"}, _POST | _CONTACT),
    _Shape("it sorts a list", {"only an order", "no button"}, set()),
    _Shape("it filters the table around it", {"filters over columns", "no button"}, _POST),
    _Shape("it filters the table below it", {"a table follows", "plainly GET"}, _AN_ENTRY),
    _Shape(
        "it filters the table below it",
        {"a table follows", "no button"},
        _AN_ENTRY | _POST | {"labels: write", "labels: may_change"},
    ),
    _Shape("it asks for the dates of a journey", {"a journey"}, _PERSONAL | {"asks: name_part"}),
    *(
        _Shape("it filters a list", {"method: GET", shape}, _PERSONAL | {"asks: name_part"})
        for shape in _QUERIES
    ),
    *(
        _Shape("it filters a list", {"plainly GET", shape}, _PERSONAL)
        for shape in (*_QUERIES, "a comparison in a name")
    ),
    *(
        _Shape(
            "it only asks for a page, by GET",
            {"plainly GET", "caption: go", shape},
            _PERSONAL | _AN_ENTRY,
        )
        for shape in _LISTS
    ),
)


def only_reads(found: set[str]) -> str | None:
    """Why a form with this evidence only reads, if it has one of the shapes."""
    if found.isdisjoint(_MORE):
        for shape in _SHAPES:
            if found >= shape.needs and found.isdisjoint(shape.unless):
                return shape.reason
    return None
