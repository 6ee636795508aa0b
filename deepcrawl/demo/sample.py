"""What the sample sites have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any, ClassVar

from jinja2 import Environment, PackageLoader

from deepcrawl.demo.server import Request, Response


@cache
def _templates() -> Environment:
    return Environment(loader=PackageLoader("deepcrawl.demo"), autoescape=True)


@dataclass(frozen=True)
class Paged[T]:
    """One page of a list."""

    matches: Sequence[T]
    number: int
    size: int

    @property
    def rows(self) -> Sequence[T]:
        return self.matches[self.first - 1 : self.number * self.size]

    @property
    def first(self) -> int:
        return max(self.number - 1, 0) * self.size + 1

    @property
    def last_page(self) -> int:
        return max(-(-len(self.matches) // self.size), 1)


class Sample(ABC):
    """A site. A request for /NAME goes to its method `page_NAME`, and one for / to `page_home`."""

    name: ClassVar[str]
    domain: ClassVar[str | None]
    shows: ClassVar[str]  # what it is a sample of

    def __init__(self, today: date) -> None:
        self.today = today
        self.writes: list[str] = []  # the requests that would have changed something

    @abstractmethod
    def rows(self) -> list[set[str]]:
        """For each row that a visitor can reach, displayed cells that no other row has together."""

    def __call__(self, request: Request) -> Response:
        name = request.path.strip("/").partition("/")[0].partition(".")[0].replace("-", "_")
        page = getattr(self, f"page_{name or 'home'}", None)
        response: Response = page(request) if page else Response("<h1>Not found</h1>", 404)
        return response

    def render(self, template: str, **values: Any) -> str:
        return _templates().get_template(template).render(site=self, **values)

    def write(self, request: Request) -> Response:
        self.writes.append(f"{request.method} {request.target}")
        return Response("<h1>Thank you</h1>")
