"""The characters that a register's names are made of, and how likely each is to follow another."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, product
from string import ascii_lowercase, digits

from deepcrawl.lexicon import fold

LONGEST_PREFIX = 24
_RARE_LETTERS = "éöøåäüáóçšžłæíúčñđþ"
_MARKS = "'- .,&’"
_WILDCARDS = "*%_?"
_VOWELS = "aeiou"


class Alphabet:
    def __init__(self, examples: Iterable[str]) -> None:
        self._letters: Counter[str] = Counter()
        self._pairs = Counter(a + b for name in examples for a, b in pairwise(f"^{name}"))
        self._names: set[str] = set()
        self.first_words: set[str] = set()  # of names that have more
        self.folds_accents = False  # the site takes 'e' for 'é'

    def read(self, names: Iterable[str], prefix: str) -> None:
        for name in {name.lower()[:LONGEST_PREFIX] for name in names} - self._names:
            if len(self._names) < 10_000:
                self._names.add(name)
            self._letters.update(c for c in name if c not in _WILDCARDS)
            self._pairs.update(a + b for a, b in pairwise(f"^{name}"))
            if " " in name and len(self.first_words) < 10_000:
                self.first_words.add(name.split(" ")[0])
            if prefix.isascii() and prefix.isalpha() and name[: len(prefix)].isalpha():
                self.folds_accents |= fold(name).startswith(prefix) and not name.startswith(prefix)

    @property
    def accented(self) -> bool:
        """Whether names have letters that the site keeps apart from a to z."""
        return any(c.isalpha() and not c.isascii() and self._distinct(c) for c in self._letters)

    def usual(self, prefix: str, more: int) -> list[str]:
        """The prefix with `more` characters from a to z, or of those that names have shown."""
        letters = dict.fromkeys([*ascii_lowercase, *sorted(self._letters), *"'-" * bool(prefix)])
        return self._ranked(prefix, product(filter(self._distinct, letters), repeat=min(more, 3)))

    def rare(self, prefix: str, more: int) -> list[str]:
        """The prefix with a character that no name has shown yet."""
        odd = [
            c for c in _RARE_LETTERS + digits + _MARKS[: 7 if prefix else 1] if self._distinct(c)
        ]
        if more == 1:
            return [prefix + c for c in odd]
        likeliest = sorted(ascii_lowercase, key=lambda c: -self._letters[c])
        followers = [c for c in likeliest if c not in _VOWELS][:4]
        starts = [c + after for c in odd if c.isalpha() for after in followers]
        starts += [f"{c}'" for c in "odl"] + [f"{n}{m}" for n in "123" for m in "012"]
        return [prefix + start for start in starts] if more == 2 else []

    def _distinct(self, character: str) -> bool:
        return not (self.folds_accents and fold(character) not in (character, ""))

    def _ranked(self, prefix: str, tails: Iterable[tuple[str, ...]]) -> list[str]:
        longer = (prefix + "".join(tail) for tail in tails)
        plausible = [text for text in longer if text[0] != " " and "  " not in text]
        return sorted(plausible, key=lambda text: -self._likelihood(f"^{text}"[len(prefix) :]))

    def _likelihood(self, text: str) -> float:
        count = self._letters.total() + 1
        return sum(
            math.log(
                self._pairs[a + b]
                + self._letters[b] / count
                + (0.3 if (a in _VOWELS) != (b in _VOWELS) and b.isalpha() else 0.01)
            )
            for a, b in pairwise(text)
        )
