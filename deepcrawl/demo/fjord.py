"""An airline of 2003: a table layout with no labels, dependent lists, and Latin-1."""

from datetime import timedelta
from functools import cached_property
from urllib.parse import urlencode

from deepcrawl.demo.flights import Schedule
from deepcrawl.demo.sample import Paged, Sample
from deepcrawl.demo.server import Request, Response


class Fjord(Sample):
    name = "fjord"
    domain = "airline"
    shows = "a table layout with no labels, dependent lists and a date in two parts"

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule("FJ", ("OSL", "BGO", "TOS", "CPH"), self.today, most=14)

    def rows(self) -> list[set[str]]:
        return [{f.number, f"{f.departs:%d.%m.%Y}"} for f in self.schedule.flights]

    def page_home(self, request: Request) -> Response:
        months = {f"{self.today + timedelta(days=ahead):%Y-%m}": ahead for ahead in range(45)}
        names = {key: f"{self.today + timedelta(days=a):%B %Y}" for key, a in months.items()}
        return self._page(months=names)

    def page_timetable(self, request: Request) -> Response:
        values = request.values
        origin, destination = values.get("f1", ""), values.get("f2", "")
        if not origin or not destination:
            return self._page(complaint="Please choose where you fly from and to.")
        day = f"{values.get('f4')}-{request.number('f3', 0):02}"
        page = Paged(self.schedule.matching(origin, destination, day), request.number("p", 1), 6)
        return self._page(page=page, query=urlencode({k: v for k, v in values.items() if k != "p"}))

    def _page(self, **values: object) -> Response:
        html = self.render("fjord.html", **values).encode("latin-1")
        return Response(html, headers={"Content-Type": "text/html; charset=iso-8859-1"})
