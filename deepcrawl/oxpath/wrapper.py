"""A wrapper, for Python programs and for our own commands."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from deepcrawl.oxpath.files import read_text
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.binding import Value, bind, variables
from deepcrawl.oxpath.language.errors import Source
from deepcrawl.oxpath.language.parser import MOST_CHARACTERS, parse
from deepcrawl.oxpath.language.printer import laid_out

_MOST_BYTES = 4 * MOST_CHARACTERS + 4


class Wrapper:
    def __init__(self, text: str, name: str = "the expression") -> None:
        """Parse it, or raise WrapperError."""
        self.source = Source(text, name)
        with self.source.pointing():
            self.tree = parse(text)
        self.variables = variables(self.tree)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        return cls(read_text(path, "wrapper", _MOST_BYTES), str(path))

    def __str__(self) -> str:
        return laid_out(self.tree)

    def bound(self, values: Mapping[str, Value]) -> tree.Expression:
        with self.source.pointing():
            return bind(self.tree, values)

    def extract(self, html: str, url: str = "", /, **values: Value) -> list[dict[str, Any]]:
        """The records of a page that is at hand. Nothing is fetched, so it takes no action."""
        from deepcrawl.oxpath.evaluation.offline import extracted

        with self.source.pointing():
            return [record.cells() for record in extracted(self.bound(values), html, url)]

    def run(
        self,
        rows: Iterable[Mapping[str, Value]] = ({},),
        /,
        *,
        settings: Mapping[str, Any] | None = None,
        **arguments: Value,
    ) -> Iterator[dict[str, Any]]:
        """Crawl, once for each row of values, and give each record as it comes.

        `arguments` are those of `-a`, and `settings` those of `-s`. If pages were lost, the
        records that were got are followed by a DeepcrawlError.
        """
        from deepcrawl.oxpath.process import crawled

        return crawled(self.source.text, rows, arguments, settings or {})
