"""Plain sites that differ in how they are reached, searched and paged."""

import re
from email import message_from_bytes
from html import escape
from secrets import token_hex
from urllib.parse import parse_qsl, quote

from deepcrawl.demo.sample import Paged
from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, page, table, table_rows


class Deep(Catalogue):
    def on_home(self, request):
        stories = "".join(f'<li><a href="/story?id={n}">Story {n}</a></li>' for n in range(200))
        return f'<ul>{stories}</ul><a href="/services">Services</a>'

    def on_story(self, request):
        return "<p>Once upon a time.</p>"

    def on_services(self, request):
        return '<a href="/tools">Online tools</a>'

    def on_tools(self, request):
        return '<iframe src="/inner"></iframe>'

    def on_inner(self, request):
        return self.form(request)


class FormOnEveryPage(Catalogue):
    def on_home(self, request):
        links = "".join(f'<a href="/other?view={n}">{n}</a> ' for n in ("north", "south", "east"))
        return links + self.form(request)

    on_other = on_home

    def hidden(self, request):
        return f'<input type="hidden" name="nonce" value="{token_hex(8)}">'


class WrapsAround(Catalogue):
    states_total = False

    def paged(self, request):
        found = self.matching(request.values)
        return Paged(found, (request.number("page", 1) - 1) % -(-len(found) // 10 or -1) + 1, 10)

    def pager(self, request, paged):
        return self.next_link(request, request.number("page", 1) + 1, t=token_hex(3))


class NextOnLastPage(Catalogue):
    def pager(self, request, paged):
        return self.next_link(request, paged.number + 1)


class NotFoundAfterLastPage(NextOnLastPage):
    def results(self, request, paged):
        beyond = paged.number > paged.last_page
        return Response(page("Not found"), 404) if beyond else super().results(request, paged)


class Required(Catalogue):
    any_kind = False
    states_total = False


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


class Multipart(Required):
    method = "post"

    def form(self, request):
        return super().form(request, attributes='enctype="multipart/form-data"')

    def on_search(self, request):
        head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
        fields = message_from_bytes(head + request.body).get_payload()
        values = {
            f.get_param("name", header="content-disposition"): f.get_payload() for f in fields
        }
        if not values["kind"]:
            return '<p class="error">Please select a kind.</p>'
        return f"<h1>Results</h1>{table(self.matching(values))}"


class ShiftJis(Required):
    def __init__(self):
        super().__init__()
        for part in self.parts:
            part["kind"] = self.translated(part["kind"])

    def translated(self, text):
        return text.replace("Bolt", "ボルト").replace("Gear", "歯車").replace("Valve", "弁")

    def __call__(self, request):
        response = super().__call__(request)
        body = self.translated(response.body).replace("utf-8", "shift_jis").encode("shift_jis")
        return Response(body, response.status, {"Content-Type": "text/html"})

    def paged(self, request):
        values = dict(parse_qsl(request.target.partition("?")[2], encoding="shift_jis"))
        return Paged(self.matching(values), 1, 100)


class Honeypot(Required):
    extra_fields = '<input name="website" style="position:absolute;left:-9999px" tabindex="-1">'

    def on_search(self, request):
        return "<p>No parts found.</p>" if request.values["website"] else super().on_search(request)


class Postbacks(Required):
    """ASP.NET Web Forms: one form around everything, view state, and links that post it."""

    def __init__(self):
        super().__init__(70)
        self.states = {}

    def on_home(self, request):
        values, body = request.values, ""
        if request.method == "POST":
            if values.get("__VIEWSTATE") not in self.states:
                return Response(page("<h1>Server Error</h1> The state is invalid."), 500)
            search = values if "ctl00$Go" in values else self.states[values["__VIEWSTATE"]]
            number = int(values["__EVENTARGUMENT"].removeprefix("Page$") or 1)
            body = self.grid(Paged(self.matching(search), number, 10)) if search["kind"] else ""
            body = body or '<span class="error">Please select a kind.</span>'
            values = search
        self.states[state := token_hex(30)] = values
        fields = self.form(request).partition(">")[2].partition("<button>")[0]
        return f"""<form method="post" action="./" id="aspnetForm">
            <input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">
            <input type="hidden" name="__VIEWSTATE" value="{state}">
            <script>function __doPostBack(target, argument) {{ var f = document.forms[0];
              f.__EVENTTARGET.value = target; f.__EVENTARGUMENT.value = argument; f.submit(); }}</script>
            {fields}<input type="submit" name="ctl00$Go" value="Search">{body}</form>"""

    def grid(self, paged):
        links = (
            f"<span>{n}</span>"
            if n == paged.number
            else f"""<a href="javascript:__doPostBack('grid','Page${n}')">{n}</a>"""
            for n in range(1, paged.last_page + 1)
        )
        return f'{table(paged.rows)}<div class="pager">{" ".join(links)}</div>'


class Expiring(Required):
    """A session ends after six requests, in the middle of a list."""

    def __init__(self):
        super().__init__(240)
        self.left = {}

    def on_home(self, request):
        self.left[session := token_hex(8)] = 6
        return Response(page(self.form(request)), headers={"Set-Cookie": f"s={session}"})

    def on_search(self, request):
        if not self.left.get(request.cookie("s")):
            return "<h1>Your session has expired</h1><p>Please start again.</p>"
        self.left[request.cookie("s")] -= 1
        return super().on_search(request)


class Flaky(Catalogue):
    """Each later page fails once, with a status or with an apology."""

    def __init__(self):
        super().__init__(45)
        self.failed = set()

    def results(self, request, paged):
        if paged.number == 1 or paged.number in self.failed:
            return super().results(request, paged)
        self.failed.add(paged.number)
        apology = page("<h1>Something went wrong</h1><p>Please try again later.</p>")
        return Response(apology, 500 if paged.number % 2 else 200)


class LargerPages(Catalogue):
    def __init__(self):
        super().__init__(400)

    def paged(self, request):
        size = request.number("per_page", 10)
        return Paged(self.matching(request.values), request.number("page", 1), size)

    def pager(self, request, paged):
        sizes = " ".join(
            f'<a href="{escape(request.target.partition("&p")[0])}&amp;per_page={n}">{n}</a>'
            for n in (10, 50, 100)
        )
        return f"{super().pager(request, paged)}<p>Results per page: {sizes}</p>"


class TwoFormsOneList(Catalogue):
    def on_home(self, request):
        quick = (
            '<form action="/quick"><input type="search" name="name"><button>Search</button></form>'
        )
        return f'{quick}<a href="/advanced">Advanced search</a>'

    def on_advanced(self, request):
        return self.form(request)

    def on_quick(self, request):
        return self.on_search(request)


class TwoDatabases(Catalogue):
    def on_home(self, request):
        return '<a href="/new">Search current parts</a> <a href="/old">Search retired parts</a>'

    def on_new(self, request):
        return self.form(request, "/search")

    def on_old(self, request):
        return self.form(request, "/archive")

    def on_archive(self, request):
        return self.on_search(request)

    def paged(self, request):
        half = self.parts[:20] if request.path == "/search" else self.parts[20:]
        found = [part for part in self.matching(request.values) if part in half]
        return Paged(found, request.number("page", 1), self.size)


class OneScriptTwoModules(Catalogue):
    """Two forms that differ only in their action's query."""

    method = "post"
    size = 100

    def on_home(self, request):
        return "".join(
            f'<a href="/index.php?module={year}">Search {year}</a> ' for year in (2022, 2023)
        )

    def on_index(self, request):
        form = self.form(request, f"/index.php?module={request.values['module']}")
        return form + (
            self.results(request, self.paged(request)) if "kind" in request.values else ""
        )

    def matching(self, values):
        return [
            p
            for p in super().matching(values)
            if int(p["sku"][-1]) % 2 == int(values["module"]) % 2
        ]


class HiddenYear(OneScriptTwoModules):
    method = "get"

    def hidden(self, request):
        return f'<input type="hidden" name="module" value="{request.values["module"]}">'


class StateTabs(Catalogue):
    """A tracker: tabs set the form's hidden state."""

    def on_home(self, request):
        return '<a href="/?state=open">Open</a> <a href="/?state=closed">Closed</a>' + self.form(
            request
        )

    def hidden(self, request):
        return f'<input type="hidden" name="state" value="{request.values.get("state", "open")}">'

    def matching(self, values):
        return [
            p
            for p in super().matching(values)
            if (p["sku"][-1] < "4") == (values["state"] == "open")
        ]


class TwoViews(Catalogue):
    extra_fields = (
        '<select name="v"><option value="m">Modern View<option value="c">Compact View</select>'
    )

    def results(self, request, paged):
        if request.values["v"] == "c":
            return "".join(f"<li>{part['sku']}: {part['name']}</li>" for part in paged.rows)
        return super().results(request, paged)


class PurchaseOrders(Catalogue):
    """Words that name a write elsewhere."""

    def on_home(self, request):
        return '<a href="/register">Search purchase votes</a>'

    def on_register(self, request):
        return self.form(request, "/purchase")

    on_purchase = Catalogue.on_search


class LinksWithTheWayBack(Required):
    def listing(self, rows):
        back = quote(f"/search?token={token_hex(2)}", safe="")
        links = '<td><a href="/part?id={0}&amp;url={1}"><img alt="View"></a> <a href="/copy?id={0}&amp;url={1}"><img alt="Copy"></a></td></tr>'
        body = "".join(
            table_rows([row]).replace("</tr>", links.format(row["sku"], back)) for row in rows
        )
        return f"<table><tr><th>Part</th><th>Name</th><th>Kind</th><th>Price</th><th></th></tr>{body}</table>"


class EmptyPageInTheMiddle(Catalogue):
    states_total = False

    def results(self, request, paged):
        if paged.number == 2:
            return "<p>No parts found.</p>" + self.next_link(request, 3)
        shifted = Paged(paged.matches, paged.number - (paged.number > 2), self.size)
        more = self.next_link(request, paged.number + 1) * (shifted.number < shifted.last_page)
        return table(shifted.rows) + more if shifted.rows else "<p>No parts found.</p>"


class FilteredSeed(Catalogue):
    seed = "search?name=&kind=Gear"

    def rows(self):
        return [row for row in super().rows() if "Gear" in row]

    def on_search(self, request):
        form = self.form(request).replace("<option>Gear", "<option selected>Gear")
        return form + super().on_search(request)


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


class OptionsLikeTokens(Required):
    """Its options' values stand in the page and look random, as a session's token does."""

    def form(self, request):
        return re.sub(r"<option>(\w+)", r'<option value="K-2027-\1">\1', super().form(request))

    def matching(self, values):
        return super().matching(values | {"kind": values["kind"].removeprefix("K-2027-")})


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


class NextIntoAnotherKind(Required):
    def pager(self, request, paged):
        onward = f'<a href="/search?kind={"Gear" if request.values["kind"] == "Bolt" else "Bolt"}">'
        return super().pager(request, paged) or f"{onward}Next</a>"


class SilentPageInTheMiddle(Catalogue):
    """Its second page shows nothing at all but the way on."""

    def on_search(self, request):
        number = request.number("page", 1)
        paged = Paged(self.matching(request.values), number - (number > 2), self.size)
        if not paged.rows:
            return self.results(request, paged)
        more = number == 2 or paged.number < paged.last_page
        link = self.next_link(request, number + 1) if more else ""
        return (
            link if number == 2 else f"<p>{len(paged.matches)} results</p>{table(paged.rows)}{link}"
        )
