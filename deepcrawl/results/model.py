"""What a result page says, as plain data."""

from collections.abc import Container
from dataclasses import dataclass, field
from enum import StrEnum

Row = dict[str, str]


class Answer(StrEnum):
    ROWS = "rows"
    NONE = "none"  # the site says that nothing matches, or its list is empty
    REJECTED = "rejected"  # it asks for other or more input
    TOO_MANY = "too_many"  # it shows no row until the search is narrowed
    ERROR = "error"
    LOGIN = "login"
    BLOCKED = "blocked"  # a CAPTCHA or a refusal to serve robots
    UNREADABLE = "unreadable"  # no records were found, and nothing says why


@dataclass(frozen=True, slots=True)
class Column:
    name: str  # snake_case, never starting with an underscore
    link: bool = False  # holds the absolute URL of a link
    image: bool = False  # holds the absolute URL of an image
    volatile: bool = False  # varies with the query or the clock: rank, score, snippet, "2 days ago"


@dataclass(frozen=True, slots=True)
class Total:
    count: int
    exact: bool = True


@dataclass(frozen=True, slots=True)
class Listing:
    """One result page, read."""

    answer: Answer
    rows: list[Row] = field(default_factory=list)  # each has every column; "" for an empty cell
    columns: tuple[Column, ...] = ()
    total: Total | None = None  # of the whole query, as the page states it
    capped: bool = False  # the page says that only some of the matches can be seen
    message: str = ""  # the site's words behind an answer other than ROWS
    own_page: bool = False  # the site showed the only match's own page, in place of a list


@dataclass(frozen=True, slots=True)
class Step:
    """Something to click on a result page."""

    xpath: str  # finds the element in the parsed page and in a browser that shows the same page
    text: str
    href: str | None = None  # the attribute as written
    url: str | None = None  # absolute, when following it is all that a click does


def unused(name: str, taken: Container[str]) -> str:
    """A column's name, with a number from 2 on if it is taken."""
    number, free = 1, name
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    return free
