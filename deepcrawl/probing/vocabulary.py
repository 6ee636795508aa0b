"""The words of the records so far, grouped by how much words of their kind have been paying."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush
from itertools import islice

from deepcrawl.probing.operators import RESERVED
from deepcrawl.results.model import Row

_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]{3,}")
_MOST_WORDS = 300_000
_ROWS_TO_COVER = 3000
_MEMORY = 0.8  # the weight of a kind's past against its latest query

Kind = tuple[str, int]  # where a word was met, and the order of magnitude of its frequency


def words_in(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    pairs = [run[n : n + 2] for run in _UNSPACED.findall(text) for n in range(len(run) - 1)]
    return [word for word in words if not _UNSPACED.search(word)] + pairs


@dataclass
class _Shelf:
    words: dict[str, None] = field(default_factory=dict)
    rows: float = 0.0
    requests: float = 0.0
    hope: float = 1.0  # the rows credited to it before it has been tried

    @property
    def promise(self) -> float:
        return (self.rows + self.hope) / (self.requests + 0.5)


class Vocabulary:
    """The greedy choice of Ntoulas and others (2005): the term with the most new rows a request.

    They estimate a term's yield from its frequency in the sample. Here that frequency only puts
    the term on a shelf, whose yield is measured, since the sample is far from random.
    """

    def __init__(self, least: int, *, fragments: bool) -> None:
        self.least, self._fragments = least, fragments
        self.frequency: Counter[str] = Counter()
        self._kinds: dict[str, Kind] = {}
        self._shelves: dict[Kind, _Shelf] = {}
        self._used = set() if fragments else set(RESERVED)
        self._holders: dict[str, set[int]] = {}  # of each word, among the first rows
        self._rows = 0
        self._unsearched: set[str] = set()

    def offer(self, source: str, words: Iterable[str], hope: float) -> None:
        shelf = self._shelves.setdefault((source, 0), _Shelf(hope=hope))
        for word in words:
            if len(word) >= self.least and word not in self._kinds and word not in self._used:
                self._kinds[word] = (source, 0)
                shelf.words[word] = None

    def read(self, row: Row, columns: Sequence[str]) -> None:
        terms = {term: c for c in reversed(columns) for term in self._terms(row.get(c, ""))}
        self._rows += 1
        for term, column in terms.items():
            if self._rows <= _ROWS_TO_COVER and term.isalpha():
                self._holders.setdefault(term, set()).add(self._rows)
            if term not in self.frequency and len(self.frequency) >= _MOST_WORDS:
                continue
            self.frequency[term] += 1
            times = self.frequency[term]
            if term not in self._used and times & (times - 1) == 0:
                self._shelve(term, (f"{column}#" if term.isdigit() else column, times.bit_length()))

    def _terms(self, text: str) -> Iterator[str]:
        for word in words_in(text):
            if len(word) >= self.least:
                yield word
            for size in range(self.least, max(self.least, 3) + 1) if self._fragments else ():
                yield from (word[n : n + size] for n in range(len(word) - size + 1))

    def _shelve(self, term: str, kind: Kind) -> None:
        if term in self._kinds:
            del self._shelves[self._kinds[term]].words[term]
        self._kinds[term] = kind
        self._shelves.setdefault(kind, _Shelf(hope=kind[1] ** 2)).words[term] = None

    def take(self, most: Callable[[int], int]) -> tuple[Kind, list[str]] | None:
        """Unused words from the most promising shelves: as many as `most` allows at a magnitude."""
        stocked = [k for k, s in self._shelves.items() if s.words and k[0] not in self._unsearched]
        stocked.sort(key=lambda kind: -self._shelves[kind].promise)
        words: list[str] = []
        room = 1.0
        for kind in stocked:
            shelf, whole = self._shelves[kind], most(kind[1])
            taken = list(islice(shelf.words, int(room * whole + 0.01)))
            for word in taken:
                del shelf.words[word], self._kinds[word]
            words += taken
            room -= len(taken) / whole
        self._used.update(words)
        return (stocked[0], words) if words else None

    def cover(self, words: Iterable[str]) -> Iterator[str]:
        """The words in greedy order: each is in the most rows that hold none before it."""
        heap = [(-len(self._holders[word]), word) for word in words if word in self._holders]
        heapify(heap)
        covered: set[int] = set()
        while heap:
            word = heappop(heap)[1]
            gain = len(self._holders[word] - covered)
            if heap and gain < -heap[0][0]:
                heappush(heap, (-gain, word))
            elif gain:
                covered |= self._holders[word]
                yield word

    def forget(self, column: str) -> None:
        """Drops the words of a column that the box does not search."""
        self._unsearched.add(column)

    def paid(self, kind: Kind, rows: int, requests: int) -> None:
        shelf = self._shelves[kind]
        shelf.rows = shelf.rows * _MEMORY + rows
        shelf.requests += requests if not rows else requests - shelf.requests * (1 - _MEMORY)
