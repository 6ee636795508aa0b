"""Finds, from examples, how a displayed column is made from a JSON item.

Every explanation that fits the examples is kept. Where they disagree on a new item there is no
answer, and the browser has to show it.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any

from deepcrawl.payloads.formats import Format, formats_for
from deepcrawl.submission.pointers import Pointer

Item = dict[Pointer, Any]
Reading = tuple[Pointer, Format]
Classifier = Callable[[Any], Hashable]

_MAX_TRIES = 3000
_MAX_REMEMBERED = 4096
_CLASSIFIERS: tuple[Classifier, ...] = (
    lambda value: value in (None, "", []),
    lambda value: value if value in (None, 0, 1) else "many",
    repr,
)


def _written(form: Format, value: Any) -> str | None:
    try:
        return form(value)
    except ValueError, TypeError, ArithmeticError, OSError:
        return None


def _agreed(texts: Iterable[str | None]) -> str | None:
    distinct = set(texts)
    return distinct.pop() if len(distinct) == 1 else None


def _written_alike(forms: list[Format], value: Any) -> str | None:
    return _agreed([_written(form, value) for form in forms])


class _Atom:
    """One value of the item, in all the readings that agreed on the examples."""

    def __init__(self, formats: dict[Pointer, list[Format]]) -> None:
        self.formats = formats

    @cached_property
    def _writers(self) -> dict[Pointer, Any]:
        remembering = lru_cache(_MAX_REMEMBERED, typed=True)
        return {p: remembering(partial(_written_alike, f)) for p, f in self.formats.items()}

    def write(self, items: Sequence[Item]) -> list[str | None]:
        columns = []
        for pointer, writer in self._writers.items():
            values = [item.get(pointer) for item in items]
            hashable = {list, dict}.isdisjoint(map(type, values))
            columns.append(list(map(writer if hashable else writer.__wrapped__, values)))
        return columns[0] if len(columns) == 1 else list(map(_agreed, zip(*columns, strict=True)))


Program = list[str | _Atom]


@dataclass(frozen=True, slots=True)
class Cell:
    """A program for each class of item; several ways to tell the class, if the examples allow."""

    programs: list[Program]
    classes: list[tuple[Pointer, Classifier, dict[Hashable, int]]] = field(default_factory=list)

    @property
    def pointers(self) -> set[Pointer]:
        atoms = (p for program in self.programs for p in program if isinstance(p, _Atom))
        return {pointer for atom in atoms for pointer in atom.formats}

    def write(self, items: Sequence[Item]) -> list[str | None]:
        """Each item's text; None where there is no telling."""
        if not self.classes:
            return _run(self.programs[0], items)
        chosen = [
            {known.get(classify(item.get(p))) for p, classify, known in self.classes}
            for item in items
        ]
        texts: dict[int, str | None] = {}
        for number, program in enumerate(self.programs):
            members = [at for at, numbers in enumerate(chosen) if numbers == {number}]
            texts.update(zip(members, _run(program, [items[at] for at in members]), strict=True))
        return list(map(texts.get, range(len(items))))


def _run(program: Program, items: Sequence[Item]) -> list[str | None]:
    columns: list[list[Any]] = [
        [piece] * len(items) if isinstance(piece, str) else piece.write(items)
        for piece in program or [""]
    ]
    return [
        None if None in parts else "".join(parts).strip() for parts in zip(*columns, strict=True)
    ]


class Examples:
    def __init__(self, items: Sequence[Item], language: str) -> None:
        self._items = items
        self._pointers = list(dict.fromkeys(pointer for item in items for pointer in item))
        self._outputs: dict[Reading, list[str | None]] = {}
        for pointer in self._pointers:
            values = [item.get(pointer) for item in items]
            kinds = {type(value): value for value in values if value not in (None, "")}
            for form in dict.fromkeys(f for v in kinds.values() for f in formats_for(v, language)):
                self._outputs[pointer, form] = [_written(form, value) for value in values]

    def explain(self, cells: Sequence[str]) -> Cell | None:
        everything = tuple(range(len(cells)))
        if (program := self._program(cells, everything)) is not None:
            return Cell([program])
        for groups, classes in sorted(self._partitions().items(), key=lambda p: len(p[0])):
            programs = []
            for group in groups:
                if (program := self._program(cells, group)) is None:
                    break
                programs.append(program)
            else:
                return Cell(programs, classes)
        return None

    def _partitions(
        self,
    ) -> dict[tuple[tuple[int, ...], ...], list[tuple[Pointer, Classifier, dict[Hashable, int]]]]:
        found: dict[Any, Any] = {}
        for pointer in self._pointers:
            for classify in _CLASSIFIERS:
                members: dict[Hashable, list[int]] = {}
                for index, item in enumerate(self._items):
                    members.setdefault(classify(item.get(pointer)), []).append(index)
                # With a class for nearly every item, anything could be "explained".
                if 1 < len(members) <= max(2, len(self._items) * 2 // 3):
                    groups = tuple(map(tuple, members.values()))
                    known = {name: number for number, name in enumerate(members)}
                    ways = found.setdefault(groups, [])
                    ways[:] = [way for way in ways if way[0] != pointer]  # the finest is safest
                    ways.append((pointer, classify, known))
        return found

    def _program(self, cells: Sequence[str], group: Sequence[int]) -> Program | None:
        """Depth first from the left: the longest value that fits every example, else a letter."""
        wanted = [cells[i] for i in group]
        atoms: dict[tuple[str, ...], dict[Pointer, list[Format]]] = {}
        for (pointer, form), outputs in self._outputs.items():
            texts = tuple(text for i in group if (text := outputs[i]) is not None)
            if len(texts) < len(group) or not all(
                map(str.__contains__, wanted, texts, strict=True)
            ):
                continue
            # One letter that never changes is more likely chance than cause.
            if len(set(texts)) > 1 or len(texts[0]) > 1 or texts[0] == wanted[0] != "":
                atoms.setdefault(texts, {}).setdefault(pointer, []).append(form)
        longest_first = sorted(atoms, key=lambda texts: -sum(map(len, texts)))
        stack: list[tuple[tuple[str, ...], Program]] = [(tuple(wanted), [])]
        tried: set[tuple[str, ...]] = set()
        while stack and len(tried) < _MAX_TRIES:
            rests, program = stack.pop()
            if not any(rests):
                return program
            if rests in tried:
                continue
            tried.add(rests)
            if len(letters := {rest[:1] for rest in rests}) == 1:
                before = program[-1] if program and isinstance(program[-1], str) else ""
                kept = program[:-1] if before else program
                stack.append((tuple(r[1:] for r in rests), [*kept, before + letters.pop()]))
            for texts in reversed(longest_first):
                if all(map(str.startswith, rests, texts, strict=True)):
                    after = tuple(r[len(t) :] for r, t in zip(rests, texts, strict=True))
                    stack.append((after, [*program, _Atom(atoms[texts])]))
        return None
