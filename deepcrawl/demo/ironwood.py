"""A car dealer that shows only the first hundred matches."""

from dataclasses import dataclass
from functools import cached_property
from random import Random

from deepcrawl.demo.sample import Paged, Sample
from deepcrawl.demo.server import Request, Response

CAP = 100
MODELS = {
    "Fiat": ("Panda", "Tipo"),
    "Ford": ("Fiesta", "Focus", "Kuga"),
    "Honda": ("Civic", "Jazz"),
    "Toyota": ("Corolla", "Prius", "Yaris"),
    "Volvo": ("V60", "XC40"),
}


@dataclass(frozen=True, slots=True)
class Car:
    stock: str
    make: str
    model: str
    year: int
    price: int | None  # a few are priced on request, and no price range finds them
    sold: bool


class Ironwood(Sample):
    name = "ironwood"
    domain = "auto"
    shows = "a cap of 100 rows a query, cars with no price, and a ticked box that hides rows"
    models = MODELS

    @cached_property
    def cars(self) -> list[Car]:
        chance = Random(self.name)
        cars = []
        for number in chance.sample(range(10_000, 99_999), 617):
            make = chance.choice(list(MODELS))
            price = int(chance.lognormvariate(9.3, 0.5)) // 10 * 10
            cars.append(
                Car(
                    f"IW{number}",
                    make,
                    chance.choice(MODELS[make]),
                    chance.randint(2008, 2024),
                    price if chance.random() > 0.02 else None,
                    sold=chance.random() < 0.2,
                )
            )
        return cars

    def rows(self) -> list[set[str]]:
        return [{car.stock} for car in self.cars]

    def page_home(self, request: Request) -> Response:
        return Response(self.render("ironwood.html", asked={"available": "on"}))

    def page_cars(self, request: Request) -> Response:
        asked = request.values
        low, high = request.number("min_price", 0), request.number("max_price", 10**9)
        priced = asked.get("min_price") or asked.get("max_price")
        found = [
            car
            for car in self.cars
            if asked.get("make", "") in ("", car.make)
            and asked.get("model", "") in ("", car.model)
            and not (asked.get("available") and car.sold)
            and (not priced or (car.price is not None and low <= car.price <= high))
        ]
        page = Paged(found[:CAP], request.number("page", 1), 20)
        return Response(self.render("ironwood.html", asked=asked, page=page, count=len(found)))
