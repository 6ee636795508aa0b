"""The columns of a simulated database, each with the form fields that filter it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from deepcrawl.lexicon import fold
from deepcrawl.schema.model import Control, DataType, Field, Option

Ints = NDArray[np.int64]
Given = Mapping[str, tuple[str, ...]]
NULL = -(2**40)


class RefusalError(Exception):
    """The site's validation message."""


def box(key: str, label: str, **more: object) -> Field:
    return Field(key, key, Control.TEXT, f"//*[@name='{key}']", label, **more)  # type: ignore[arg-type]


def select(key: str, label: str, options: Mapping[str, str], **more: object) -> Field:
    listed = tuple(Option(value, text) for value, text in options.items())
    more = {"default": (listed[0].value,) if listed else ()} | more
    return Field(key, key, Control.SELECT, f"//*[@name='{key}']", label, options=listed, **more)  # type: ignore[arg-type]


def one(given: Given, key: str) -> str:
    return "".join(given.get(key, ())[:1])


@dataclass
class Facet(ABC):
    name: str
    values: Ints
    displayed: bool = True
    required: bool = False

    @property
    def label(self) -> str:
        return self.name.capitalize()

    @abstractmethod
    def fields(self) -> list[Field]: ...

    @abstractmethod
    def keep(self, rows: Ints | None, given: Given) -> Ints | None:
        """Those of the rows that match. None stands for all of them."""

    def cell(self, row: int) -> str:
        return "" if self.values[row] == NULL else self.text(int(self.values[row]))

    def text(self, value: int) -> str:
        return str(value)

    def alike(self, row: int) -> NDArray[np.bool_]:
        """The rows that no value of this facet's fields can part from this one."""
        return (self.values == self.values[row]) | (self.values[row] == NULL)  # type: ignore[no-any-return]

    def between(self, rows: Ints | None, low: float, high: float) -> Ints:
        if rows is not None:
            return rows[(self.values[rows] >= low) & (self.values[rows] <= high)]
        order, ranked = self._index
        return order[
            np.searchsorted(ranked, int(low)) : np.searchsorted(ranked, int(high), "right")
        ]

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.values, kind="stable")
        return order, self.values[order]


@dataclass
class Category(Facet):
    count: int = 2
    blank: bool = True
    preset: int | None = None
    parent: Category | None = None  # option n belongs to the parent's option n % its count
    names: tuple[str, ...] = ()

    def text(self, value: int) -> str:
        return self.names[value] if self.names else f"{self.label} {chr(65 + value % 26)}{value}"

    def options(self, given: Given) -> dict[str, str]:
        codes: range | list[int] = range(self.count)
        if self.parent:
            chosen = one(given, self.parent.name)
            codes = [code for code in codes if str(code % self.parent.count) == chosen]
        return ({"": "Any"} if self.blank else {}) | {str(code): self.text(code) for code in codes}

    def fields(self) -> list[Field]:
        start = {self.parent.name: self.parent.fields()[0].default} if self.parent else {}
        preset = {} if self.preset is None else {"default": (str(self.preset),)}
        return [select(self.name, self.label, self.options(start), **preset)]

    def keep(self, rows: Ints | None, given: Given) -> Ints | None:
        if chosen := one(given, self.name):
            return self.between(rows, int(chosen), int(chosen))
        if self.required:
            raise RefusalError(f"Please choose a {self.name}.")
        return rows


@dataclass
class Flag(Facet):
    """A checkbox that shows only the flagged rows, or that adds them to the others."""

    adds: bool = False
    ticked: bool = False
    wording: str = ""

    def fields(self) -> list[Field]:
        label = self.wording or self.label
        default = ("on",) if self.ticked else ()
        options = (Option("on", label),)
        return [
            Field(
                self.name,
                self.name,
                Control.CHECKBOX,
                "//input",
                label,
                "checkbox",
                options,
                default,
            )
        ]

    def keep(self, rows: Ints | None, given: Given) -> Ints | None:
        if bool(one(given, self.name)) == self.adds:
            return rows
        return self.between(rows, int(not self.adds), int(not self.adds))

    def alike(self, row: int) -> NDArray[np.bool_]:
        return super().alike(row) | (self.values[row] == int(self.adds))  # type: ignore[no-any-return]


@dataclass
class Numbers(Facet):
    inclusive: tuple[bool, bool] = (True, True)
    scale: int = 1  # values are stored in these fractions of one

    def text(self, value: int) -> str:
        return f"{value:,}" if self.scale == 1 else f"${value / self.scale:,.2f}"

    def fields(self) -> list[Field]:
        return [
            box(f"{self.name}_{bound}", self.label, data_type=DataType.NUMBER, bound=bound)
            for bound in ("low", "high")
        ]

    def parse(self, text: str) -> int:
        return round(float(text) * self.scale)

    def check(self, low: int | None, high: int | None) -> None:
        if self.required and None in (low, high):
            raise RefusalError(f"Enter both ends of the {self.name}.")

    def keep(self, rows: Ints | None, given: Given) -> Ints | None:
        texts = [one(given, f"{self.name}_{bound}") for bound in ("low", "high")]
        low, high = (self.parse(text) if text else None for text in texts)
        self.check(low, high)
        if low is None and high is None:
            return rows
        first = NULL + 1 if low is None else low + (not self.inclusive[0])
        return self.between(rows, first, -NULL if high is None else high - (not self.inclusive[1]))


@dataclass
class Dates(Numbers):
    """Values are ordinals of days."""

    pattern: str = "%Y-%m-%d"
    hint: str = "yyyy-mm-dd"
    span: int | None = None
    says_span: bool = True
    single: bool = False

    def text(self, value: int) -> str:
        return date.fromordinal(value).strftime("%d %b %Y")

    def fields(self) -> list[Field]:
        about = {"data_type": DataType.DATE, "placeholder": self.hint}
        if self.single:
            return [box(self.name, self.label, **about)]
        return [box(f"{self.name}_{b}", self.label, bound=b, **about) for b in ("low", "high")]

    def parse(self, text: str) -> int:
        try:
            return datetime.strptime(text, self.pattern).toordinal()
        except ValueError:
            raise RefusalError("That is not a valid date.") from None

    def check(self, low: int | None, high: int | None) -> None:
        super().check(low, high)
        if self.span and low and high and high - low > self.span:
            limit = f"{self.span} days" if self.says_span else "the limit"
            raise RefusalError(f"The period may not be longer than {limit}.")

    def keep(self, rows: Ints | None, given: Given) -> Ints | None:
        if not self.single:
            return super().keep(rows, given)
        if not (text := one(given, self.name)):
            raise RefusalError("Please fill in every field.")
        return self.between(rows, self.parse(text), self.parse(text))


@dataclass
class Texts(Facet):
    """Values are indexes into `texts`."""

    texts: list[str] = field(default_factory=list)
    mode: str = "prefix"  # or "substring", "wildcard", "exact", "words", "any word"
    least: int = 1
    suggests: bool = False
    negates: bool = False  # -word alone finds every row without the word
    truncates: bool = False  # wor* finds word
    longest: int | None = None  # it drops the rest of a longer text

    def text(self, value: int) -> str:
        return self.texts[value]

    def fields(self) -> list[Field]:
        return [box(self.name, self.label)]

    def keep(self, rows: Ints | None, given: Given) -> Ints | None:
        term = one(given, self.name).strip().lower()
        if not term and not self.required:
            return rows
        if len(term.strip("*%")) < self.least:
            raise RefusalError(f"Enter at least {self.least} characters of the {self.name}.")
        matches = np.flatnonzero(np.isin(self.values, self._matching(term)))
        return matches if rows is None else np.intersect1d(rows, matches)

    def _matching(self, term: str) -> list[int]:
        if self.mode in ("words", "any word"):
            return list(self._with_words(term[: self.longest].split()))
        if self.mode == "substring":
            return [n for n, text in enumerate(self._lower) if term in text]
        if self.mode == "prefix" or (self.mode == "wildcard" and term.endswith("*")):
            start = term.removesuffix("*") if self.mode == "wildcard" else term
            return [n for n, text in enumerate(self._lower) if text.startswith(start)]
        return [n for n, text in enumerate(self._lower) if text == term]

    def _with_words(self, words: list[str]) -> set[int]:
        signs = self.mode == "any word" or self.negates
        banned = [word for word in words if signs and word[0] == "-"]
        sets = [self._with_word(word) for word in words if word not in banned]
        if sets:
            found = set.union(*sets) if self.mode == "any word" else set.intersection(*sets)
        else:
            found = set(range(len(self.texts) * self.negates))
        return found.difference(*map(self._with_word, banned))

    def _with_word(self, word: str) -> set[int]:
        start = fold(word)
        if self.truncates and start and word.endswith("*"):
            return {n for w, rows in self._postings.items() if w.startswith(start) for n in rows}
        return self._postings.get(start, set())

    @cached_property
    def _lower(self) -> list[str]:
        return [text.lower() for text in self.texts]

    @cached_property
    def _postings(self) -> dict[str, set[int]]:
        postings: dict[str, set[int]] = {}
        for n, text in enumerate(self.texts):
            for word in fold(text).split():
                postings.setdefault(word, set()).add(n)
        return postings


@dataclass
class Custom(Facet):
    """Any fields, with a rule that says whether a value passes. The rule may raise a refusal."""

    controls: tuple[Field, ...] = ()
    rule: Callable[[int, Given], bool] = lambda value, given: True
    display: Callable[[int], str] = str

    def text(self, value: int) -> str:
        return self.display(value)

    def fields(self) -> list[Field]:
        return list(self.controls)

    def keep(self, rows: Ints | None, given: Given) -> Ints | None:
        rows = np.arange(len(self.values)) if rows is None else rows
        passing = [v for v in np.unique(self.values).tolist() if self.rule(v, given)]
        return rows[np.isin(self.values[rows], passing)]
