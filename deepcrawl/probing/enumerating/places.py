"""Finds the airports and cities that a site's own pages name."""

import re
from collections.abc import Sequence

from babel.core import get_global

from deepcrawl.lexicon import fold
from deepcrawl.probing.fields.dates import locale_of
from deepcrawl.probing.fields.words import starters

_CODE = re.compile("[A-Z]{3}")
_ROUTE = re.compile(r"\b([A-Z]{3})(?: ?[-–—→⇄↔>] ?| [a-z]{1,4} )([A-Z]{3})\b")
_MOST = 80


def places_named(page_text: str, examples: Sequence[str], language: str) -> list[str]:
    """Codes, if the examples are codes and the pages have some; else the names of cities."""
    if examples and all(_CODE.fullmatch(example) for example in examples):
        used = get_global("territory_currencies").values()
        currencies = {code for history in used for code, _, ended, _ in history if not ended}
        # Other capitals are likelier to be an acronym than an airport.
        codes = re.findall(r"\(([A-Z]{3})\)", page_text)
        codes += [code for route in _ROUTE.findall(page_text) for code in route]
        codes += [code for code in re.findall(r"\b[A-Z]{3}\b", page_text) if code in examples]
        codes = [
            code for code in dict.fromkeys(codes) if code in examples or code not in currencies
        ]
        if len(codes) > 1:
            return codes[:_MOST]
    # Time zones are named after large cities.
    cities = [zone["city"] for zone in locale_of(language).time_zones.values() if "city" in zone]
    cities += [name.split("/")[-1].replace("_", " ") for name in get_global("zone_territories")]
    on_page = f" {fold(page_text)} "
    named = (
        city for city in [*starters("cities", language), *cities] if f" {fold(city)} " in on_page
    )
    return [city for city in dict.fromkeys(named) if city in page_text][:_MOST]
