"""A modern airline: a POST with a one-time token, and results that live in the session."""

from datetime import date
from functools import cached_property
from secrets import token_hex

from deepcrawl.demo.flights import Flight, Schedule
from deepcrawl.demo.sample import Paged, Sample
from deepcrawl.demo.server import Request, Response


class Zephyr(Sample):
    name = "zephyr"
    domain = "airline"
    shows = "a POST with a one-time token, and paging tied to the session's last search"

    def __init__(self, today: date) -> None:
        super().__init__(today)
        self._tokens: dict[str, str] = {}  # to their sessions
        self._searches: dict[str, list[Flight]] = {}

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule("ZP", ("JFK", "LAX", "ORD", "SEA"), self.today, most=12)

    def rows(self) -> list[set[str]]:
        return [{f.number, f"${f.cents / 100:,.2f}"} for f in self.schedule.flights]

    def page_home(self, request: Request, complaint: str = "") -> Response:
        session, token = request.cookie("visit") or token_hex(16), token_hex(16)
        self._tokens[token] = session
        html = self.render("zephyr.html", token=token, complaint=complaint)
        return Response(html, headers={"Set-Cookie": f"visit={session}; Path=/; HttpOnly"})

    def page_search(self, request: Request) -> Response:
        values, session = request.values, request.cookie("visit")
        if self._tokens.pop(values.get("csrf_token", ""), None) != session:
            return Response("<h1>Forbidden</h1><p>This page has expired.</p>", 403)
        asked = [values.get(name, "") for name in ("origin", "destination", "depart")]
        if not all(asked):
            return self.page_home(request, "Please enter your airports and your departure date.")
        if values.get("trip") == "return" and not values.get("return"):
            return self.page_home(request, "Please enter a return date.")
        self._searches[session] = self.schedule.matching(*asked)
        return Response.redirect("/flights")

    def page_flights(self, request: Request) -> Response:
        if (found := self._searches.get(request.cookie("visit"))) is None:
            return Response.redirect("/")
        page = Paged(found, request.number("page", 1), 5)
        return Response(self.render("zephyr.html", page=page))

    def page_flight(self, request: Request) -> Response:
        for flight in self.schedule.flights:
            if flight.number == request.values.get("number"):
                return Response(self.render("zephyr.html", flight=flight))
        return Response("<h1>Not found</h1>", 404)

    def page_select(self, request: Request) -> Response:
        return self.write(request)
