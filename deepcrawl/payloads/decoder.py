"""What every reader of a payload offers."""

import json
from dataclasses import dataclass
from typing import Any, Protocol

from deepcrawl.results.model import Listing


@dataclass(frozen=True, slots=True)
class Decoded:
    listing: Listing
    raw: list[Any] | None = None  # the JSON behind each row


class UnfamiliarError(Exception):
    """The browser has to display `payload` before the like of it can be read."""

    def __init__(self, payload: str) -> None:
        self.payload = payload


class Decoder(Protocol):
    proven: bool  # it has matched the browser on a payload that it was not learned from
    notes: list[str]

    def count(self, payload: str) -> int:
        """How many rows the payload holds."""

    def learn(self, payload: str, shown: Listing, *, excerpt: bool = False) -> Decoded | None:
        """Study a payload and what it made the page show; None if they do not belong together."""

    def decode(self, payload: str) -> Decoded: ...


def as_json(payload: str) -> Any:
    """None if it is not JSON. Some servers put a guard such as )]}' on a line before it."""
    try:
        return json.loads(payload.removeprefix(")]}',").removeprefix(")]}'").lstrip("\ufeff"))
    except ValueError, RecursionError:
        return None
