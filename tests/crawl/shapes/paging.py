"""Plain sites that differ in how their lists go on and end."""

from html import escape
from secrets import token_hex

from deepcrawl.demo.sample import Paged
from deepcrawl.demo.server import Response
from tests.catalogue import Catalogue, Required, page, table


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


class EmptyPageInTheMiddle(Catalogue):
    states_total = False

    def results(self, request, paged):
        if paged.number == 2:
            return "<p>No parts found.</p>" + self.next_link(request, 3)
        shifted = Paged(paged.matches, paged.number - (paged.number > 2), self.size)
        more = self.next_link(request, paged.number + 1) * (shifted.number < shifted.last_page)
        return table(shifted.rows) + more if shifted.rows else "<p>No parts found.</p>"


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


class NextIntoAnotherKind(Required):
    def pager(self, request, paged):
        onward = f'<a href="/search?kind={"Gear" if request.values["kind"] == "Bolt" else "Bolt"}">'
        return super().pager(request, paged) or f"{onward}Next</a>"
