"""In trackers, wikis and admin lists, filters and forms that write look much alike."""

import pytest

from deepcrawl.schema.model import Kind, Role
from tests.forms.markup import EMAIL, PERSON, STATUS, box, choice, form

TABLE = "<table><tr><th>Name<th>City<tr><td>Ada<td>Oslo</table>"
PERIOD = box("From", "a", "date") + box("To", "b", "date")
TRIP = box("Destination", "to") + box("Departure", "d", "date") + box("Return", "r", "date")
ACTIONS = choice("", "action", "Bulk actions", "Edit", "Delete")
ROWS = (
    "<table><tr><th><input type=checkbox id=all><th>Title"
    + "".join(f"<tr><td><input type=checkbox name=ids value={n}><td>Post {n}" for n in range(3))
    + "</table>"
)


def get(body, button, action="/x"):
    return form(body, button, "get", action)


def under(heading, markup):
    return f"<h1>{heading}</h1>{markup}"


SEARCHES = {
    "a timeline": get(box("View changes from") + box("Done by", "by"), "Update"),
    "an index": get(box("Display pages starting at"), "Go"),
    "a title and a status": get(box("Title") + STATUS, "Apply"),
    "people above their table": get(PERSON + EMAIL, "Submit") + TABLE,
    "the language of books": get(choice("Language", "language", "Any", "French"), "Apply"),
    "a log of actions": get(choice("Action", "action", "All", "Delete") + box("User"), "Filter"),
    "a list of alerts": get(box("Product") + STATUS, "Apply", "/alerts"),
    "a noun that is a verb too": under("Import statistics", get(STATUS, "Go")),
    "new pages": under("New pages", get(STATUS + box("Author"), "Show")),
    "a report": form(choice("Year", "y", 2020, 2021), "View report"),
    "a caption that ends in search": get(box("Name"), "Job post search"),
    "data to load": get(choice("Indicator", "i", "GDP", "CPI"), "Load data"),
    "a magnifying glass": get(box("Name or e-mail"), "🔍"),
    "a button named for searching": form(
        PERSON + "<input type=submit name=btnSearch value=OK>", ""
    ),
    "an optional upload": form(box("Keywords") + box("Or a list", "f", "file"), "Search"),
    "snippets of code": get(box("Search SQL snippets"), "Search"),
    "names that compare": get(box("Name", "name__icontains"), "Submit"),
    "only an order": form(choice("Sort by", "sort", "Name", "Date"), ""),
    "a box with no form": '<input placeholder="Type to search">',
    "a box above a table": box("Country") + TABLE,
    "boxes in a table's head": (
        "<table><thead><tr><th>Name<th>City<tr><td><input name=a><td><input name=b></thead></table>"
    ),
}
WRITERS = {
    **{
        caption: get(STATUS, caption)
        for caption in ("Purge", "Clear log", "Mark as read", "Retry all", "Anlegen", "Frobnicate")
    },
    **{
        caption: form(box("Keywords", "q"), caption)
        for caption in (
            *("Watch this search", "Store query", "Email results", "Send results"),
            *("Rebuild search index", "Mémoriser la recherche", "Show and delete"),
        )
    },
    "a period to delete": under("Delete old records", get(PERIOD, "Go")),
    "a new filter": under("New mail filter", form(box("Filter name"), action="/filters")),
    "a travel request": under("New travel request", form(TRIP)),
    "an appointment": under("Book an appointment", form(STATUS + box("Day", "d", "date"), "Next")),
    "a suggestion": under("Can't find it? Suggest a title", form(box("Title"))),
    "a transfer": form(
        choice("From", "f", "Checking", "Savings")
        + choice("To", "t", "Checking", "Savings")
        + box("Date", "d", "date")
        + box("Amount"),
        "Continue",
    ),
    "a date, and a tick box that says 'to'": form(
        box("Due", "d", "date") + box("Copy to the team", "c", "checkbox")
    ),
    "the settings of a search": under("Search settings", form(box("Words"), action="/search")),
    "synonyms": form(box("Term", "term") + box("Synonyms"), action="/search/synonyms"),
    "a directory's settings": form(box("Search filter", "filter") + box("Host")),
    "a replacement": form(box("Search for", "search") + box("Replace with"), "Go"),
    "an account to recover": form(box("Username"), "Search", action="/login/forgot"),
    "a dealer's lead": form(box("Make") + box("Your phone", "p"), "Find my car"),
    "a question": form(box("Your query", "query") + box("Name"), "Submit Query"),
    "an issue's assignee": form(box("Assignee", "q", "search"), "Apply", action="/issues/4/who"),
    "one user's role": get(
        "<input type=hidden name=id value=4>" + choice("Role", "r", "Viewer", "Admin"), "Update"
    ),
    "a guest book": get(box("Name") + box("Message", "m"), "Submit") + TABLE,
    "a new row": get("<input name=n required>" + box("City"), "OK") + TABLE,
    "a comment by script": '<form><input name=text placeholder="Write a comment"></form>',
    "a deletion by script": f'<form hx-delete="/items">{STATUS}<button>OK</button></form>',
    "a button's own method": get(box("Name") + "<button formmethod=post>Apply</button>", ""),
    "a poll": form(
        "<input type=radio name=v>Yes <input type=radio name=v>No <button>Vote</button>",
        "View results",
    ),
    "an address finder": form(
        box("Postcode") + "<button type=button>Find</button>" + box("Street", "s"), "Save"
    ),
}


@pytest.mark.parametrize("case", SEARCHES)
def test_a_search(form_browser, case):
    found = form_browser.form(SEARCHES[case])
    assert found.kind is Kind.SEARCH, found.reason


@pytest.mark.parametrize("case", WRITERS)
def test_left_alone(form_browser, case):
    found = form_browser.form(WRITERS[case])
    assert found.kind is not Kind.SEARCH, found.reason


def test_a_filter_that_shares_its_form_with_actions_on_rows(form_browser):
    body = f"{ACTIONS}<button>Apply</button>{STATUS}<button>Filter</button>{ROWS}"
    found = form_browser.form(get(body, ""))
    assert (found.kind, found.search_button.text) == (Kind.SEARCH, "Filter")
    assert [field.key for field in found.fields if field.role is not Role.UNRELATED] == ["status"]


def test_an_action_that_is_already_chosen_is_never_sent(form_browser):
    chosen = choice("", "action", "Delete", "Edit")
    assert form_browser.form(get(chosen + STATUS + ROWS, "Filter")).kind is not Kind.SEARCH


def test_like_boxes_in_two_parts_of_a_page_are_no_rows_of_a_list(form_browser):
    search = get(box("Search", "q"), "Search")
    head = f"<div><p>Welcome</p><p>Opening hours</p>{search}</div>"
    body = f"<div><h1>Catalogue</h1><p>All our books</p><section>{search}</section></div>"
    assert [form.kind for form in form_browser.forms(head + body)] == [Kind.SEARCH] * 2
