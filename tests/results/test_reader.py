"""What a page answers, and what the reader makes of one page after another."""

import pytest

from deepcrawl.errors import InputError
from deepcrawl.results.document import parse
from deepcrawl.results.model import Answer, Total
from deepcrawl.results.reader import ResultReader
from tests.results.pages import CARD, LAYOUTS, ROW, URL, books, each, page, table

BOOKS = books(10)
TABLE = table(each(ROW, BOOKS))
SHOWCASE = f"<h2>New this week</h2><div>{each(CARD, books(4, 9))}</div>"


def titles(listing):
    return [row["title"] for row in listing.rows]


def wanted(rows):
    return [book["title"] for book in rows]


@pytest.fixture(params=["new", "has seen the form", "has seen results"])
def reader(request):
    reader = ResultReader()
    if request.param != "new":
        reader.observe_blank(page(""))
    if request.param == "has seen results":
        reader.read(page(table(each(ROW, books(10, 5)))))
    return reader


@pytest.mark.parametrize(
    ("content", "answer"),
    [
        ("<p>No results found.</p>", Answer.NONE),
        ("<p>Your search for <b>zzz</b> returned 0 results</p>", Answer.NONE),
        ("<p>Ihre Suche ergab keine Treffer.</p>", Answer.NONE),
        ("<p>Ничего не найдено</p>", Answer.NONE),
        ("<p>No flights on this date. Please choose another.</p>", Answer.NONE),
        ("<p>Sorry, nothing matched</p>", Answer.NONE),
        ("<p>No matches.</p><p>If you get too many results, add a word.</p>", Answer.NONE),
        ("<p>No search words specified</p>", Answer.REJECTED),
        (table(""), Answer.NONE),
        (table("<tr><td colspan=4>No data available in table"), Answer.NONE),
        (table("<tr><td>No records found<td><td><td>"), Answer.NONE),
        (f"<p>No results.</p><h2>You may like</h2>{TABLE}", Answer.NONE),
        (
            "<p>Nothing found.</p><ul><li>Check spelling<li>Use fewer words<li>Try again</ul>",
            Answer.NONE,
        ),
        ('<ul class="errorlist"><li>This field is required.</ul>', Answer.REJECTED),
        ("<p>Please enter at least 3 characters.</p>", Answer.REJECTED),
        ('<p class="error">Origin and destination are the same.</p>', Answer.REJECTED),
        ("<p>Too many results. Please refine your search.</p>", Answer.TOO_MANY),
        ("<p>Your search matched 5,210 records. Please narrow your search.</p>", Answer.TOO_MANY),
        ("<h2>Internal Server Error</h2>", Answer.ERROR),
        ("<p>Your session has expired.</p>", Answer.ERROR),
        ("<p>Please log in to search.</p>", Answer.LOGIN),
        ("<form>Name <input name=u> Password <input type=password></form>", Answer.LOGIN),
        ("<p>Please verify that you are a human.</p>", Answer.BLOCKED),
        ("", Answer.UNREADABLE),
    ],
)
def test_pages_without_records(reader, content, answer):
    listing = reader.read(page(content))
    assert (listing.answer, listing.rows) == (answer, [])


def test_the_message_is_the_sites_own(reader):
    assert reader.read(page("<p>Please enter a <b>date</b>.</p>")).message == "Please enter a date."


def test_a_page_that_is_only_a_challenge():
    document = parse('<div class="g-recaptcha"></div>', URL)
    assert ResultReader().read(document).answer is Answer.BLOCKED


def test_a_hint_that_the_blank_form_also_shows_is_no_complaint():
    hint = "<p>Please enter a word.</p><p>No results found.</p>"
    reader = ResultReader()
    reader.observe_blank(page(hint))
    assert titles(reader.read(page(hint + each(CARD, BOOKS[:2])))) == wanted(BOOKS[:2])


def test_a_record_may_speak_of_errors(reader):
    rows = [book | {"title": f"Server error: no results {book['id']}"} for book in BOOKS[:2]]
    assert titles(reader.read(page(table(each(ROW, rows))))) == wanted(rows)


@pytest.mark.parametrize(
    ("said", "total"),
    [
        ("Showing 1-10 of 1,234", Total(1234)),
        ("Results <b>11</b> to <b>20</b> of <b>1.234</b>", Total(1234)),
        ("Page 2 of 9, records 11–20 out of 87", Total(87)),
        ("Showing 1 to 10 of 57 entries (filtered from 900 total entries)", Total(57)),
        ("Treffer 1 bis 10 von 2 500", Total(2500)),
        ("Showing 10 of 312 books", Total(312)),
        ("1-10 of about 700 matches", Total(700, exact=False)),
        ("More than 500 results", Total(500, exact=False)),
        ("1,000+ results", Total(1000, exact=False)),
        ("We found 42 books for “20 results”", Total(42)),
        ("42 books", Total(42)),
        ("Total: 42", Total(42)),
        ("<b>Record Count:</b> 42", Total(42)),
        ("Total number of records: 42", Total(42)),
        ("Showing rows 0 - 9 (42 total, in 0.1 seconds)", Total(42)),
        ("There are 42 books", Total(42)),
        ("Results (42)", Total(42)),
        ("全42件", Total(42)),
        ("42 results</p><p>57 results", Total(42, exact=False)),
        ("Page 1 of 42", None),
        ("42 pages", None),
        ('Rows <a href="#">20 items</a>', None),
        ('<a href="?p=1">1</a> <a href="?p=2">2</a> 131 results', Total(131)),
        ("20 results per page", None),
        ("Show 50 results", None),
        ("Showing 10 results", None),
        ('10 results</p><p><a href="?page=2">Next page</a>', None),
        ("Search our 42,000 records", None),
        ("3 results", None),
        ("Total: $42.00", None),
    ],
)
def test_totals(said, total):
    assert ResultReader().read(page(f"<p>{said}</p>{TABLE}")).total == total


def test_a_count_that_the_blank_form_shows_is_not_the_querys():
    boast = "<p>We hold 5,000 records.</p>"
    reader = ResultReader()
    reader.observe_blank(page(boast))
    assert reader.read(page(boast + TABLE)).total is None


@pytest.mark.parametrize(
    ("said", "total"),
    [
        ("Only the first 10 are shown.", None),
        ("412 matches. Showing the first 10; please refine your search.", Total(412)),
        ("Results are limited to 10 records.", None),
        ("Es werden nur die ersten 10 Treffer angezeigt.", None),
    ],
)
def test_caps(reader, said, total):
    listing = reader.read(page(f"<p>{said}</p>{TABLE}"))
    assert (len(listing.rows), listing.capped, listing.total) == (10, True, total)


def test_advertisements_and_headings_among_cards_are_left_out():
    advert = CARD.replace('"card"', '"card sponsored"').format(**books(1, 7)[0])
    others = f'<div class="group">More</div>{advert}<div><a href="/x">Join our club</a></div>'
    content = each(CARD, BOOKS[:5]) + others + each(CARD, BOOKS[5:])
    assert titles(ResultReader().read(page(content))) == wanted(BOOKS)


def test_classified_advertisements_are_records():
    content = each(CARD.replace('"card"', '"ad"'), BOOKS)
    assert titles(ResultReader().read(page(content))) == wanted(BOOKS)


def test_a_showcase_on_every_page_is_not_the_result():
    reader = ResultReader()
    reader.observe_blank(page("", side=SHOWCASE))
    assert reader.read(page("<p>No results.</p>", side=SHOWCASE)).answer is Answer.NONE
    reader.read(page("", side=SHOWCASE))
    found = reader.read(page(LAYOUTS["list of lines"](BOOKS[:3]), side=SHOWCASE))
    assert titles(found) == wanted(BOOKS[:3])


@pytest.mark.parametrize("layout", ["table", "cards"])
def test_a_list_that_the_blank_form_shows_is_a_result(layout):
    def listed(rows):
        return page(f"<p>{len(rows)} results</p>" + LAYOUTS[layout](rows))

    reader = ResultReader()
    reader.observe_blank(listed(BOOKS))
    for rows in (BOOKS[:2], BOOKS):
        listing = reader.read(listed(rows))
        assert (titles(listing), listing.total) == (wanted(rows), Total(len(rows)))


def test_columns_follow_their_headings():
    reader = ResultReader()
    reader.read(page(TABLE))
    moved = '<tr><td>{price}<td>{id}<td><a href="{link}">{title}</a><td>{author}'
    listing = reader.read(page(table(each(moved, BOOKS), "<th>Price<th>Code<th>Title<th>Author")))
    assert list(listing.rows[0]) == ["title", "title_url", "author", "price", "date", "code"]
    assert (listing.rows[0]["price"], listing.rows[0]["date"]) == (BOOKS[0]["price"], "")


def test_a_later_value_gets_a_later_column():
    reader = ResultReader()
    before = list(reader.read(page(each(CARD, BOOKS))).rows[0])
    reduced = CARD.replace("<time>", '<del class="was">$99.00</del><time>')
    listing = reader.read(page(each(reduced, BOOKS[:1]) + each(CARD, BOOKS[1:])))
    assert list(listing.rows[0]) == [*before, "was"]
    assert [row["was"] for row in listing.rows[:2]] == ["$99.00", ""]


@pytest.mark.parametrize("later", ["table", "grid", "a definition list each"])
def test_a_new_design_is_learned_and_keeps_the_names(later):
    reader = ResultReader()
    reader.read(page(LAYOUTS["cards"](BOOKS)))
    rows = books(8, 1)
    listing = reader.read(page(LAYOUTS[later](rows)))
    for name in ("title", "author", "price", "date"):
        assert [row[name] for row in listing.rows] == [book[name] for book in rows]


def test_records_outside_the_template_are_noticed():
    reader = ResultReader()
    other = f'<div class="links">{each("<div>{author}</div>", BOOKS[:2])}</div>'
    reader.read(page(f'<div class="exact">{each(CARD, BOOKS)}</div>{other}'))
    rows = books(9, 1)
    exact, near = each(CARD, rows[:6]), each(CARD, rows[6:])
    halves = f'<div class="exact">{exact}</div><div class="near">{near}</div>'
    assert titles(reader.read(page(halves + other))) == wanted(rows)


def test_a_lone_match_shown_as_its_own_page():
    reader = ResultReader()
    reader.observe_blank(page(""))
    reader.read(page(TABLE))
    (row,) = reader.read(page(LAYOUTS["labels that come round"](BOOKS[:1]))).rows
    assert (row["title"], row["price"]) == (BOOKS[0]["title"], BOOKS[0]["price"])


def test_raw_markup_and_a_browsers_copy_read_alike():
    raw = table("<form>" + each(ROW, BOOKS) + "</form>")
    copy = raw.replace("<table>", "<table><tbody>").replace("<form>", "<form></form>")
    reader = ResultReader()
    assert reader.read(page(raw)) == reader.read(page(copy))
    assert len(reader.template["layouts"]) == 1


def test_a_damaged_template_is_refused():
    with pytest.raises(InputError, match="template is damaged"):
        ResultReader({"layouts": [{"locator": {}}]})


def test_a_lead_record_with_its_own_design_is_kept():
    lead = '<div class="card"><div><h2><a href="{link}">{title}</a></h2><p>{blurb}</p></div></div>'
    reader = ResultReader()
    reader.read(page(each(CARD, BOOKS)))
    assert titles(reader.read(page(each(lead, BOOKS[:1]) + each(CARD, BOOKS[1:])))) == wanted(BOOKS)


def test_values_that_shared_a_column_part_when_they_meet():
    plain = CARD.replace('<span class="price">{price}</span>', "{offer}")
    usual, sale = '<div class="price">$1.00</div>', '<b><u class="price">$2.00</u></b>'
    reader = ResultReader()
    rows = [book | {"offer": (usual, sale)[at % 2]} for at, book in enumerate(BOOKS)]
    assert [row["price"] for row in reader.read(page(each(plain, rows))).rows[:2]] == [
        "$1.00",
        "$2.00",
    ]
    rows[0]["offer"] = usual + sale
    assert {"$1.00", "$2.00"} <= set(reader.read(page(each(plain, rows))).rows[0].values())


def test_a_column_that_empties_as_another_appears_is_reported(caplog):
    reader = ResultReader()
    reader.read(page(TABLE))
    listing = reader.read(page(TABLE.replace("<th>Price", "<th>Cost")))
    assert listing.rows[0]["cost"] == BOOKS[0]["price"]
    assert "price is empty, and cost is new" in caplog.text


def test_a_copy_knows_the_blank_form_and_leaves_no_trace():
    reader = ResultReader()
    reader.observe_blank(page(""))
    assert titles(reader.copy().read(page(LAYOUTS["list of lines"](BOOKS[:1])))) == wanted(
        BOOKS[:1]
    )
    assert reader.template is None


@pytest.mark.parametrize("hits", [0, 1, 2])
@pytest.mark.parametrize("said", ["<b>{}</b>: {}, ", "<li><span>{}</span> <i>{}</i></li>"])
def test_the_querys_own_words_are_never_the_records(hits, said):
    words = [f"{book['title'].split()[0].lower()}{at}" for at, book in enumerate(books(70))]
    echo = "".join(said.format(word, at) for at, word in enumerate(words))
    reader = ResultReader()
    reader.observe_blank(page(""))
    reader.read(page(f"<table>{each(ROW, BOOKS)}</table>"))
    rows = books(hits, 3)
    listing = reader.read(page(f"Frequencies: {echo}<table>{each(ROW, rows)}</table>"), words)
    assert titles(listing) == wanted(rows)


STRIPED = '<tr class="{stripe}"><td><a href="{link}">{title}</a><td>{author}<td>{price}'


@pytest.mark.parametrize("size", [31, 60, 100])
def test_both_stripes_of_a_long_list_are_read(size):
    rows = [book | {"stripe": ("dark", "light")[at % 2]} for at, book in enumerate(books(size))]
    listing = ResultReader().read(page(f"<table>{each(STRIPED, rows)}</table>"))
    assert titles(listing) == wanted(rows)


def test_a_record_in_a_state_not_met_before_is_read():
    reader = ResultReader()
    for states in (["open"], ["open", "closed"], ["overdue"]):
        rows = [book | {"stripe": states[at % len(states)]} for at, book in enumerate(BOOKS)]
        listing = reader.read(page(f"<table>{each(STRIPED, rows)}</table>"))
        assert (titles(listing), len(listing.columns)) == (wanted(rows), 4)


def test_a_footer_with_a_clock_is_no_lone_record():
    footer = (
        '<div class="footer">Made by <a href="/x">Shelf 1.2</a> (<a href="/y">GPL</a>) at {}</div>'
    )
    reader = ResultReader()
    reader.observe_blank(parse(TABLE + footer.format("10:15:01"), URL))
    assert reader.read(parse(table("") + footer.format("10:15:02"), URL)).answer is Answer.NONE


@pytest.mark.parametrize("hits", [0, 1, 2])
def test_a_long_list_that_no_search_changes_is_not_the_result(hits):
    teaser = '<li><a href="{link}">{title}</a><p>{blurb}</p><i>{date}</i>'
    news = f'<ol>{each(teaser, books(12, 9))}</ol><p><a href="?n=1">1</a> <a href="?n=2">2</a>'
    reader = ResultReader()
    reader.observe_blank(page("", side=news))
    rows = BOOKS[:hits]
    content = f"<section>{each(CARD, rows)}</section>" if rows else "<p>No results found.</p>"
    assert titles(reader.read(page(content, side=news))) == wanted(rows)


def test_a_years_calendars_are_no_records():
    weeks = "".join("<tr>" + "".join(f"<td>{w * 7 + d + 1}" for d in range(7)) for w in range(4))
    month = table(weeks, "<th>Mo<th>Tu<th>We<th>Th<th>Fr<th>Sa<th>Su")
    assert ResultReader().read(page(month * 12)).rows == []


@pytest.mark.parametrize(("title", "rows"), [("Reset password | Books", 0), ("Books", 7)])
def test_teasers_on_a_page_for_something_else_are_no_records(title, rows):
    document = page(
        each('<div><h3><a href="{link}">{title}</a></h3>{blurb} <i>{id}</i></div>', BOOKS[:7])
    )
    document.root.find("head/title").text = title
    assert len(ResultReader().read(document).rows) == rows


def test_the_forms_own_help_is_no_result():
    passage = "<h3>{title}</h3><p>{blurb} <code>{author}</code> {blurb}</p><p>{blurb}</p>"
    reader = ResultReader()
    reader.observe_blank(page(each(passage, BOOKS)))
    assert reader.read(page(each(passage, BOOKS))).rows == []


def test_a_count_that_follows_the_page_numbers_is_read():
    rows = "".join(f"<tr><td>N{n}0</td><td>Plane {n}</td><td>19{n}5</td></tr>" for n in range(9))
    pager = '<p><span>1</span> <a href="?p=2">2</a> … <a href="?p=18">18</a> 430 planes</p>'
    listing = ResultReader().read(parse(f"<table>{rows}</table>{pager}", "http://x.test/"))
    assert listing.total.count == 430
