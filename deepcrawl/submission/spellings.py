"""The ways in which a page's script may write a field's value into a request."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time
from typing import Any

from deepcrawl.schema.model import DataType, Field
from deepcrawl.submission.filling import day_in

Value = tuple[str, ...]
_DATE_PATTERNS = (
    *("%Y-%m-%d", "%Y%m%d", "%y%m%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y"),
    *("%Y-%m-%dT00:00:00", "%Y-%m-%dT00:00:00Z", "%Y-%m-%dT00:00:00.000Z", "%Y", "%m", "%d"),
)
_SHAPES: tuple[Callable[[list[str]], Any], ...] = (
    tuple,  # a pair for each value
    lambda words: (",".join(words),),
    ",".join,
    list,
    lambda words: float(",".join(words)) if "." in words[0] else int(",".join(words)),
    lambda words: list(map(int, words)),
)


@dataclass(frozen=True, slots=True)
class Spelling:
    word: Callable[[str], str | None]
    shape: Callable[[list[str]], Any]

    def __call__(self, value: Value) -> Any:
        """None if the value cannot be written this way."""
        words = [word for text in value if (word := self.word(text))]
        try:
            return self.shape(words) if words and len(words) == len(value) else None
        except ValueError:
            return None


def spellings(field: Field, language: str) -> list[Spelling]:
    return [Spelling(word, shape) for word in _words(field, language) for shape in _SHAPES]


def _words(field: Field, language: str) -> Iterator[Callable[[str], str | None]]:
    yield from (str, str.lower, str.upper)
    if field.options:
        yield {option.value: option.text for option in field.options}.get
    if field.data_type is DataType.DATE:

        def dated(write: Callable[[datetime], str]) -> Callable[[str], str | None]:
            def word(text: str) -> str | None:
                day = day_in(field, text, language)
                return write(datetime.combine(day, time(), UTC)) if day else None

            return word

        for pattern in _DATE_PATTERNS:
            yield dated(lambda moment, pattern=pattern: moment.strftime(pattern))  # type: ignore[misc]
        yield dated(lambda moment: f"{moment.timestamp():.0f}")
        yield dated(lambda moment: f"{moment.timestamp():.0f}000")
