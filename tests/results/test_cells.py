"""How records are cut into columns, and what the columns are called."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.domains.profile import Concept, Profile
from deepcrawl.results.reader import ResultReader
from tests.results.pages import CARD, ROW, books, each, page, table

BOOKS = books(10)


def read(content, terms=(), reader=None):
    return (reader or ResultReader()).read(page(content), terms)


def cards(inner, rows=BOOKS):
    """`inner` is a pattern, or a function from a book's place to one."""
    patterns = (inner(at) if callable(inner) else inner for at in range(len(rows)))
    card = '<div class="result"><h3><a href="{link}">{title}</a></h3>%s</div>'
    return "".join((card % p).format(**row) for p, row in zip(patterns, rows, strict=True))


def column(listing, name):
    return [row[name] for row in listing.rows]


def test_a_card_gives_a_clean_row():
    listing = read(each(CARD, BOOKS))
    book = BOOKS[0]
    assert listing.rows[0] == {
        "image": f"https://books.example/c/{book['id']}.jpg",
        "title": book["title"],
        "title_url": "https://books.example" + book["link"],
        "author": book["author"],
        "price": book["price"],
        "date": book["date"],
    }
    assert [c.name for c in listing.columns if c.link] == ["title_url"]
    assert [c.name for c in listing.columns if c.image] == ["image"]


@pytest.mark.parametrize(
    ("inner", "name"),
    [
        ("<p>Written for: {author}</p>", "written_for"),
        ("<p><b>Sold by</b>: {author}</p>", "sold_by"),
        ("<div><span class=label>Keeper</span><span>{author}</span></div>", "keeper"),
        ("<div><div>Keeper:</div><div>{author}</div></div>", "keeper"),
        ('<p itemprop="bookEditor" class="x1y">{author}</p>', "book_editor"),
        ('<p class="text-muted mb-2 result__seller">{author}</p>', "seller"),
        ("<p>Posted by {author} on {date}</p>", "author"),
        ("<p>Автор: {author}</p>", "автор"),
    ],
)
def test_names(inner, name):
    assert column(read(cards(inner)), name) == [book["author"] for book in BOOKS]


def test_names_from_json_ld():
    items = ",".join(f'{{"illustrator": {{"name": "{book["author"]}"}}}}' for book in BOOKS)
    script = f'<script type="application/ld+json">[{items}]</script>'
    assert "illustrator" in read(script + cards("<p>{author}</p>")).rows[0]


def test_names_from_the_profile():
    people = tuple(book["author"] for book in BOOKS)
    profile = Profile(name="books", concepts={"writer": Concept(words=("writer",), values=people)})
    assert "writer" in read(cards("<p>{author}</p>"), reader=ResultReader(profile=profile)).rows[0]


def test_headings_in_two_tiers_and_with_sort_marks():
    head = "<th rowspan=2>Title ▲<th colspan=2>Sale<th rowspan=2>#<tr><th>Agent<th>Price (net)"
    names = list(read(table(each(ROW, BOOKS), head)).rows[0])
    assert names == ["title", "title_url", "sale_agent", "sale_price_net", "number"]


def test_a_cell_that_spans_columns_shifts_nothing():
    odd = "<tr><td>Lost Book<td colspan=2>Withdrawn<td>2020-01-01"
    row = read(table(each(ROW, BOOKS) + odd)).rows[-1]
    assert (row["author"], row["price"], row["date"]) == ("Withdrawn", "", "2020-01-01")


def test_a_heading_repeated_in_each_cell_is_not_its_text():
    row = ROW.replace("{price}", '<b class="small-only">Price</b> {price}')
    assert column(read(table(each(row, BOOKS))), "price") == [book["price"] for book in BOOKS]


def test_an_icon_in_a_cell_gives_its_words():
    row = ROW.replace("{date}", '<img src="/yes.png" alt="In print">')
    assert set(column(read(table(each(row, BOOKS))), "date")) == {"In print"}


@pytest.mark.parametrize(
    "optional",
    ['<span class="by">{author}</span>', "<span>{author}</span>", "<p>Author: {author}</p>"],
)
def test_an_optional_value_shifts_nothing(optional):
    rest = "<span>{price}</span> <span>{date}</span>"
    listing = read(cards(lambda at: f"<div>{optional * (at % 3 > 0)} {rest}</div>"))
    assert column(listing, "price") == [book["price"] for book in BOOKS]
    assert column(listing, "date") == [book["date"] for book in BOOKS]


def test_classes_that_tell_a_state_make_one_column():
    states = ["open", "closed", "lost"]
    listing = read(cards(lambda at: f'<p class="status is-{states[at % 3]}">{states[at % 3]}</p>'))
    assert column(listing, "status") == [states[at % 3] for at in range(10)]


def test_a_list_of_any_length_is_one_column():
    tags = ["<a href=/t/a>art</a>", "<a href=/t/b>bees</a>", "<a href=/t/c>cats</a>"]
    listing = read(cards(lambda at: f'<p class="tags">{" ".join(tags[: at % 3 + 1])}</p>'))
    assert column(listing, "tags")[:3] == ["art", "art, bees", "art, bees, cats"]


@pytest.mark.parametrize("mark", ["<b>%s</b>", "<mark>%s</mark>", '<span class="q7">%s</span>'])
@pytest.mark.parametrize("terms", [(), ("rivers",)])
def test_highlighting_splits_no_cell(mark, terms):
    def lit(text, at):
        words = text.split()
        return " ".join([*words[: at % 3], mark % "river", *words[at % 3 :]])

    rows = [
        b | {"title": lit(b["title"], i), "blurb": lit(b["blurb"], i + 1)}
        for i, b in enumerate(BOOKS)
    ]
    listing = read(cards("<p>{blurb}</p>", rows), terms)
    assert list(listing.rows[0]) == ["title", "title_url", "description"]
    assert column(listing, "title") == [re.sub("<.*?>", "", row["title"]) for row in rows]


def test_a_price_with_raised_cents_is_one_value():
    listing = read(
        cards('<p><span class="c">$</span><span class="w">{id}</span><sup>.99</sup></p>')
    )
    assert listing.rows[0]["price"] == "$1000.99"


def test_a_colon_in_titles_makes_no_label():
    rows = [book | {"title": f"Saga: {book['title']}"} for book in BOOKS]
    assert column(read(cards("<p>{price}</p>", rows)), "title") == [row["title"] for row in rows]


def test_volatile_columns():
    listing = read(
        cards(
            lambda at: (
                f'<i class="n">{at + 1}.</i><p class="seen">{at + 2} days ago</p>'
                '<p class="quote">… {blurb} … {blurb}</p><p class="sku">{id}</p>'
            )
        )
    )
    volatile = {listing.rows[0][c.name][:2] for c in listing.columns if c.volatile}
    assert volatile == {"1.", "2 ", "… "}


def test_consecutive_ids_are_not_a_rank():
    rows = [book | {"author": at + 1} for at, book in enumerate(BOOKS)]
    listing = read(table(each(ROW, rows), "<th>Title<th>ID<th>Price<th>Date"))
    assert not any(c.volatile for c in listing.columns)


_PIECES = [
    "%s ", "<b>%s</b> ", "<p>%s</p>", '<span class="a">%s</span> ', '<span class="b">%s</span> ',
    "<br>%s ", "<p>Note: %s</p>", '<a href="/x">%s</a> ', "<ul><li>%s</ul>", " | %s ", "by %s ",
    "<dl><dt>Kind<dd>%s</dl>", "<div><div><i>%s</i></div></div>",
]  # fmt: skip
extras = st.lists(st.lists(st.sampled_from(_PIECES), max_size=5), min_size=6, max_size=6)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(extras, extras)
def test_no_text_of_a_record_is_dropped(first, second):
    reader = ResultReader()
    for seed, shapes in enumerate((first, second)):
        words = [[f"w{seed}x{r}x{p}" for p in range(len(s))] for r, s in enumerate(shapes)]
        inner = [
            '<p class="price">{price}</p><time>{date}</time> ' + "".join(shape) % tuple(own)
            for shape, own in zip(shapes, words, strict=True)
        ]
        listing = read("<p>6 results</p>" + cards(inner.__getitem__, books(6, seed)), reader=reader)
        assert len(listing.rows) == 6
        for row, own in zip(listing.rows, words, strict=True):
            assert set(own) <= set(re.findall(r"\w+", " ".join(row.values())))


def test_a_date_or_price_among_words_gets_a_column_too():
    row = read(
        cards('<p class="rrp">Was {price} each</p><p class="seen">Seen {date} here</p>')
    ).rows[0]
    assert (row["rrp_price"], row["seen_date"]) == (BOOKS[0]["price"], BOOKS[0]["date"])
    assert row["rrp"] == f"Was {BOOKS[0]['price']} each"


def test_classes_of_each_records_own_make_one_column():
    rows = books(90)
    listing = read(
        cards(
            lambda at: f'<p class="{"abcdefghij"[at // 10]}{"klmnopqrst"[at % 10]}">{{author}}</p>',
            rows,
        )
    )
    assert len(listing.columns) == 3


@pytest.mark.parametrize("size", [1, 10])
def test_a_column_of_buttons_takes_no_headings_name(size):
    row = '<tr><td><a href="{link}"><i></i><span>Show</span></a><td>{title}<td>{price}'
    listing = read(table(each(row, BOOKS[:size]), "<th><th>Title<th>Price"))
    assert list(listing.rows[0]) == ["show_url", "title", "price"]


def test_a_link_that_every_record_repeats_is_named_by_its_words():
    listing = read(cards('<p>{author}</p><a href="{link}/log">History</a>'))
    assert listing.rows[0]["history_url"].endswith("/log")


def test_a_rank_is_volatile_in_a_long_list():
    rows = [book | {"place": at} for at, book in enumerate(books(80), 1)]
    listing = read(cards("<p>{place}.</p><div>{author}</div>", rows))
    assert [listing.rows[0][c.name] for c in listing.columns if c.volatile] == ["1."]


def test_a_title_with_each_word_in_a_span_is_one_text():
    rows = [book | {"words": book["blurb"].split()[: 3 + at % 5]} for at, book in enumerate(BOOKS)]
    spans = [row | {"spans": "".join(f"<span>{w} </span>" for w in row["words"])} for row in rows]
    listing = read(cards("<p>{spans}</p>", spans))
    assert all(" ".join(a["words"]) in b.values() for a, b in zip(rows, listing.rows, strict=True))


def test_a_line_that_holds_a_place_or_a_score_is_volatile():
    hit = '<dt>{at}. <a href="{link}">{title}</a> <small>rank: <b>{id}</b></small><dd>{author}'
    listing = read(f"<dl>{each(hit, [b | {'at': at} for at, b in enumerate(BOOKS, 1)])}</dl>")
    steady = {listing.rows[0][c.name] for c in listing.columns if not (c.volatile or c.link)}
    assert steady == {BOOKS[0]["title"], BOOKS[0]["author"]}
