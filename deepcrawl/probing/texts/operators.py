"""What a search box understands beyond a single word, and finding that out."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import product
from urllib.parse import quote_plus

from deepcrawl.probing.asking.pinned import MOST_PINNED

RESERVED = frozenset({"and", "or", "not", "near", "xor", "adj"})
_EITHER = (" ", " OR ", " | ")
_WITHOUT = (" -", " NOT ", " AND NOT ")
_LENGTHS = (1500, 480, 240, 96)  # of the text as an address spells it; some servers end at 2,048
_SAFE_LENGTH = 48


def length_of(text: str) -> int:
    return len(quote_plus(text))


@dataclass(frozen=True, slots=True)
class Operators:
    either: str = ""  # what joins words of which any may match
    without: str = ""  # what comes before a word that must not
    longest: int = _SAFE_LENGTH

    def phrase(self, wanted: Sequence[str], unwanted: Iterable[str] = ()) -> str:
        """As many of the unwanted words are written as there is room for."""
        text = self.either.join(wanted)
        if self.without and self.either != " " and len(wanted) > 1:
            text = f"({text})"
        room = self.longest - length_of(text)
        for word in unwanted if self.without else ():
            if (room := room - length_of(self.without + word)) < 0:
                break
            text += self.without + word
        return text

    def all_but(self, word: str) -> str:
        return f"{self.without.replace('AND', '')}{word}".strip()


@dataclass
class OperatorTrial:
    """Tries the usual spellings on two words whose rows are known, and have none in common."""

    known: dict[str, set[int]]
    rows_of: Callable[[str], Awaitable[set[int]]]
    room: int | None  # in the box

    async def run(self) -> Operators:
        (first, ones), (second, others) = self.known.items()
        found = Operators(longest=max(_LENGTHS))
        for either in _EITHER:
            if await self._gives(f"{first}{either}{second}", ones | others):
                found = replace(found, either=either)
                break
        wanted = [first, second] if found.either else [second]
        for without in _WITHOUT:
            trial = replace(found, without=without)
            if await self._gives(trial.phrase(wanted, [first]), others, ones):
                found = trial
                break
        return replace(found, longest=await self._longest(found, second))

    async def _gives(self, text: str, due: Set[int], barred: Set[int] = frozenset()) -> bool:
        """A few other rows may come along, such as advertisements."""
        rows = await self.rows_of(text)
        return due <= rows and not rows & barred and len(rows - due) <= MOST_PINNED

    async def _longest(self, operators: Operators, word: str) -> int:
        """A site that cuts a long text short, or refuses it, will not heed its last word."""
        if not (operators.either or operators.without):
            return _SAFE_LENGTH
        for length in dict.fromkeys(min(n, self.room or n) for n in _LENGTHS):
            step = length_of(f"{operators.either or operators.without}zqxaa")
            padding = list(_nonsense())[: (length - length_of(word)) // step]
            if operators.either:
                text = operators.either.join([*padding, word])
            else:
                text = operators.without.join([word, *padding])
            if await self._gives(text, self.known[word]):
                return length
        return min(_SAFE_LENGTH, self.room or _SAFE_LENGTH)


def _nonsense() -> Iterator[str]:
    return ("zqx" + "".join(end) for end in product("bcdfghjklmnpqrtvw", repeat=2))
