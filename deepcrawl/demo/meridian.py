"""An airline whose one search is surrounded by forms and links that must be left alone."""

from functools import cached_property

from deepcrawl.demo.flights import Schedule
from deepcrawl.demo.sample import Paged, Sample
from deepcrawl.demo.server import Request, Response


class Meridian(Sample):
    name = "meridian"
    domain = "airline"
    shows = "login, newsletter, contact and order forms around one search, and a pager of buttons"

    @cached_property
    def schedule(self) -> Schedule:
        return Schedule("MD", ("LHR", "AMS", "CDG", "FRA", "MAD"), self.today, most=8)

    def rows(self) -> list[set[str]]:
        return [{f.number, f.departs.date().isoformat()} for f in self.schedule.flights]

    def page_home(self, request: Request) -> Response:
        return Response(self.render("meridian.html", section="home"))

    def page_travel(self, request: Request) -> Response:
        return Response(self.render("meridian.html", section="travel"))

    def page_contact(self, request: Request) -> Response:
        return Response(self.render("meridian.html", section="contact"))

    def page_gifts(self, request: Request) -> Response:
        return Response(self.render("meridian.html", section="gifts"))

    def page_timetable(self, request: Request) -> Response:
        values, page = request.values, None
        if "from" in values:
            found = self.schedule.matching(
                values["from"], values.get("to", ""), values.get("on", "")
            )
            if values.get("direct"):
                found = [flight for flight in found if not flight.stops]
            page = Paged(found, request.number("page", 1), request.number("size", 10))
        return Response(self.render("meridian.html", section="timetable", page=page, asked=values))

    page_login = page_logout = page_newsletter = Sample.write
    page_message = page_order = page_book = page_vote = Sample.write
