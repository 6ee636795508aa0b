"""A small site over a list of made-up parts, to be bent one way in each test."""

import re
from html import escape
from random import Random
from urllib.parse import urlencode

from deepcrawl.demo.sample import Paged
from deepcrawl.demo.server import Response

KINDS = ("Bolt", "Gear", "Valve")
COLOURS = ("red", "green", "blue", "grey", "black")


def parts(count, seed=1):
    random = Random(seed)
    return [
        {
            "sku": f"P-{1000 + number}",
            "name": f"{random.choice(COLOURS)} {random.choice(('small', 'large', 'bent'))} part",
            "kind": random.choice(KINDS),
            "price": f"${random.randrange(100, 99999) / 100:.2f}",
        }
        for number in range(count)
    ]


def page(body, title="Parts"):
    return (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><body>{body}'
    )


def table_rows(rows):
    return "".join(
        "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row.values()) + "</tr>"
        for row in rows
    )


def table(rows):
    heads = "<tr><th>SKU</th><th>Name</th><th>Kind</th><th>Price</th></tr>"
    return f"<table><thead>{heads}</thead><tbody>{table_rows(rows)}</tbody></table>"


class Catalogue:
    """A home page with a GET form, and results with a total and a next link."""

    method = "get"
    size = 10
    any_kind = True  # else a kind has to be chosen
    states_total = True
    extra_fields = ""
    robots = None

    def __init__(self, count=35):
        self.parts = parts(count)

    def rows(self):
        return [set(part.values()) for part in self.parts]

    def __call__(self, request):
        handler = getattr(self, "on_" + (re.split("[/.]", request.path)[1] or "home"), None)
        answer = handler(request) if handler else Response(page("<h1>Not found</h1>"), 404)
        return answer if isinstance(answer, Response) else Response(page(answer))

    def on_robots(self, request):
        if self.robots is None:
            return Response("", 404)
        return Response(self.robots, headers={"Content-Type": "text/plain"})

    def on_home(self, request):
        return f"<h1>Find a part</h1>{self.form(request)}"

    def on_search(self, request):
        if not self.any_kind and not request.values.get("kind"):
            return f'<p class="error">Please select a kind.</p>{self.form(request)}'
        return self.results(request, self.paged(request))

    def form(self, request, action="/search", attributes=""):
        first = "Any kind" if self.any_kind else "Please select"
        kinds = "".join(f"<option>{kind}</option>" for kind in KINDS)
        return f"""<form action="{action}" method="{self.method}" {attributes}>{self.hidden(request)}
            <label>Name <input name="name"></label>
            <label>Kind <select name="kind"><option value="">{first}</option>{kinds}</select></label>
            {self.extra_fields} <button>Search</button></form>"""

    def hidden(self, request):
        return ""

    def matching(self, values):
        name, kind = values.get("name", "").lower(), values.get("kind", "")
        return [p for p in self.parts if name in p["name"] and kind in ("", p["kind"])]

    def paged(self, request):
        return Paged(self.matching(request.values), request.number("page", 1), self.size)

    def results(self, request, paged):
        if not paged.rows:
            return "<h1>Results</h1><p>No parts found.</p>"
        total = f"<p>{len(paged.matches)} results</p>" if self.states_total else ""
        return f"<h1>Results</h1>{total}{self.listing(paged.rows)}{self.pager(request, paged)}"

    def listing(self, rows):
        return table(rows)

    def pager(self, request, paged):
        return self.next_link(request, paged.number + 1) if paged.number < paged.last_page else ""

    def next_link(self, request, number, **more):
        query = urlencode({**request.values, "page": number, **more})
        return f'<nav class="pager"><a href="{request.path}?{escape(query)}">Next</a></nav>'


def asked(requests, path):
    return [request for request in requests if request.path == path]


class Required(Catalogue):
    any_kind = False
    states_total = False
