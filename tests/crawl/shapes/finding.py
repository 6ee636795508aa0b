"""Plain sites that differ in where their forms are, and which of them are one."""

from secrets import token_hex

from deepcrawl.demo.sample import Paged
from tests.catalogue import Catalogue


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


class PurchaseOrders(Catalogue):
    """Words that name a write elsewhere."""

    def on_home(self, request):
        return '<a href="/register">Search purchase votes</a>'

    def on_register(self, request):
        return self.form(request, "/purchase")

    on_purchase = Catalogue.on_search


class FilteredSeed(Catalogue):
    seed = "search?name=&kind=Gear"

    def rows(self):
        return [row for row in super().rows() if "Gear" in row]

    def on_search(self, request):
        form = self.form(request).replace("<option>Gear", "<option selected>Gear")
        return form + super().on_search(request)
