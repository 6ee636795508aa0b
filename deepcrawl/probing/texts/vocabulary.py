"""The words of the records so far, grouped by how much words of their kind have been paying."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush

from deepcrawl.probing.texts.operators import RESERVED
from deepcrawl.results.model import Row

_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u9fff]{3,}")
_MOST_WORDS = 300_000
_ROWS_TO_COVER = 3000
_COVERS = 8
_MEMORY = 0.8  # the weight of a kind's past against its latest query

Kind = tuple[str, str, int]  # where a word was met, its shape, and its order of magnitude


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

    They estimate a term's yield from its frequency in the sample, which is far from random: a
    word that only ever came with one query is likely to have no other rows. So a term is counted
    once a query, and that count only puts it on a shelf, whose yield is measured.
    """

    def __init__(self, least: int, *, fragments: bool) -> None:
        self.least, self._fragments = least, fragments
        self.frequency: Counter[str] = Counter()
        self._kinds: dict[str, Kind] = {}
        self._shelves: dict[Kind, _Shelf] = {}
        self._used = set() if fragments else set(RESERVED)
        self._holders: dict[str, set[int]] = {}  # of each word, among the first rows
        self._rows = 0
        self._emptied: dict[str, None] = {}
        self._unsearched: set[str] = set()
        self._start: tuple[int, str] | None = None  # the length and wildcard of a word's start
        self._spread: Counter[str] = Counter()  # how many queries brought new rows with a word
        self._last_query: dict[str, object] = {}
        self._tried: Counter[str] = Counter()  # rare words, by column

    def offer(self, source: str, words: Iterable[str], hope: float, *, again: bool = False) -> None:
        """With `again`, also words that are short, or were taken before."""
        kind = (source, "", 0)
        self._shelves.setdefault(kind, _Shelf()).hope = hope
        for word in words:
            unknown = word not in self._kinds and word not in self._used
            if again or (unknown and len(word) >= self.least):
                self._shelve(word, kind)

    def take_starts(self, length: int, wildcard: str) -> None:
        """From now on the start of each word is a term too."""
        self._start = length, wildcard
        for word, holders in list(self._holders.items()):
            self._holders.setdefault(word[:length] + wildcard, set()).update(holders)

    def read(self, row: Row, columns: Sequence[str], query: object = None) -> None:
        terms = {term: c for c in reversed(columns) for term in self._terms(row.get(c, ""))}
        self._rows += 1
        for (term, shape), column in terms.items():
            # A new row with an emptied word shows it in a place that the box does not search.
            self._emptied.pop(term, None)
            if self._rows <= _ROWS_TO_COVER:
                self._holders.setdefault(term, set()).add(self._rows)
            if term not in self.frequency and len(self.frequency) >= _MOST_WORDS:
                continue
            self.frequency[term] += 1
            if term not in self._used and self._last_query.get(term, self) != query:
                self._last_query[term] = query
                self._spread[term] += 1
                self._shelve(term, (column, shape, self._spread[term].bit_length()))

    def _terms(self, text: str) -> Iterator[tuple[str, str]]:
        """Each term of a text, with its shape."""
        capitals = {word.lower() for word in _WORD.findall(text) if word.isupper()}
        for word in words_in(text):
            if len(word) >= self.least:
                yield word, "number" if word.isdigit() else "code" if word in capitals else "word"
            if self._start and len(word) >= self._start[0]:
                yield word[: self._start[0]] + self._start[1], "start"
            for size in range(self.least, max(self.least, 3) + 1) if self._fragments else ():
                yield from ((word[n : n + size], "part") for n in range(len(word) - size + 1))

    def emptied(self, terms: Iterable[str]) -> None:
        """Notes that all their rows were seen, and so those of any word that starts with one."""
        self._emptied |= dict.fromkeys(terms)
        for word in [word for word in self._kinds if self._moot(word)] if self._start else ():
            self._use(word)

    def has_emptied_starts(self, starts: Iterable[str]) -> bool:
        return all(map(self._moot, starts))

    def _moot(self, word: str) -> bool:
        return self._start is not None and word[: self._start[0]] + self._start[1] in self._emptied

    def known_rows(self, words: Sequence[str]) -> int:
        """At least this many of the rows seen have one of the words."""
        return max(len(self._holding(words)), *(self.frequency[word] for word in words))

    def _holding(self, words: Iterable[str]) -> set[int]:
        return {row for word in words for row in self._holders.get(word, ())}

    def _shelve(self, term: str, kind: Kind) -> None:
        if self._moot(term):
            return
        if term in self._kinds:
            del self._shelves[self._kinds[term]].words[term]
        self._kinds[term] = kind
        self._shelves.setdefault(kind, _Shelf(hope=kind[2] ** 2)).words[term] = None

    def take(self, fits: Callable[[str], bool]) -> tuple[Kind, list[str]] | None:
        """Unused words from the most promising shelves: one, and more for as long as they fit."""
        stocked = [k for k, s in self._shelves.items() if s.words and k[0] not in self._unsearched]
        stocked.sort(key=lambda kind: -self._shelves[kind].promise)
        words: list[str] = []
        for word in (word for kind in stocked for word in self._shelves[kind].words):
            if not fits(word) and words:
                break
            words.append(word)
        for word in words:
            self._use(word)
        return (stocked[0], words) if words else None

    def take_rare(self, unlike: Iterable[str]) -> str | None:
        """A plain word of one row, and of none that has one of the others."""
        taken = self._holding(unlike)
        plain = (w for w in self._holders if w in self._kinds and w.isascii() and w.isalpha())
        word = min(
            (word for word in plain if not self._holders[word] & taken),
            key=lambda w: (len(w) < 4, len(self._holders[w]), self._tried[self._kinds[w][0]]),
            default=None,
        )
        if word:
            self._tried[self._kinds[word][0]] += 1
            self._use(word)
        return word

    def _use(self, word: str) -> None:
        del self._shelves[self._kinds.pop(word)].words[word]
        self._used.add(word)

    def cover(self, wanted: Sequence[str]) -> Iterator[str]:
        """The emptied words that shut out the most known rows, first of those with `wanted`."""
        unused = {word: self._holders[word] for word in self._emptied if word in self._holders}
        every = set(range(1, min(self._rows, _ROWS_TO_COVER) + 1))
        # A word may stand where the box does not search, so rows are covered again and again.
        for _ in range(_COVERS):
            matched = self._holding(wanted)
            rest = every - matched
            for rows in (matched, rest):
                for word in _greedy_cover(unused, rows):
                    matched -= unused[word]
                    rest -= unused.pop(word)
                    yield word

    def forget(self, column: str) -> None:
        """Drops the words of a column that the box does not search."""
        self._unsearched.add(column)

    def paid(self, kind: Kind, rows: int, requests: int) -> None:
        shelf = self._shelves[kind]
        shelf.rows = shelf.rows * _MEMORY + rows
        shelf.requests += requests if not rows else requests - shelf.requests * (1 - _MEMORY)


def _greedy_cover(holders: dict[str, set[int]], rows: set[int]) -> Iterator[str]:
    """The word with the most of the rows, each time. The caller takes its rows away."""
    heap = [(-len(held & rows), word) for word, held in holders.items()]
    heapify(heap)
    while heap and rows:
        word = heappop(heap)[1]
        gain = len(holders[word] & rows)
        if heap and gain < -heap[0][0]:
            heappush(heap, (-gain, word))
        elif gain:
            yield word
