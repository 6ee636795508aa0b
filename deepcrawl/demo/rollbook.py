"""A register of licences that is searched by the start of a surname."""

from dataclasses import dataclass
from functools import cached_property
from random import Random

from deepcrawl.demo.sample import Paged, Sample
from deepcrawl.demo.server import Request, Response

CAP = 40
_STARTS = ("Ash", "Bar", "Bel", "Cor", "Dal", "Fen", "Gar", "Hal", "Kin", "Lang", "Mar", "Mel")
_MORE_STARTS = ("Mor", "Nor", "Pen", "Red", "San", "Sel", "Stan", "Thorn", "Wes", "Yar")
_ENDS = ("by", "den", "ford", "ley", "ton", "wick", "wood")
_AWKWARD = ("O'Dea", "O'Hare", "De Luca", "De Vries", "Sa-Nguan", "Ødegård", "Éluard")
_GIVEN = ("Ada", "Bram", "Chidi", "Dora", "Emil", "Farah", "Goran", "Hana", "Ivo", "June")


@dataclass(frozen=True, slots=True)
class Licence:
    number: str
    surname: str
    given_name: str
    trade: str


class Rollbook(Sample):
    name = "rollbook"
    domain = None
    shows = "a register searched by name prefix, with a cap that one surname alone passes"
    trades = ("Electrician", "Gas fitter", "Plumber", "Roofer", "Surveyor")

    @cached_property
    def licences(self) -> list[Licence]:
        chance = Random(self.name)
        usual = [start + end for start in _STARTS + _MORE_STARTS for end in _ENDS]
        surnames = [*chance.choices(usual, k=330), *_AWKWARD, *["Smith"] * 57]
        numbers = chance.sample(range(100_000, 999_999), len(surnames))
        return [
            Licence(f"L{number}", surname, chance.choice(_GIVEN), chance.choice(self.trades))
            for surname, number in sorted(zip(surnames, numbers, strict=True))
        ]

    def rows(self) -> list[set[str]]:
        return [{licence.number} for licence in self.licences]

    def page_home(self, request: Request) -> Response:
        return Response(self.render("rollbook.html", asked={}))

    def page_register(self, request: Request) -> Response:
        asked = request.values
        if not (start := asked.get("surname", "").strip().lower()):
            complaint = "Please enter a surname, or its first letters."
            return Response(self.render("rollbook.html", asked=asked, complaint=complaint))
        found = [
            licence
            for licence in self.licences
            if licence.surname.lower().startswith(start)
            and asked.get("trade", "") in ("", licence.trade)
        ]
        page = Paged(found[:CAP], request.number("page", 1), 20)
        return Response(self.render("rollbook.html", asked=asked, page=page, count=len(found)))
