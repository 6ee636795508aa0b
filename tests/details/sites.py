"""Catalogues whose parts have pages of their own, reached in many ways."""

import json
import re
import time
from html import escape
from uuid import uuid4

from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, page

PDF = {"Content-Type": "application/pdf"}


def facts(part):
    number = int(part["sku"][2:])
    return {"weight": f"{number % 97} kg", "maker": f"Works {number * 7}"}


def stock(part):
    number = int(part["sku"][2:])
    return [{"depot": f"Depot {n}", "units": str(number + n)} for n in range(1 + number % 3)]


class Linked(Catalogue):
    """Each row links to its page, after links that would write."""

    def __init__(self, count=14):
        super().__init__(count)
        self.writes = []
        self.weights = {}

    def form(self, request):
        """With one field, few queries prove the list complete."""
        return re.sub("<label>Name.*</label>", "", super().form(request))

    def part(self, sku):
        return next(part for part in self.parts if part["sku"] == sku)

    def opener(self, part):
        return f'<a href="/part/{part["sku"]}">{part["sku"]}</a>'

    def row(self, part):
        sku = part["sku"]
        traps = f'<a href="/book/{sku}">Book {sku}</a> <a href="/act/{sku}?action=delete">View</a>'
        cells = (traps, self.opener(part), part["name"], part["price"])
        return f"<tr><td>{'</td><td>'.join(cells)}</td></tr>"

    def listing(self, rows):
        heads = "<tr><th>Actions</th><th>SKU</th><th>Name</th><th>Price</th></tr>"
        return f"<table><thead>{heads}</thead><tbody>{''.join(map(self.row, rows))}</tbody></table>"

    def on_book(self, request):
        self.writes.append(request.target)
        return "Done"

    on_act = on_book

    def on_part(self, request):
        return self.sheet(self.part(request.path.split("/")[2]))

    def sheet(self, part):
        return self.summary(part) + self.depots(part)

    def summary(self, part):
        known = facts(part)
        weight = self.weights.get(part["sku"], known["weight"])
        return f"""<h1>{part["name"]}</h1><dl><dt>SKU<dd>{part["sku"]}<dt>Weight<dd>{weight}
            <dt>Maker<dd>{known["maker"]}</dl>"""

    def depots(self, part):
        rows = "".join(f"<tr><td>{s['depot']}<td>{s['units']}" for s in stock(part))
        return f"<h2>Stock</h2><table><tr><th>Depot<th>Units{rows}</table>"


class Unlinked(Linked):
    def opener(self, part):
        return part["sku"]


class Stateful(Linked):
    """Shows whichever part its session asked for last."""

    def __init__(self):
        super().__init__()
        self.current = {}

    def __call__(self, request):
        response = super().__call__(request)
        cookie = {} if request.cookie("sid") else {"Set-Cookie": f"sid={uuid4().hex}; Path=/"}
        return Response(response.body, response.status, {**response.headers, **cookie})

    def on_part(self, request):
        self.current[request.cookie("sid")] = self.part(request.path.split("/")[2])
        time.sleep(0.05)
        return self.sheet(self.current[request.cookie("sid")])


class TabInSession(Stateful):
    """Its pages are right, but a tab that names no part is of the one opened last."""

    def on_part(self, request):
        part = self.current[request.cookie("sid")] = self.part(request.path.split("/")[2])
        time.sleep(0.02)
        tabs = '<ul class="nav-tabs"><li><a href="/stock">Stock</a><li><a href="/act">Edit</a></ul>'
        return tabs + self.summary(part)

    def on_stock(self, request):
        return self.depots(self.current[request.cookie("sid")])


class DrawnByScript(Linked):
    def on_part(self, request):
        sku = request.path.split("/")[2]
        return f"""<h1>{sku}</h1><p>Maker: unknown</p><div id="out"></div><script>
            fetch("/data/{sku}").then((r) => r.json()).then((html) => document.body.innerHTML = html)
            </script>"""

    def on_data(self, request):
        return Response.json(self.sheet(self.part(request.path.split("/")[2])))


class Dialogs(DrawnByScript):
    """A button opens each part in a dialog over the list."""

    size = 4

    def opener(self, part):
        return f'{part["sku"]}</td><td><button data-sku="{part["sku"]}">Details</button>'

    def listing(self, rows):
        return super().listing(rows).replace("<th>Name", "<th></th><th>Name") + DIALOG


DIALOG = """<dialog></dialog><script>
document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.sku) return;
  const box = document.querySelector("dialog");
  box.innerHTML = await (await fetch("/data/" + target.dataset.sku)).json();
  box.open || box.showModal();
});</script>"""


class SinglePage(DrawnByScript):
    """Rows come as JSON, and a click on one replaces the list."""

    size = 3

    def on_home(self, request):
        return f"""{super().on_home(request)}<style>tbody tr {{ cursor: pointer }}</style>
        <div id="out"></div><script>
        const form = document.forms[0];
        let shown;
        async function load(number) {{
          const query = new URLSearchParams({{ ...Object.fromEntries(new FormData(form)), page: number }});
          shown = {{ number, ...await (await fetch("/api?" + query)).json() }};
          draw();
        }}
        function draw() {{
          const rows = shown.items.map((p) => `<tr><td>${{p.sku}}<td>${{p.name}}<td>${{p.price}}`);
          out.innerHTML = !shown.total ? "<p>No parts found.</p>" : `<p>${{shown.total}} results</p>
            <table><thead><tr><th>SKU<th>Name<th>Price<tbody>${{rows.join("")}}</table>
            <nav><button ${{shown.number * {self.size} >= shown.total ? "disabled" : ""}}>Next</button></nav>`;
          out.querySelector("button")?.addEventListener("click", () => load(shown.number + 1));
          out.querySelectorAll("tbody tr").forEach((row) => row.addEventListener("click", async () => {{
            const sku = row.cells[0].textContent;
            history.pushState(null, "", "/shown/" + sku);
            out.innerHTML = await (await fetch("/data/" + sku)).json();
          }}));
        }}
        onpopstate = draw;
        form.onsubmit = (event) => {{ event.preventDefault(); load(1); }};
        </script>"""

    def on_api(self, request):
        paged = self.paged(request)
        return Response(
            json.dumps({"total": len(paged.matches), "items": paged.rows}),
            headers={"Content-Type": "application/json"},
        )


class Broken(Linked):
    """One part's page is gone, and another's is an error sent as a success."""

    def on_part(self, request):
        if request.path.endswith("P-1003"):
            return Response(page("<h1>Not found</h1>"), 404)
        if request.path.endswith("P-1005"):
            return "<h1>An unexpected error occurred. Please try again later.</h1>"
        return super().on_part(request)


class Blocking(Linked):
    """It turns robots away after its first list."""

    def __init__(self):
        super().__init__(60)

    def on_part(self, request):
        if request.path < "/part/P-1010":
            return super().on_part(request)
        return Response(page("<h1>Please complete the CAPTCHA to continue</h1>"), 403)


class Documents(Stateful):
    """Its files are only for the session that listed them."""

    def on_part(self, request):
        sku = request.path.split("/")[2]
        links = {f"{sku}.pdf": "Data sheet", f"{sku}.zip": "Drawings", "terms.pdf": "Warranty"}
        offered = "".join(f'<a href="/files/{n}">{escape(t)}</a> ' for n, t in links.items())
        return f'{self.sheet(self.part(sku))}<p>{offered}<a href="/act/delete/{sku}.pdf">x</a></p>'

    def on_files(self, request):
        name = request.path.split("/")[2]
        if name == "P-1002.pdf" or not request.cookie("sid"):
            return Response(page("<h1>Please log in</h1>"), headers=PDF)
        climbing = {"Content-Disposition": f'attachment; filename="../../../{name}"'}
        return Response(f"%PDF {name}".encode(), headers=PDF | climbing)
