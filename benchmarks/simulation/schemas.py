"""Seeded random databases."""

from random import Random

import numpy as np

from benchmarks.simulation.facets import NULL, Category, Dates, Facet, Flag, Ints, Numbers, Texts
from benchmarks.simulation.site import TODAY, Site

_ENDS = [(True, True)] * 4 + [(True, False), (False, True), (False, False)]
_PATTERNS = [
    ("%Y-%m-%d", "yyyy-mm-dd"),
    ("%d/%m/%Y", "dd/mm/yyyy"),
    ("%m/%d/%Y", ""),
    ("%d.%m.%Y", ""),
]
_STARTS = "s sm m ma b br c ch h w wh j k l le p r t d f g n v a e o z y q x i u".split()  # noqa: SIM905
_ODD_STARTS = ["O'", "D'", "De ", "van ", "Al-", "Ø", "É", "Mc"]


class Maker:
    """Makes columns of one length."""

    def __init__(self, size: int, seed: int) -> None:
        self.size, self.chance, self.numbers = size, Random(seed), np.random.default_rng(seed)

    def skewed(self, count: int, power: float = 1.0) -> Ints:
        weights = 1 / np.arange(1, count + 1) ** power
        return self.numbers.choice(count, self.size, p=weights / weights.sum())

    def with_nulls(self, values: Ints, share: float) -> Ints:
        return np.where(self.numbers.random(self.size) < share, NULL, values)

    def category(self, name: str, count: int, nulls: float = 0.0) -> Category:
        return Category(name, self.with_nulls(self.skewed(count, 0.7), nulls), count=count)

    def child(self, name: str, parent: Category, each: int) -> Category:
        values = parent.values + parent.count * self.skewed(each)
        values = np.where(parent.values == NULL, NULL, values)
        return Category(name, values, count=parent.count * each, parent=parent)

    def amounts(self, name: str, shape: str, nulls: float = 0.0) -> Numbers:
        draw = {
            "uniform": lambda: self.numbers.integers(0, 20 * self.size, self.size),
            "skewed": lambda: self.numbers.lognormal(9, 1, self.size) * max(self.size // 5000, 1),
            "cents": lambda: self.numbers.lognormal(7, 1, self.size) * max(self.size // 2000, 1),
            "ties": lambda: 1990 + self.skewed(25, 0.5),
            "clusters": lambda: (
                self.skewed(5) * 10**7 + self.numbers.integers(0, self.size, self.size)
            ),
        }
        values = self.with_nulls(draw[shape]().astype(np.int64), nulls)
        ends = self.chance.choice(_ENDS)
        return Numbers(name, values, inclusive=ends, scale=100 if shape == "cents" else 1)

    def dates(self, name: str, days: int, nulls: float = 0.0) -> Dates:
        values = self.with_nulls(
            TODAY.toordinal() - self.numbers.integers(0, days, self.size), nulls
        )
        pattern, hint = self.chance.choice(_PATTERNS)
        return Dates(name, values, inclusive=self.chance.choice(_ENDS), pattern=pattern, hint=hint)

    def word(self) -> str:
        pick = self.chance.choice
        start = _STARTS[int(len(_STARTS) * self.chance.random() ** 2)]
        return start + "".join(pick("aaeeiou") + pick("lnrstmdkg") for _ in range(pick((1, 2, 2))))

    def names(self, name: str, count: int, odd: float = 0.04) -> Texts:
        starts = (
            self.chance.choice(_ODD_STARTS) * (self.chance.random() < odd) for _ in range(count)
        )
        texts = list(dict.fromkeys(start + self.word().capitalize() for start in starts))
        return Texts(name, self.skewed(len(texts), 0.6), texts=texts)

    def titles(self, name: str, vocabulary: int, length: int) -> Texts:
        words = ["water", "history", "garden", *(self.word() for _ in range(vocabulary))]
        self.chance.shuffle(words)
        columns = [self.skewed(len(words)) for _ in range(length)]
        texts = [" ".join(words[n] for n in row) for row in zip(*columns, strict=True)]
        return Texts(name, np.arange(self.size), required=True, texts=texts, mode="words")


def random_site(seed: int) -> Site:
    """A small database with any mix of the difficulties that the planner has to meet."""
    chance = Random(seed)
    make = Maker(int(30 * 40 ** chance.random()), seed)

    def nulls() -> float:
        return chance.choice([0, 0, 0, 0.05, 0.2])

    facets: list[Facet] = []
    for name in chance.sample(["colour", "region", "grade"], chance.randint(1, 3)):
        demand = chance.choice(["", "", "", "", "preset", "required", "no blank"])
        category = make.category(
            name, chance.randint(2, 9), 0 if demand[:1] in ("r", "n") else nulls()
        )
        category.required, category.blank = demand == "required", demand != "no blank"
        category.preset = 0 if demand == "preset" else None
        facets.append(category)
        if chance.random() < 0.2:
            facets.append(make.child(f"sub{name}", category, chance.randint(2, 4)))
    if chance.random() < 0.7:
        shape = chance.choice(["uniform", "skewed", "cents", "ties", "clusters"])
        facets.append(make.amounts("price", shape, nulls()))
    if chance.random() < 0.4:
        facets.append(make.dates("filed", chance.choice([30, 400, 3000]), nulls()))
    if chance.random() < 0.3:
        flags = (make.numbers.random(make.size) < 0.3).astype(np.int64)
        facets.append(
            Flag("archive", flags, adds=chance.random() < 0.5, ticked=chance.random() < 0.5)
        )
    for facet in facets:
        facet.displayed = chance.random() < 0.85
    page_size = chance.choice([10, 20, 25, 50])
    keys = ["number", *(facet.name for facet in facets if isinstance(facet, Numbers))]
    return Site(
        make.size,
        facets,
        page_size,
        cap=chance.choice([None, None, page_size, 2 * page_size, 50, 100, 200]),
        cap_style=chance.choice(["stated", "stated", "silent", "silent", "refuses"]),
        totals=chance.choice(["exact", "exact", "exact", "none", "estimate", "capped"]),
        sorts=tuple(chance.sample(keys, chance.randint(0, len(keys)))),
        sorted_by=chance.choice(["", "", chance.choice(facets).name]),
        unstable=chance.random() < 0.15,
        pinned=chance.choice([0, 0, 0, 0, 1, 3]),
        pinned_on_every_page=chance.random() < 0.5,
        seed=seed,
    )


def capped_site(size: int, seed: int) -> Site:
    """A capped form with a range field and a few lists, over rows that all have a value."""
    chance, make = Random(seed), Maker(size, seed)
    if chance.random() < 0.3:
        ranged: Facet = make.dates("filed", max(size // 10, 400) if size <= 10**5 else 36500)
    else:
        ranged = make.amounts("price", chance.choice(["uniform", "skewed", "cents", "clusters"]))
    lists = [make.category(name, chance.randint(5, 30)) for name in ("colour", "region", "grade")]
    page_size = chance.choice([10, 20, 25, 50, 100])
    return Site(
        size,
        [ranged, *lists],
        page_size,
        cap=min(page_size * chance.choice([1, 2, 5, 10]), size // 4 // page_size * page_size),
        cap_style=chance.choice(["stated", "stated", "silent", "silent", "refuses"]),
        totals=chance.choice(["exact", "exact", "none", "estimate"]),
        sorted_by=chance.choice(["", "", ranged.name]),
        seed=seed,
    )
