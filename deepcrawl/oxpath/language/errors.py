"""A fault in a wrapper, and showing where it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from deepcrawl.errors import InputError

_SHOWN = 60  # characters of a long line on each side of the caret


class WrapperError(InputError):
    def __init__(self, cause: str, at: int | None = None) -> None:
        super().__init__(cause)
        self.at = at  # the offset in the source; None once the text says where


@dataclass(frozen=True, slots=True)
class Source:
    text: str
    name: str = "the expression"

    def place(self, at: int) -> str:
        line, column = self.text.count("\n", 0, at) + 1, at - self.text.rfind("\n", 0, at)
        return f"line {line}, column {column}"

    @contextmanager
    def pointing(self) -> Iterator[None]:
        """Give the errors raised inside their line, column and caret."""
        try:
            yield
        except WrapperError as error:
            if error.at is None:
                raise
            where = f"{self.name}, {self.place(error.at)}"
            raise WrapperError(f"{where}: {error}\n{self._excerpt(error.at)}") from None

    def _excerpt(self, at: int) -> str:
        before = self.text[:at].rpartition("\n")[2][-_SHOWN:]
        after = self.text[at:].partition("\n")[0][:_SHOWN]
        line = "".join(c if c.isprintable() else " " for c in before + after)
        return f"  {line}\n  {' ' * len(before)}^"
