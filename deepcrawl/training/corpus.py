"""A folder of labelled pages: pages/, and trees.jsonl or kinds.jsonl or both."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from playwright.async_api import Error
from pydantic import BaseModel, NonNegativeInt, ValidationError

from deepcrawl.browser.snapshot import take_snapshot
from deepcrawl.errors import InputError
from deepcrawl.inspection.rendering import Renderer, SavedPage, read_saved
from deepcrawl.schema.controls.interfaces import Interface, interfaces_of
from deepcrawl.schema.model import Kind

_LINKED_HOST = re.compile(r"""href\s*=\s*["']?(?:https?:)?//(?:www\.)?([\w.-]+)""", re.IGNORECASE)


class Node(BaseModel):
    label: str | None = None
    name: str = ""
    children: list[Node] = []

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if node.name]


class LabelledSegment(BaseModel):
    attribute: str | None = None
    operators: list[str] = []
    operands: list[str] = []


class _Line(BaseModel):
    page: str
    form: NonNegativeInt
    site: str = ""


class TreeLine(_Line):
    domain: str = ""
    tree: Node
    segments: list[LabelledSegment]


class KindLine(_Line):
    kind: Kind


@dataclass(frozen=True, slots=True)
class Example[Line: _Line]:
    answer: Line
    interface: Interface
    site: str


@dataclass(frozen=True, slots=True)
class Corpus:
    trees: list[Example[TreeLine]]
    kinds: list[Example[KindLine]]

    def sites(self) -> list[str]:
        return sorted({each.site for each in self.trees} | {each.site for each in self.kinds})

    def only(self, sites: Iterable[str]) -> Corpus:
        kept = set(sites)
        return Corpus(
            [each for each in self.trees if each.site in kept],
            [each for each in self.kinds if each.site in kept],
        )


async def read_corpus(folders: Iterable[Path], chromium: str | None = None) -> Corpus:
    """Every line is checked before the first page is rendered."""
    listed = [(folder, *_read_lines(folder)) for folder in folders]
    corpus = Corpus([], [])
    async with Renderer(chromium) as renderer:
        for folder, trees, kinds in listed:
            names = dict.fromkeys(line.page for line in (*trees, *kinds))
            pages = {name: await _render(renderer, folder / "pages" / name) for name in names}
            corpus.trees.extend(_example(line, *pages[line.page]) for line in trees)
            corpus.kinds.extend(_example(line, *pages[line.page]) for line in kinds)
    return corpus


def _read_lines(folder: Path) -> tuple[list[TreeLine], list[KindLine]]:
    trees, kinds = (
        _lines(folder / "trees.jsonl", TreeLine),
        _lines(folder / "kinds.jsonl", KindLine),
    )
    if not trees and not kinds:
        raise InputError(f"{folder} has no labelled form in trees.jsonl or kinds.jsonl.")
    for line in (*trees, *kinds):
        if not (folder / "pages" / line.page).is_file():
            raise InputError(f"The labelled page {line.page} is not in {folder / 'pages'}.")
    return trees, kinds


def _lines[Line: _Line](file: Path, shape: type[Line]) -> list[Line]:
    found = []
    written = file.read_bytes().removeprefix(b"\xef\xbb\xbf") if file.is_file() else b""
    for number, line in enumerate(written.splitlines(), 1):
        try:
            if line.strip():
                found.append(shape.model_validate_json(line))
        except ValidationError as error:
            first = error.errors()[0]
            key = "".join(f"{part}: " for part in first["loc"])
            raise InputError(f"{file}, line {number}: {key}{first['msg']}.") from None
    return found


async def _render(renderer: Renderer, path: Path) -> tuple[list[Interface], str]:
    saved = read_saved(path)
    try:
        async with renderer.saved(saved) as page:
            snapshot = replace(await take_snapshot(page), url=saved.url)
    except Error as error:
        raise InputError(f"{path} cannot be rendered: {error.message.splitlines()[0]}") from None
    return interfaces_of(snapshot), site_of(saved)


def site_of(saved: SavedPage) -> str:
    """The host that the page links to most; a page with no absolute link is a site of its own."""
    hosts = Counter(".".join(h.lower().split(".")[-3:]) for h in _LINKED_HOST.findall(saved.html))
    return hosts.most_common(1)[0][0] if hosts else saved.url.rpartition("/")[2]


def _example[Line: _Line](line: Line, interfaces: list[Interface], site: str) -> Example[Line]:
    for interface in interfaces:
        if interface.form and interface.form.index == line.form:
            return Example(line, interface, line.site or site)
    raise InputError(f"The page {line.page} has no form number {line.form}; the first is 0.")
