"""An airline that is a single-page application over a JSON API."""

import json
from functools import cached_property

from deepcrawl.demo.flights import Schedule
from deepcrawl.demo.sample import Sample
from deepcrawl.demo.server import Request, Response

_BATCH = 4


class Skylark(Sample):
    name = "skylark"
    domain = "airline"
    shows = "a single-page application with autocomplete boxes, a JSON API and a load-more button"

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule("SK", ("DEN", "JFK", "LAX"), self.today, most=15)

    def rows(self) -> list[set[str]]:
        return [{f.number, f"${f.cents / 100:,.2f}"} for f in self.schedule.flights]

    def page_home(self, request: Request) -> Response:
        return Response(self.render("skylark.html"))

    def page_places(self, request: Request) -> Response:
        typed = request.values.get("q", "").lower()
        places = [
            {"id": 700 + number, "label": f"{city} ({code})"}
            for number, (code, city) in enumerate(self.schedule.airports.items())
        ]
        return Response.json([place for place in places if typed in str(place["label"]).lower()])

    def page_offers(self, request: Request) -> Response:
        asked = json.loads(request.body)
        codes = dict(enumerate(self.schedule.airports, 700))
        origin, destination = (codes.get(asked["route"][end], "?") for end in ("from", "to"))
        found = self.schedule.matching(origin, destination, asked["day"])
        start = asked.get("offset", 0)
        offers = [
            {
                "code": flight.number,
                "departure": flight.departs.isoformat(),
                "minutes": flight.minutes,
                "stops": flight.stops,
                "fare": {"cents": flight.cents, "currency": "USD"},
            }
            for flight in found[start : start + _BATCH]
        ]
        return Response.json({"total": len(found), "offers": offers})
