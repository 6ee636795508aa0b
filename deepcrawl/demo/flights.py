"""Made-up flights. An airline's seed fixes its routes and times."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import count, permutations
from random import Random

AIRPORTS = {
    "AMS": "Amsterdam",
    "BGO": "Bergen",
    "CDG": "Paris",
    "CPH": "Copenhagen",
    "DEN": "Denver",
    "FRA": "Frankfurt",
    "JFK": "New York",
    "LAX": "Los Angeles",
    "LHR": "London",
    "MAD": "Madrid",
    "ORD": "Chicago",
    "OSL": "Oslo",
    "SEA": "Seattle",
    "TOS": "Tromsø",
}
DAYS_ON_SALE = 4


@dataclass(frozen=True, slots=True)
class Flight:
    number: str
    origin: str
    destination: str
    departs: datetime
    minutes: int
    cents: int
    stops: int

    @property
    def arrives(self) -> datetime:
        return self.departs + timedelta(minutes=self.minutes)

    @property
    def aircraft(self) -> str:
        return ("Airbus A220", "Airbus A321", "Boeing 737")[int(self.number[-3:]) % 3]


class Schedule:
    def __init__(self, code: str, airports: Sequence[str], today: date, most: int) -> None:
        """`most` is the largest number of flights on one route in a day."""
        random, numbers = Random(code), count(100)
        self.airports = {airport: AIRPORTS[airport] for airport in airports}
        self.days = [today + timedelta(days=ahead) for ahead in range(1, DAYS_ON_SALE + 1)]
        hub = airports[0]
        self.routes = [r for r in permutations(airports, 2) if hub in r or random.random() < 0.3]
        self.flights: list[Flight] = []
        for origin, destination in self.routes:
            minutes = random.randrange(50, 400, 5)
            for start in sorted(random.sample(range(300, 1380, 5), random.randint(1, most))):
                number, stops = f"{code} {next(numbers)}", random.choice((0, 0, 0, 1, 2))
                fares = random.sample(range(4900, 149900, 100), len(self.days))  # none twice
                for day, cents in zip(self.days, fares, strict=True):
                    departs = datetime.combine(day, time(*divmod(start, 60)))
                    self.flights.append(
                        Flight(
                            number, origin, destination, departs, minutes + 70 * stops, cents, stops
                        )
                    )

    def matching(self, origin: str, destination: str, day: str) -> list[Flight]:
        """An empty value matches anything. `day` is an ISO date."""
        return [
            flight
            for flight in self.flights
            if origin in ("", flight.origin)
            and destination in ("", flight.destination)
            and day in ("", flight.departs.date().isoformat())
        ]
