"""The paper's demonstration."""

import subprocess
import sys
from datetime import date

from deepcrawl.demo.skylark import Skylark
from deepcrawl.demo.zephyr import Zephyr
from tests.crawling import ROOT


def test_the_cheapest_place_to_meet(tmp_path):
    words = [sys.executable, ROOT / "examples/meeting/meet.py", "DEN", "ORD"]
    said = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    schedules = {"DEN": Skylark(date.today()).schedule, "ORD": Zephyr(date.today()).schedule}
    trips = {}
    for place in ("JFK", "LAX"):
        offers = [s.matching(home, place, str(s.days[0])) for home, s in schedules.items()]
        trips[place] = [min(flights, key=lambda f: f.cents) for flights in offers]
    cents, place = min((sum(f.cents for f in trip), place) for place, trip in trips.items())
    assert said.startswith(f"{place}: ${cents / 100:,.2f}\n")
    assert all(flight.number in said for flight in trips[place])
    assert trips[place][1].aircraft in said.splitlines()[2]
    assert f"Meet at {place}" in said
