"""The demonstration of the OXPath paper: where is it cheapest for several people to meet?

    python examples/meeting/meet.py [HOME AIRPORT ...]

It serves two of the bundled airlines on loopback. Their flights are made up.
"""

import sys
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from deepcrawl.demo.server import serving
from deepcrawl.demo.skylark import Skylark
from deepcrawl.demo.zephyr import Zephyr
from deepcrawl.oxpath import Wrapper

Flight = dict[str, Any]

AIRLINES = {Zephyr: ("JFK", "LAX", "ORD", "SEA"), Skylark: ("DEN", "JFK", "LAX")}
AIRPORTS = sorted({airport for airports in AIRLINES.values() for airport in airports})


def flights_from(homes: list[str], day: date) -> Iterator[Flight]:
    for airline, airports in AIRLINES.items():
        wrapper = Wrapper.read(Path(__file__).with_name(f"{airline.name}.oxp"))
        routes = [
            {"origin": home, "destination": place}
            for home in dict.fromkeys(homes)
            for place in airports
            if home in airports and place != home
        ]
        with serving(airline(date.today())) as site, TemporaryDirectory() as store:
            yield from wrapper.run(
                routes, site=site, day=str(day), settings={"DEEPCRAWL_DIR": store}
            )


def price(flight: Flight) -> Decimal:
    return Decimal(flight["_typed"]["price"]["amount"])


def main(homes: list[str]) -> None:
    if unknown := set(homes) - set(AIRPORTS):
        sys.exit(
            f"No flight leaves {', '.join(sorted(unknown))}. Choose from {', '.join(AIRPORTS)}."
        )
    day = date.today() + timedelta(days=1)
    cheapest: dict[tuple[str, str], Flight] = {}
    for flight in sorted(flights_from(homes, day), key=price):
        query = flight["_source"]["query"]
        cheapest.setdefault((query["origin"], query["destination"]), flight)
    trips = {
        place: [cheapest[home, place] for home in homes if home != place]
        for place in AIRPORTS
        if all(home == place or (home, place) in cheapest for home in homes)
    }
    totals = sorted((sum(map(price, flights)), place) for place, flights in trips.items())
    for total, place in totals:
        print(f"{place}: ${total:,.2f}")
        for flight in trips[place]:
            details = (flight.get(name, "") for name in ("number", "departs", "price", "aircraft"))
            print(f"  from {flight['_source']['query']['origin']}", *details, sep="  ")
    print(f"Meet at {totals[0][1]} on {day}." if totals else "No place can be reached by all.")


if __name__ == "__main__":
    main([home.upper() for home in sys.argv[1:]] or ["DEN", "ORD", "SEA"])
