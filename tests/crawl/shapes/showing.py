"""Plain sites that differ in how they show their records."""

import re
from secrets import token_hex
from urllib.parse import quote

from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, Required, table, table_rows


class Twins(Catalogue):
    """Rows with no key, some of them equal."""

    def __init__(self):
        super().__init__(24)
        for part in self.parts:
            part["sku"] = "stock"
        self.parts[3] = self.parts[15] = self.parts[2]


class SessionLinks(Required):
    def listing(self, rows):
        link = rf'<a href="/part;jsessionid={token_hex(16)}?id=\1&amp;utm_source={token_hex(2)}">\1</a>'
        return re.sub(r"(P-\d+)", link, table(rows))


class TwoViews(Catalogue):
    extra_fields = (
        '<select name="v"><option value="m">Modern View<option value="c">Compact View</select>'
    )

    def results(self, request, paged):
        if request.values["v"] == "c":
            return "".join(f"<li>{part['sku']}: {part['name']}</li>" for part in paged.rows)
        return super().results(request, paged)


class LinksWithTheWayBack(Required):
    def listing(self, rows):
        back = quote(f"/search?token={token_hex(2)}", safe="")
        links = '<td><a href="/part?id={0}&amp;url={1}"><img alt="View"></a> <a href="/copy?id={0}&amp;url={1}"><img alt="Copy"></a></td></tr>'
        body = "".join(
            table_rows([row]).replace("</tr>", links.format(row["sku"], back)) for row in rows
        )
        return f"<table><tr><th>Part</th><th>Name</th><th>Kind</th><th>Price</th><th></th></tr>{body}</table>"


class StraightToTheRecord(Required):
    """A search with one match shows that part's own page, which has a table of its own."""

    def __init__(self):
        super().__init__()
        valves = [part for part in self.parts if part["kind"] == "Valve"]
        self.parts = [part for part in self.parts if part not in valves[1:]]

    def results(self, request, paged):
        if len(paged.matches) == 1:
            return Response.redirect(f"/part?id={paged.rows[0]['sku']}")
        return super().results(request, paged)

    def listing(self, rows):
        return re.sub(r"P-\d+", r'<a href="/part?id=\g<0>">\g<0></a>', table(rows))

    def on_part(self, request):
        (part,) = (part for part in self.parts if part["sku"] == request.values["id"])
        facts = "".join(f"<dt>{name.title()}</dt><dd>{text}</dd>" for name, text in part.items())
        stock = "".join(f"<tr><td>Depot {n}</td><td>{n * 7} left</td></tr>" for n in range(4))
        return f"<dl>{facts}</dl><table><tr><th>Place</th><th>Stock</th></tr>{stock}</table>"


class FirstToTheRecord(StraightToTheRecord):
    """The same, before any list has been seen."""

    def __init__(self):
        Required.__init__(self)
        bolts = [part for part in self.parts if part["kind"] == "Bolt"]
        self.parts = [part for part in self.parts if part not in bolts[1:]]


class Furnished(Catalogue):
    """Long pages of much the same, and one in the middle with a column more."""

    def __init__(self):
        super().__init__(195)

    def results(self, request, paged):
        menu = "".join(f'<li><a href="#{n}">Aisle {n}</a></li>' for n in range(300))
        return f"<header><ul>{menu}</ul></header>{super().results(request, paged)}"

    def listing(self, rows):
        if all(row["sku"] != "P-1150" for row in rows):
            return table(rows)
        stocked = table([row | {"stock": "In stock"} for row in rows])
        return stocked.replace("<th>Price</th>", "<th>Price</th><th>Stock</th>")
