"""A library catalogue with one search box, and no way to list it all."""

from dataclasses import dataclass
from functools import cached_property
from random import Random

from deepcrawl.demo.sample import Paged, Sample
from deepcrawl.demo.server import Request, Response

_KINDS = ("History", "Atlas", "Songs", "Letters", "Handbook", "Tales", "Sketches", "Annals")
_MOODS = ("Northern", "Silent", "Forgotten", "Coastal", "Winter", "Painted", "Distant", "Hidden")
_THINGS = ("Rivers", "Orchards", "Harbours", "Bridges", "Islands", "Gardens", "Railways", "Mills")
_AUTHORS = ("Adeyemi", "Brandt", "Castellanos", "Dunmore", "Eriksen", "Fujita", "Gallagher")


@dataclass(frozen=True, slots=True)
class Book:
    shelfmark: str
    title: str
    author: str
    year: int


class Larkfield(Sample):
    name = "larkfield"
    domain = "books"
    shows = "one keyword box that wants whole words of three letters or more"

    @cached_property
    def books(self) -> list[Book]:
        chance = Random(self.name)
        titles = [f"{k} of {m} {t}" for k in _KINDS for m in _MOODS for t in _THINGS]
        return [
            Book(f"LF-{number:04}", title, chance.choice(_AUTHORS), chance.randint(1890, 2020))
            for number, title in enumerate(chance.sample(titles, 283), 1)
        ]

    def rows(self) -> list[set[str]]:
        return [{book.shelfmark} for book in self.books]

    def page_home(self, request: Request) -> Response:
        return Response(self.render("larkfield.html", asked={}))

    def page_search(self, request: Request) -> Response:
        asked = request.values
        words = set(asked.get("q", "").lower().split())
        if len(asked.get("q", "").strip()) < 3:
            complaint = "Please enter at least 3 characters."
            return Response(self.render("larkfield.html", asked=asked, complaint=complaint))
        found = [b for b in self.books if words <= set(f"{b.title} {b.author}".lower().split())]
        page = Paged(found, request.number("page", 1), 15)
        return Response(self.render("larkfield.html", asked=asked, page=page))
