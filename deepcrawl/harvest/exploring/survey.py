"""What the walk of a site found, kept so that a later run need not walk or render it."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from pydantic import TypeAdapter

from deepcrawl.discovery.fingerprints import fingerprint
from deepcrawl.discovery.sightings import Sighting
from deepcrawl.errors import FetchError
from deepcrawl.navigation.visit import Visit
from deepcrawl.schema.model import Kind


@dataclass
class Survey:
    day: date = field(default_factory=date.today)
    sightings: dict[str, Sighting] = field(default_factory=dict)
    home_text: str = ""
    seed_is_search: bool = False

    @property
    def searches(self) -> list[Sighting]:
        return [s for s in self.sightings.values() if s.form.kind is Kind.SEARCH]

    def as_json(self) -> Any:
        sightings = {name: found.without_session() for name, found in self.sightings.items()}
        return TypeAdapter(Survey).dump_python(replace(self, sightings=sightings), mode="json")

    @classmethod
    def from_json(cls, data: Any) -> Survey:
        return TypeAdapter(cls).validate_python(data)

    async def still_holds(self, sightings: list[Sighting], visit: Visit) -> bool:
        """Whether these forms are as they were, as far as their plain HTML can prove it."""
        if not sightings or not all(found.fingerprint for found in sightings):
            return False
        for url in dict.fromkeys(found.url for found in sightings):
            try:
                document = (await visit.get(url, fresh=True)).document
            except FetchError:
                return False
            on_page = (found for found in sightings if found.url == url)
            if any(fingerprint(document, found.form) != found.fingerprint for found in on_page):
                return False
        return True
