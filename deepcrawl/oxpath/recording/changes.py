"""Small changes that a site might make to a page, and which paths survive them."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import replace

from lxml import etree

from deepcrawl.oxpath.authoring.paths import FIELDS, selected
from deepcrawl.oxpath.evaluation.view import ROOT, Looks, View
from deepcrawl.results.document import Element

_UNSEEN = Looks(False, False, {}, {})


def _line(target: Element) -> list[Element]:
    return [e for e in (target, *target.iterancestors()) if e.tag not in ("html", "body")]


def _rename(*attributes: str) -> Callable[[Element, Element], None]:
    def rename(root: Element, _: Element) -> None:
        for element in root.iter("*"):
            for name in filter(element.get, attributes):
                element.set(name, "changed")

    return rename


def _reword(root: Element, _: Element) -> None:
    for element in root.iter("*"):
        if element.text and element.text.strip():
            element.text = f"new {element.text}"


def _add_banner(root: Element, target: Element) -> None:
    for outermost in _line(target)[-1:]:
        banner = etree.Element(outermost.tag if outermost is not target else "div")
        etree.SubElement(banner, target.tag if target.tag.isalnum() else "a").text = "News"
        outermost.addprevious(banner)


def _wrap(_: Element, target: Element) -> None:
    if target.tag not in ("tr", "td", "th", "li", "dd", "dt") and _line(target):
        wrapper = etree.Element("div")
        target.addprevious(wrapper)
        wrapper.append(target)


def _add_neighbour(_: Element, target: Element) -> None:
    """A hidden field before a field, a column before a cell, an icon before anything else."""
    cell = next((e for e in _line(target) if e.tag == "td"), None)
    if target.tag in FIELDS:
        target.addprevious(etree.Element("input", type="hidden"))
    elif cell is not None:
        for table in list(cell.iterancestors("table"))[:1]:
            for first in (row[0] for row in table.iter("tr") if len(row)):
                first.addprevious(etree.Element("th" if first.tag == "th" else "td"))
    elif _line(target):
        target.addprevious(etree.Element("span"))


CHANGES: dict[str, Callable[[Element, Element], None]] = {
    "new ids": _rename("id", "for"),
    "new classes": _rename("class"),
    "new wording": _reword,
    "a banner above": _add_banner,
    "a box around it": _wrap,
    "a new neighbour": _add_neighbour,
}


class ChangedPages:
    """The page after each change, made near one element."""

    def __init__(self, view: View, target: Element) -> None:
        self._view = view
        self._pages = {name: self._changed(change, target) for name, change in CHANGES.items()}

    def breaking(self, path: str, starts: Sequence[Element] = ()) -> list[str]:
        """The changes after which the path selects other nodes. It starts at `starts`, if any."""
        before = _reached(path, self._view, starts or [ROOT])
        return [
            name
            for name, (view, twins) in self._pages.items()
            if _reached(path, view, [twins[start] for start in starts] or [ROOT])
            != [twins.get(node) for node in before]
        ]

    def _changed(
        self, change: Callable[[Element, Element], None], target: Element
    ) -> tuple[View, dict[Element, Element]]:
        document, looks = self._view.document, self._view.looks
        root = deepcopy(document.root)
        twins = dict(zip(document.root.iter("*"), root.iter("*"), strict=True))
        change(root, twins[target])
        if looks is not None:
            kept = {twins[element]: seen for element, seen in looks.items()}
            looks = dict.fromkeys(root.iter("*"), _UNSEEN) | kept
        return View(replace(document, root=root), looks), twins


def _reached(path: str, view: View, starts: Iterable[Element | None]) -> list[Element]:
    return [node for start in starts for node in selected(path, view, start)]
