"""One page of a record, read as labelled values and repeating tables."""

import re
from collections.abc import Container, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from deepcrawl.details.dossiers.grids import Grid, aria_grid, link_in, list_grid, table_grid
from deepcrawl.details.dossiers.labelling import IN_TEXT, is_field_name, label_of, value_of, wordy
from deepcrawl.lexicon import phrases, table
from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.results.text import (
    BLOCKS,
    COLONS,
    HEADINGS,
    SILENT,
    collapse,
    seems_hidden,
    shown,
    shown_briefly,
    words_of,
)

Item = str | Element

_TITLES = HEADINGS | {"legend", "summary", "caption"}
_UNREAD = (SILENT - {"select", "textarea"}) | {"nav", "search", "button"}
_FURNITURE = frozenset(table("details")["furniture_hints"])
_SEPARATOR = re.compile(r"\s[|·•]\s")
_STRUCTURE = ("table", "dl", *HEADINGS)
_PLAIN_PAIRS = (("dt", "dd"), ("th", "td"))
_SHORTEST_PROSE = 60
_DEEPEST = 200


class Pair(NamedTuple):
    section: str
    label: str
    value: str
    url: str = ""


@dataclass
class Sheet:
    headings: list[str] = field(default_factory=list)  # of the first rank
    pairs: list[Pair] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    prose: list[tuple[str, str]] = field(default_factory=list)  # each with its section
    unread: set[Element] = field(default_factory=set)  # the site's menus, and the like


def read_sheet(
    document: Document,
    skipped: Set[Element] = frozenset(),
    search_fields: Container[str] = (),
    *,
    hidden_panels: bool = True,
) -> Sheet:
    """`skipped` are rows of the result list, which some sites keep on show beside a record."""
    reader = _Reader(document, skipped, search_fields, hidden_panels)
    reader.visit(document.root, 0)
    return reader.sheet


class _Reader:
    def __init__(
        self, document: Document, skipped: Set[Element], fields: Container[str], panels: bool
    ) -> None:
        self.sheet = Sheet(unread=set(skipped))
        self._document = document
        self._skipped = skipped
        self._lists = {next(e.iterancestors("table"), None) for e in skipped if e.tag == "tr"}
        self._search_fields = fields
        self._hidden_panels = panels
        self._section = ""
        self._fresh = False  # nothing has been read under the section's heading yet

    def visit(self, parent: Element, depth: int) -> None:
        if parent.tag in ("dl", "tr") and self._as_plain_pairs(parent):
            return
        items = self._items(parent)
        if depth > _DEEPEST or self._as_twins(parent, items) or self._as_sentence(parent, items):
            return
        at, before = 0, len(self.sheet.pairs)
        while at < len(items):
            item = items[at]
            at += 1
            if isinstance(item, str):
                at = self._read_text(items, at)
                continue
            label = label_of(item, items[at])[0] if at < len(items) else ""
            if label:
                at = self._take(label, items, at)
            else:
                self._enter(item, depth)
        if parent.tag in ("p", "pre", "blockquote") or any(type(item) is str for item in items):
            self._note_prose(parent, len(self.sheet.pairs) == before)

    def _items(self, parent: Element) -> list[Item]:
        items: list[Item] = [text] if (text := parent.text) and not text.isspace() else []
        for child in parent:
            if self._is_read(child):
                items.append(child)
            if (text := child.tail) and not text.isspace():
                items.append(text)
        return items

    def _is_read(self, element: Element) -> bool:
        tag = element.tag
        if tag in _UNREAD or type(tag) is not str:
            if tag in ("nav", "search"):
                self.sheet.unread.add(element)
            return False
        framing = tag in ("header", "footer") and not any(
            True for _ in element.iterancestors("main", "article", "section", "dialog")
        )
        if framing or (element.keys() and self._is_furniture(element)):
            self.sheet.unread.add(element)
            return False
        return element not in self._skipped

    def _is_furniture(self, element: Element) -> bool:
        get = element.get
        if element.tag in ("body", "main"):
            return False
        if _is_panel(element):
            closed = "tab-pane" in get("class", "") and "active" not in get("class", "")
            return not self._hidden_panels and (closed or seems_hidden(element))
        if element.tag == "input":
            return input_type(element) == "hidden"
        return seems_hidden(element) or _names_furniture(get("class"), get("id"), get("role"))

    def _enter(self, element: Element, depth: int) -> None:
        tag = element.tag
        if tag in _TITLES:
            self._begin(shown(element))
            if tag == "h1":
                self.sheet.headings.append(self._section)
        elif (name := element.get("itemprop")) and not len(element):
            self._add(name, element.get("content") or shown(element))
        elif not len(element):
            if element.text and not element.text.isspace():
                self.visit(element, depth + 1)
        elif not self._as_grid(element):
            if element.keys() and _is_panel(element):
                self._begin(self._tab_of(element))
            self.visit(element, depth + 1)

    def _as_grid(self, element: Element) -> bool:
        tag, grid = element.tag, None
        section = self._section if self._fresh else ""
        if tag == "table":
            if element in self._lists:  # only a row that has opened inside it is of the record
                for cell in element.iterfind("tbody/tr/td[@colspan]"):
                    if self._is_read(cell.getparent()):  # type: ignore[arg-type]
                        self.visit(cell, _DEEPEST // 2)
                return True
            if self._as_stacked(element):
                return True
            grid = table_grid(element, self._document, section)
        elif tag in ("ul", "ol"):
            plain = section and not any(colon in shown(element) for colon in COLONS)
            if plain and phrases("details", "sections").within(section):
                grid = list_grid(element, self._document, section)
        elif element.get("role") in ("table", "grid"):
            grid = aria_grid(element, self._document, section)
        if grid:
            self.sheet.grids.append(grid)
            self._fresh = False
        return grid is not None

    def _as_plain_pairs(self, parent: Element) -> bool:
        """The commonest markup, read as `_take` would but sooner: bare terms and their values."""
        children = list(parent)
        pairs = list(zip(children[::2], children[1::2], strict=False))
        if len(children) % 2 or any(len(child) or child.keys() for child in children):
            return False
        if not all((label.tag, value.tag) in _PLAIN_PAIRS for label, value in pairs):
            return False
        for label, value in pairs:
            self._add(wordy(label.text or ""), collapse(value.text or ""))
        return True

    def _as_stacked(self, grid: Element) -> bool:
        """Rows of labels, each above a row of its values."""
        rows = grid.findall("*/tr")
        if len(rows) < 4 or len(rows) % 2 or not all(map(len, rows)) or rows[2][0].tag != "th":
            return False
        if not all(c.tag == ("th", "td")[n % 2] for n, row in enumerate(rows) for c in row):
            return False
        if shown(rows[0]) == shown(rows[2]) or len(rows[0]) != len(rows[1]):
            return False
        for labels, values in zip(rows[::2], rows[1::2], strict=True):
            for label, value in zip(labels, values, strict=False):
                self._pair(wordy(shown(label)), [value])
        return True

    def _as_twins(self, parent: Element, items: list[Item]) -> bool:
        """Siblings of a label and a value each, where nothing but its place marks the label."""
        if len(items) < 2 or parent.tag == "tr":
            return False
        twins: list[tuple[Element, Element]] = []
        for item in items:
            if isinstance(item, str) or not len(item) or (item.text or "").strip():
                return False
            if len(item) % 2 or (len(item) > 2 and item.tag != "tr") or item[0].tag in HEADINGS:
                return False
            twins += zip(list(item)[::2], list(item)[1::2], strict=True)
        labels = [wordy(shown_briefly(label, 60)) for label, _ in twins]
        if not all(labels) or len(set(labels)) < len(labels) or not any(map(is_field_name, labels)):
            return False
        if any(len(label) > 1 or _has_structure(value) for label, value in twins):
            return False
        for label, (_, value) in zip(labels, twins, strict=True):
            self._pair(label, [value])
        return True

    def _as_sentence(self, parent: Element, items: list[Item]) -> bool:
        """Values in bold, each after a few words: Created on <b>3 May</b> by <b>Ada</b>."""
        if len(items) < 4 or len(parent) * 2 < len(items) - 1 or not isinstance(items[0], str):
            return False
        pairs = list(zip(items[::2], items[1::2], strict=False))
        if not all(type(a) is str and getattr(b, "tag", "") in ("b", "strong") for a, b in pairs):
            return False
        labels = [wordy(str(words).strip(" ,;.\n\t")) for words, _ in pairs]
        if not all(labels) or any(label.count(" ") > 3 for label in labels):
            return False
        verb = labels[0].partition(" ")[0]
        for label, (_, value) in zip(labels, pairs, strict=True):
            self._pair(f"{verb} {label}" if label.islower() and len(label) < 4 else label, [value])
        return True

    def _read_text(self, items: list[Item], at: int) -> int:
        text = str(items[at - 1])
        if ":" not in text and "：" not in text:
            return at
        *whole, last = map(IN_TEXT.fullmatch, _SEPARATOR.split(text))
        for found in filter(None, whole):
            self._add(found[1], collapse(found[2]))
        if last is None:
            return at
        if not last[2].strip():
            return self._take(last[1], items, at)
        items[at - 1] = last[2]
        return self._take(last[1], items, at - 1)

    def _take(self, label: str, items: list[Item], at: int) -> int:
        """A value runs to the next label; among blocks it is the next block."""
        values: list[Item] = []
        while at < len(items):
            item = items[at]
            if isinstance(item, str):
                after_break = bool(values) and getattr(values[-1], "tag", "") == "br"
                if after_break and IN_TEXT.fullmatch(item):
                    break
            elif item.tag != "br":
                other, sure = label_of(item, items[at + 1] if at + 1 < len(items) else None)
                if item.tag in _TITLES or (other and (values or (sure and item.tag != "dd"))):
                    break
                if item.tag in BLOCKS:
                    if any(getattr(v, "tag", "") not in ("br", "dd") for v in values) or (
                        values and item.tag != "dd" and getattr(values[-1], "tag", "") == "dd"
                    ):
                        break
                    if _has_structure(item):
                        self._begin(label)
                        return at
                    if item.tag != "dd":
                        values.append(item)
                        at += 1
                        break
            values.append(item)
            at += 1
        self._pair(label, values)
        return at

    def _pair(self, label: str, values: list[Item]) -> None:
        texts: list[str] = []
        urls: list[str] = []
        for item in values:
            if isinstance(item, str):
                texts.append(item)
            elif (text := value_of(item, self._search_fields)) is None:
                return
            else:
                texts.append(f", {text}" if item.tag == "dd" and texts else text)
                texts.append(" " * (item.tag == "br" or (item.tail or "x").isspace()))
                urls += filter(None, [link_in(item, self._document)])
        value = collapse("".join(texts)).lstrip(":： ").rstrip(" |·•").replace(" ,", ",")
        self._add(label, value, urls[0] if len(urls) == 1 else "")

    def _add(self, label: str, value: str, url: str = "") -> None:
        if label:
            self.sheet.pairs.append(Pair(self._section, label, value, url))
            self._fresh = False

    def _begin(self, section: str) -> None:
        self._section, self._fresh = section, True

    def _note_prose(self, parent: Element, unclaimed: bool) -> None:
        if not unclaimed or parent.tag not in BLOCKS or parent.tag == "body":
            return
        if any(child.tag in BLOCKS and child.tag != "br" for child in parent):
            return
        text = shown(parent)
        headed = self._fresh and phrases("details", "sections").within(self._section)
        if text and (headed or len(text) >= _SHORTEST_PROSE):
            self.sheet.prose.append((self._section if headed else "", text))

    def _tab_of(self, panel: Element) -> str:
        own, label = panel.get("id"), panel.get("aria-labelledby")
        for tab in self._document.root.iter("a", "button") if own or label else ():
            targets = (tab.get("href"), tab.get("data-bs-target"), f"#{tab.get('aria-controls')}")
            if f"#{own}" in targets or (label and tab.get("id") == label):
                return shown(tab)
        return self._section


def _is_panel(element: Element) -> bool:
    return element.get("role") == "tabpanel" or _names_panel(element.get("class"))


@lru_cache(maxsize=4096)
def _names_panel(classes: str | None) -> bool:
    words = words_of(classes or "")
    return "tab" in words and not words.isdisjoint(("pane", "panel", "content", "body"))


@lru_cache(maxsize=4096)
def _names_furniture(classes: str | None, own_id: str | None, role: str | None) -> bool:
    # "with-navbar" and "menu-open" describe a wrapper of the whole page.
    names = [*(classes or "").split(), own_id or "", role or ""]
    last_words = (re.split("[-_]", name.lower())[-1] for name in names if words_of(name))
    return not _FURNITURE.isdisjoint(last_words) or own_id in ("footer", "header")


def _has_structure(element: Element) -> bool:
    """Whether it holds tables, headings or labels of its own, and so is no plain value."""
    if not len(element):
        return False
    if next(element.iter(*_STRUCTURE), None) is not None:
        return True
    return not (element.text or "").strip() and any(
        label_of(inner)[1] for inner in (element[0], *list(element[0])[:1]) if inner.tag != "label"
    )
