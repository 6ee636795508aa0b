"""The sites on which crawlers race. They cost little to serve, since they share the cores."""

import time
from functools import cache
from random import Random
from urllib.parse import urlencode

from deepcrawl.demo.server import Response

COLUMNS = ("licence", "name", "trade", "town", "issued", "fee")
_NAMES = ("Alder", "Brook", "Castle", "Dale", "Ember", "Frost", "Grove", "Heath", "Isle", "Juno")
_TRADES = ("Plumber", "Electrician", "Roofer", "Surveyor")
_TOWNS = ("Ashby", "Bexley", "Corby", "Derby", "Epsom", "Frome")
_HEADS = "".join(f"<th>{name.title()}</th>" for name in COLUMNS)
_FORM = f"""<form action="/search"><label>Name <input name="name"></label>
<label>Trade <select name="trade"><option value="">Any trade</option>
{"".join(f"<option>{trade}</option>" for trade in _TRADES)}</select></label>
<button>Search</button></form>"""
_APP = f"""<div id="out"></div><script>
const form = document.forms[0], SIZE = 20;
async function load(page) {{
  const query = {{ ...Object.fromEntries(new FormData(form)), page, ...OWN_SIZE }};
  const {{ total, items }} = await (await fetch("/api?" + new URLSearchParams(query))).json();
  const row = (item) => `<tr>${{Object.values(item).map((cell) => `<td>${{cell}}</td>`).join("")}}`;
  out.innerHTML = !total ? "<p>No licences found.</p>" : `<p>${{total}} results</p>
    <table data-page="${{page}}"><thead><tr>{_HEADS}</thead><tbody>${{items.map(row).join("")}}
    </table><nav><button id="next" ${{page * SIZE >= total ? "disabled" : ""}}>Next</button></nav>`;
  document.getElementById("next")?.addEventListener("click", () => load(page + 1));
}}
form.onsubmit = (event) => {{ event.preventDefault(); load(1); }};
</script>"""
_MENUS = "".join(
    f'<ul class="menu menu-{town.lower()}">'
    + "".join(
        f'\n <li class="menu-item"><a class="menu-link" href="/{town}/{name}/{trade}">'
        f"<span>{trade}s of {name} Road</span></a></li>"
        for name in _NAMES[:7]
        for trade in _TRADES
    )
    + f"</ul><script>window.{town} = {list(range(300))}</script>"
    for town in _TOWNS
)


@cache
def licences(count):
    random = Random(count)
    return [
        (
            f"L-{number:07}",
            f"{random.choice(_NAMES)} {random.choice(_NAMES)} Ltd",
            random.choice(_TRADES),
            random.choice(_TOWNS),
            f"20{random.randrange(10, 27)}-{random.randint(1, 12):02}-{random.randint(1, 28):02}",
            f"${random.randrange(5000, 200_000) / 100:,.2f}",
        )
        for number in range(count)
    ]


def _page(body):
    head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Licences</title>'
    return Response(f"{head}<h1>Licence register</h1>{body}")


class Plain:
    """Pages of 50 with a total and a next link; with `largest`, a link to larger ones."""

    def __init__(self, count, latency=0.0, largest=None):
        self.rows = licences(count)
        self.latency = latency
        self.largest = largest
        self._matching = cache(self._matching)

    def __call__(self, request):
        time.sleep(self.latency)
        if request.path == "/":
            return self.home()
        return self.search(request) if request.path in ("/search", "/api") else Response("", 404)

    def home(self):
        return _page(_FORM)

    def search(self, request):
        total, rows, more = self.paged(request, 50)
        if not rows:
            return _page("<p>No licences found.</p>")
        links = [({"page": request.number("page", 1) + 1}, "Next")] * more
        if self.largest:
            links.append(({"page": 1, "per_page": self.largest}, f"{self.largest} per page"))
        pager = " ".join(
            f'<a href="/search?{urlencode(request.values | change)}">{text}</a>'
            for change, text in links
        )
        return self.framed(f'<p id="total">{total} results</p>{self.list(rows)}<nav>{pager}</nav>')

    def list(self, rows):
        body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
        return f"<table><thead><tr>{_HEADS}</tr></thead><tbody>{body}</tbody></table>"

    def framed(self, content):
        return _page(content)

    def paged(self, request, usual):
        found = self._matching(request.values.get("name", ""), request.values.get("trade", ""))
        size = min(request.number("per_page", usual), self.largest or usual)
        end = request.number("page", 1) * size
        return len(found), found[end - size : end], end < len(found)

    def _matching(self, name, trade):
        return [r for r in self.rows if name.lower() in r[1].lower() and trade in ("", r[2])]


class Cards(Plain):
    """As a content system would draw it: cards with labels, amid 60 kB of menus and script."""

    def list(self, rows):
        return f'<div class="results">{"".join(map(_card, rows))}</div>'

    def framed(self, content):
        return _page(f"<header>{_MENUS}</header><main>{content}</main><footer>{_MENUS}</footer>")


def _card(row):
    licence, name, *_ = row
    facts = "".join(
        f'\n  <div class="fact {column}"><dt>{column.title()}</dt> <dd>{cell}</dd></div>'
        for column, cell in zip(COLUMNS, row, strict=True)
        if column != "name"
    )
    title = f'<h2 class="name"><a href="/licences/{licence}">{name}</a></h2>'
    return f'\n<article class="card">\n {title}\n <dl>{facts}\n </dl>\n</article>'


class Scripted(Plain):
    """A single page that draws 20 rows at a time from JSON; with `largest`, it sends a size."""

    def home(self):
        return _page(
            _FORM + _APP.replace("OWN_SIZE", "{ per_page: SIZE }" if self.largest else "{}")
        )

    def search(self, request):
        total, rows, _ = self.paged(request, 20)
        items = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
        return Response.json({"total": total, "items": items})
