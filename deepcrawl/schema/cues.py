"""Which word lists a text draws on, found for all the lists of a file in one pass."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from deepcrawl.lexicon import UNSPACED_SCRIPT, fold, table

_LETTERS_OR_DIGITS = re.compile(r"\d+|[^\d ]+")
_LONGEST_PHRASE = 4

Cues = frozenset[str]


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    """Folded words, with digits set apart: 'minPrice2' is min, price, 2."""
    return tuple(_LETTERS_OR_DIGITS.findall(fold(text)))


class Vocabulary:
    """Named lists of phrases. A '*' ends a phrase or starts a single word, for any letters."""

    def __init__(self, lists: Mapping[str, Iterable[str]]) -> None:
        self._whole: dict[str, set[str]] = defaultdict(set)
        self._stems: dict[str, set[str]] = defaultdict(set)
        self._endings: dict[str, set[str]] = defaultdict(set)
        self._unspaced: list[tuple[str, str]] = []
        for name, phrases in lists.items():
            for phrase in phrases:
                key = " ".join(words(phrase))
                if UNSPACED_SCRIPT.search(key):
                    self._unspaced.append((key, name))
                elif phrase.endswith("*"):
                    self._stems[key].add(name)
                else:
                    (self._endings if phrase.startswith("*") else self._whole)[key].add(name)
        self._first_words = {key.split()[0] for key in (*self._whole, *self._stems) if " " in key}
        self.within = lru_cache(maxsize=8192)(self._within)
        self._lists_of = lru_cache(maxsize=16384)(self._look_up)

    def _within(self, text: str) -> Cues:
        """The lists that have a phrase somewhere in the text."""
        found: set[str] = set()
        parts = words(text)
        for start, word in enumerate(parts):
            found |= self._lists_of(word)
            if word in self._first_words:
                for end in range(start + 2, min(start + _LONGEST_PHRASE, len(parts)) + 1):
                    found |= self._lists_of(" ".join(parts[start:end]))
        if not text.isascii():
            joined = " ".join(parts)
            found.update(name for key, name in self._unspaced if key in joined)
        return frozenset(found)

    def equal(self, text: str) -> Cues:
        """The lists that have the whole text as a phrase."""
        parts = words(text)
        return self._lists_of(" ".join(parts)) if len(parts) <= _LONGEST_PHRASE else frozenset()

    def _look_up(self, phrase: str) -> Cues:
        found = set(self._whole.get(phrase, ()))
        last_word = phrase.rfind(" ") + 1
        for end in range(last_word + 1, min(len(phrase), last_word + 24) + 1):
            found.update(self._stems.get(phrase[:end], ()))
        if not last_word:
            for start in range(max(0, len(phrase) - 24), len(phrase)):
                found.update(self._endings.get(phrase[start:], ()))
        return frozenset(found)


@cache
def vocabulary(topic: str) -> Vocabulary:
    """The lists of the lexicon's file `topic`.toml."""
    return Vocabulary(table(topic))
