"""Searches are told from forms that write, and only the button that searches is chosen."""

import pytest

from deepcrawl.schema.model import Kind, Role
from tests.forms.markup import EMAIL, PASSWORD, PERSON, STATUS, box, choice, form

SEARCHES = {
    "a bare box": form("<input name=q>", "", "get"),
    "a register, by POST": form(PERSON + box("Licence number") + STATUS, "Search"),
    "a register with a plain button": form(PERSON + STATUS, action="/licences/search"),
    "a register under a heading": "<h1>Find a licensed contractor</h1>" + form(PERSON + STATUS),
    "a directory by e-mail address": form(PERSON + EMAIL, "Search"),
    "a filter": form(STATUS + box("Owner"), "Apply", "get"),
    "a filter with no button": form(STATUS, "", "get"),
    "dates of filings": form(box("From", "a", "date") + box("To", "b", "date") + STATUS, "Show"),
    "flights": form(box("From", "a") + box("To", "b") + box("Depart", "d", "date"), "Show flights"),
    "by number": form(box("Case number", "case_no"), "Look up"),
    "German": form(box("Nachname") + box("Ort", "o"), "Suchen"),
    "French": form(box("Nom") + box("Ville", "v"), "Rechercher"),
    "Spanish": form(box("Nombre") + box("Ciudad", "c"), "Buscar"),
    "an icon": form("<input name=t>", '<svg class="icon-search" width=9 height=9></svg>'),
    "a new search": form(box("Title"), "Search", action="/search/new"),
    "for postcodes": form(box("Post code"), "Find post offices"),
    "by order number": form(box("Order number") + STATUS, "Filter orders", "get"),
}
OTHERS = {
    Kind.LOGIN: form(box("User name") + PASSWORD, "Log in"),
    Kind.REGISTRATION: form(EMAIL + PASSWORD + box("Repeat", "p2", "password"), "Create account"),
    Kind.RECOVERY: form(EMAIL, "Reset my password", action="/password/forgot"),
    Kind.CONTACT: form(PERSON + EMAIL + "Message <textarea name=message></textarea>", "Send"),
    Kind.MAILING_LIST: form(EMAIL, "Subscribe"),
    Kind.ORDER: form(box("Quantity", "qty"), "Add to cart", action="/cart/add"),
}
NOT_SEARCHES = {
    "SQL": form("<textarea name=sql>select * from t</textarea>", "Run query", "get"),
    "SQL in a box named otherwise": form('<input name=q value="SELECT a FROM t">', "Go", "get"),
    "an export": form(STATUS, "Export CSV", "get"),
    "a download": form(choice("Year", "y", 2020, 2021), "Download", "get"),
    "go to an id": form(box("Issue", "id"), "Go", "get"),
    "a jump list": form("<select name=u><option>Pick<option value=/a>A</select>", "Go", "get"),
    "a saved search": form(box("Search name", "name"), "Save search"),
    "an alert": form(box("Keywords", "q") + EMAIL, "Create job alert"),
    "an alert with a plain button": form(
        box("Keywords", "q") + EMAIL, "Go", action="/search/alerts"
    ),
    "a language": form(choice("Language", "lang", "English", "Deutsch"), "Go", "get"),
    "a currency": form(choice("", "currency", "USD", "EUR"), "", "get"),
    "a deletion by GET": form(box("Search term", "q"), "Delete matches", "get"),
    "a deletion behind a search button": form(box("Name", "q"), "Search", action="/items/delete"),
    "an overridden method": form(
        "<input type=hidden name=_method value=DELETE>" + STATUS, "Filter"
    ),
    "a bulk action": form(choice("Action", "action", "---", "Delete selected") + STATUS, "Go"),
    "an edit": form(box("Title") + STATUS, "Update"),
    "settings": form(choice("Results per page", "n", 10, 50) + box("Nickname"), "Save"),
    "search settings": form(
        choice("Results per page", "n", 10, 50), "Apply", action="/search/preferences"
    ),
    "a poll": form("<input type=radio name=v>Yes <input type=radio name=v>No", "Vote"),
    "a booking": form(PERSON + box("Depart", "d", "date") + box("Phone", "tel"), "Book now"),
    "a booking with a plain button": form(
        PERSON + box("Check-in", "d", "date") + box("Phone", "tel")
    ),
    "a coupon": form(box("Promo code", "coupon"), "Apply", "get"),
    "a review by GET": form(box("Your name") + box("Comment", "comment"), "Submit", "get"),
    "a report": form(box("What did you find?") + box("Where", "w"), "Report"),
    "an upload": form("<input type=file name=f>", "Search by image"),
    "a new entry": form(box("Title") + STATUS, "Submit", action="/entries/new"),
    "nothing known": form(box("Alpha", "a") + box("Beta", "b"), "OK"),
    "a replacement": form(box("Find", "find") + box("With", "w"), "Find and replace"),
    "an order to find a booking": form(
        box("Booking reference") + box("Last name", "l"), "Check in"
    ),
}


@pytest.mark.parametrize("case", SEARCHES)
def test_a_search(form_browser, case):
    found = form_browser.form(SEARCHES[case])
    assert found.kind is Kind.SEARCH, found.reason


@pytest.mark.parametrize("kind", OTHERS)
def test_another_kind(form_browser, kind):
    assert form_browser.form(OTHERS[kind]).kind is kind


@pytest.mark.parametrize("case", NOT_SEARCHES)
def test_left_alone_with_a_reason(form_browser, case):
    found = form_browser.form(NOT_SEARCHES[case])
    assert found.kind is not Kind.SEARCH, found.reason
    assert found.reason


@pytest.mark.parametrize(
    "other", ["Save", "Delete", "Reset", "Export", "Subscribe", "Save search", "Clear search"]
)
def test_only_the_button_that_searches_is_chosen(form_browser, other):
    found = form_browser.form(form(f"{box('Title')}<button>{other}</button>", "Search"))
    assert (found.kind, found.search_button.text) == (Kind.SEARCH, "Search")


def test_a_search_that_can_be_saved_is_still_a_search(form_browser):
    found = form_browser.form(
        form(f"{box('Title')}{box('Save this search as', 'n')}<button>Save</button>", "Search")
    )
    assert found.kind is Kind.SEARCH
    assert [field.role for field in found.fields] == [Role.FILTER, Role.UNRELATED]


def test_one_form_around_a_login_and_a_search(form_browser):
    login = f"<div>{box('User', 'u')}{PASSWORD}<button>Log in</button></div>"
    found = form_browser.form(form(f"{login}<div>{PERSON}<button>Search</button></div>", ""))
    assert (found.kind, found.search_button.text) == (Kind.SEARCH, "Search")
    assert [field.key for field in found.fields if field.role is Role.FILTER] == ["first", "last"]


def test_a_hidden_form_is_listed_and_judged(form_browser):
    login, search = form_browser.forms(
        f"<div hidden>{OTHERS[Kind.LOGIN]}</div>{SEARCHES['a bare box']}"
    )
    assert [(login.index, login.kind), (search.index, search.kind)] == [
        (0, Kind.LOGIN),
        (1, Kind.SEARCH),
    ]
