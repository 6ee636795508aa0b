"""The ways in which a search box may take 'or' and 'not', and finding out which it does."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

RESERVED = frozenset({"and", "or", "not", "near", "xor", "adj"})


@dataclass(frozen=True, slots=True)
class Operators:
    either: str  # what joins words of which any may match
    without: str = ""  # what comes before a word that must not

    def phrase(self, wanted: Sequence[str], unwanted: Iterable[str], longest: int) -> str:
        """As many of the unwanted words are written as there is room for."""
        text = self.either.join(wanted)
        if self.without and self.either != " " and len(wanted) > 1:
            text = f"({text})"
        for word in unwanted if self.without else ():
            if len(longer := f"{text}{self.without}{word}") > longest:
                break
            text = longer
        return text


async def learn_operators(
    known: dict[str, set[int]], rows_of: Callable[[str], Awaitable[set[int]]]
) -> Operators | None:
    """Tries the usual spellings on two words whose rows are known, and have none in common."""
    (first, ones), (second, others) = known.items()
    for either in (" ", " OR "):
        if await rows_of(f"{first}{either}{second}") == ones | others:
            for without in (" -", " NOT "):
                operators = Operators(either, without)
                if await rows_of(operators.phrase([first, second], [first], 200)) == others:
                    return operators
            return Operators(either)
    return None
