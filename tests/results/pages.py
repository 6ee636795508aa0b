"""Made-up result pages: one set of books in many layouts, inside a site's usual furniture."""

import random
from itertools import groupby

from deepcrawl.results.document import parse

URL = "https://books.example/search?q=x"
_WORDS = (  # noqa: SIM905
    "amber river silent garden winter stone hollow crown paper harbour distant lantern iron meadow "
    "glass orchard broken compass velvet island copper thunder narrow bridge"
).split()
_PEOPLE = ["Ann Moss", "Bo Ek", "Carla Diaz", "Dev Rao", "Eun Kim", "Finn Berg", "Gita Shah"]


def books(count, seed=0):
    chance = random.Random(seed)
    return [
        {
            "id": (number := 1000 * (seed + 1) + index * 7),
            "title": " ".join(chance.sample(_WORDS, 3)).title() + f" {chance.choice('IVX')}",
            "author": chance.choice(_PEOPLE),
            "price": f"${chance.randint(3, 90)}.{chance.randint(10, 99)}",
            "date": f"20{chance.randint(10, 26)}-0{chance.randint(1, 9)}-{chance.randint(10, 28)}",
            "blurb": " ".join(chance.choices(_WORDS, k=chance.randint(12, 20))).capitalize() + ".",
            "link": f"/book/{number}",
        }
        for index in range(count)
    ]


def each(pattern, rows):
    return "\n".join(pattern.format(**row) for row in rows)


def page(content, url=URL, side=""):
    menu = "".join(f'<li><a href="/{word}">{word.title()}</a></li>' for word in _WORDS[:8])
    facets = "".join(
        f'<li><a href="?tag={word}">{word}</a> <span>({len(word)})</span></li>'
        for word in _WORDS[8:]
    )
    return parse(
        f"""<!doctype html><html lang="en"><title>Books</title>
        <div id="top"><ul>{menu}</ul><a href="/cart" class="cart">0 items</a></div>
        <div id="page"><div class="left"><h3>Subjects</h3><ul>{facets}</ul>{side}</div>
        <div class="right"><h1>Find a book</h1>
        <form action="/search"><label>Words <input name="q"></label><button>Search</button></form>
        {content}</div></div>
        <div id="bottom"><p>Open from 9 to 5. Call 555 0100.</p><a href="/about">About</a></div>""",
        url,
    )


def table(body, head="<th>Title<th>Author<th>Price<th>Date"):
    return f"<table><tr>{head}</tr>{body}</table>"


def _chunks(rows, size):
    return [rows[at : at + size] for at in range(0, len(rows), size)]


def _by_author(rows):
    return [
        (k, list(g))
        for k, g in groupby(sorted(rows, key=lambda r: r["author"]), lambda r: r["author"])
    ]


ROW = '<tr><td><a href="{link}">{title}</a><td>{author}<td>{price}<td>{date}</tr>'
CARD = """<div class="card"><img src="/c/{id}.jpg"><h3><a href="{link}">{title}</a></h3>
  <p class="author">{author}</p><span class="price">{price}</span> <time>{date}</time>
  <button>Add to cart</button></div>"""
_LINK = '<a href="{link}">{title}</a>'
_FACTS = "<dt>Author<dd>{author}<dt>Price<dd>{price}<dt>Date<dd>{date}"
_VALUES = {"Title": _LINK, "Author": "{author}", "Price": "{price}", "Date": "{date}"}
_SHEET = "".join(f"<tr><th>{label}<td>{value}" for label, value in _VALUES.items())
_SPANS = "<div>" + "".join(f"<span>{value}</span>" for value in _VALUES.values()) + "</div>"

LAYOUTS = {
    "table": lambda rows: table(each(ROW, rows)),
    "table with bold headings": lambda rows: table(
        each(ROW, rows), "<td><b>Title</b><td><b>Author</b><td><b>Price</b><td><b>Date</b>"
    ),
    "table without headings": lambda rows: f"<table>{each(ROW, rows)}</table>",
    "striped rows": lambda rows: (
        "<table>"
        + "".join(
            ROW.replace("<tr>", f'<tr class="r{at % 2}">').format(**row)
            for at, row in enumerate(rows)
        )
        + "</table>"
    ),
    "table with groups, sums and a pager": lambda rows: table(
        "".join(f"<tr><td colspan=4>{k}</tr>{each(ROW, g)}" for k, g in _by_author(rows))
        + "<tr><td>Total<td><td>$999.00<td></tr>"
        + '<tr><td colspan=4><table><tr><td>1<td><a href="?page=2">2</a></table></tr>'
    ),
    "a body for each record": lambda rows: (
        "<table><thead><tr><th>Title<th>Author<th>Price<th>Date</thead>"
        + each(f"<tbody>{ROW}<tr><td colspan=4>{{blurb}}</tbody>", rows)
        + "</table>"
    ),
    "a labelled second row": lambda rows: table(
        each(ROW + "<tr><th>About<td colspan=3>{blurb}", rows)
    ),
    "two rows to a record": lambda rows: table(each(ROW + "<tr><td colspan=4>{blurb}</tr>", rows)),
    "two rows under two rows of headings": lambda rows: table(
        each(f"<tr><td>{_LINK}<td>{{price}}<tr><td>{{author}}<td>{{date}}", rows),
        "<th>Title<th>Price<tr><th>Author<th>Date",
    ),
    "two rows without headings": lambda rows: (
        "<table>"
        + each(f"<tr><td colspan=3><b>{_LINK}</b><tr><td>{{author}}<td>{{price}}<td>{{date}}", rows)
        + "</table>"
    ),
    "cells that span rows": lambda rows: table(
        "".join(
            f"<tr><td rowspan={len(group)}>{author}"
            + "<tr>".join(f"<td>{_LINK}<td>{{price}}<td>{{date}}".format(**row) for row in group)
            for author, group in _by_author(rows)
        ),
        "<th>Author<th>Title<th>Price<th>Date",
    ),
    "blocks set as a table": lambda rows: (
        '<div><div class="head"><span>Title</span><span>Author</span><span>Price</span>'
        f"<span>Date</span></div>{each(_SPANS, rows)}</div>"
    ),
    "cards": lambda rows: f"<div>{each(CARD, rows)}</div>",
    "cards left unclosed": lambda rows: (
        f"<section>{each(CARD.removesuffix('</div>'), rows)}</section>"
    ),
    "a table for each group": lambda rows: "".join(
        f"<h2>{k}</h2>{table(each(ROW, g))}" for k, g in _by_author(rows)
    ),
    "cards beside the form": lambda rows: each(CARD, rows),
    "grid": lambda rows: "".join(
        '<div class="row">' + each(f'<div class="col">{CARD}</div>', three) + "</div>"
        for three in _chunks(rows, 3)
    ),
    "grid in a table": lambda rows: (
        "<table>"
        + "".join(
            "<tr>" + each(f"<td>{_LINK}<br>{{author}}<br><b>{{price}}</b><br>{{date}}", three)
            for three in _chunks(rows, 3)
        )
        + "</table>"
    ),
    "several lists": lambda rows: "".join(
        f"<section><h2>By {author}</h2><div>{each(CARD, group)}</div></section>"
        for author, group in _by_author(rows)
    ),
    "list of lines": lambda rows: (
        "<ul>" + each(f"<li>{_LINK} by <i>{{author}}</i> | {{price}} | {{date}}", rows) + "</ul>"
    ),
    "labels in text": lambda rows: (
        "<ol>"
        + each(f"<li>{_LINK}<br>Author: {{author}}<br>Price: {{price}} | Date: {{date}}", rows)
        + "</ol>"
    ),
    "definition list": lambda rows: (
        "<dl>"
        + each(f'<dt>{_LINK}<dd class="by">{{author}}<dd class="cost">{{price}}<dd>{{date}}', rows)
        + "</dl>"
    ),
    "a definition list each": lambda rows: each(
        f"<div><h3>{_LINK}</h3><dl>{_FACTS}</dl></div>", rows
    ),
    "a table each": lambda rows: each(f"<table>{_SHEET}</table>", rows),
    "labels that come round": lambda rows: f"<table>{each(_SHEET, rows)}</table>",
    "siblings": lambda rows: (
        "<div>"
        + each(f"<h3>{_LINK}</h3><p>{{author}}</p><p>{{price}}</p><small>{{date}}</small>", rows)
        + "</div>"
    ),
    "run-on text": lambda rows: (
        "<div>" + each(f"{_LINK}<br>{{author}}<br>{{price}}<br>{{date}}<br><br>", rows) + "</div>"
    ),
    "text between rules": lambda rows: (
        "<div>" + each("{title}<br>{author}<br>{price}<br>{date}<hr>", rows) + "</div>"
    ),
}
