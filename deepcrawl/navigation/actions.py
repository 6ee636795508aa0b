"""What can be done to a page, as plain data. A list of these restores a page."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Load:
    url: str


@dataclass(frozen=True, slots=True)
class Click:
    xpath: str
    url: str | None = None  # where it leads, if it is known to be a plain link


@dataclass(frozen=True, slots=True)
class Fill:
    xpath: str
    text: str
    pick: bool = False  # the box wants one of its suggestions, not free text
    day: str | None = None  # the text as an ISO date, for a box that only a calendar fills


@dataclass(frozen=True, slots=True)
class Choose:
    xpath: str
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Check:
    xpath: str
    on: bool = True


@dataclass(frozen=True, slots=True)
class Enter:
    xpath: str


@dataclass(frozen=True, slots=True)
class Scroll:
    """On through the page's list, to make it load or show further rows."""

    near: str  # a text in the list
    inner: bool = False  # only if the list has a scroller of its own


Action = Load | Click | Fill | Choose | Check | Enter | Scroll
