"""The link to the largest page size that a list offers."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

from deepcrawl.lexicon import fold, phrases
from deepcrawl.results.controls import (
    caption,
    hint_words,
    is_control,
    is_disabled,
    is_unsafe,
    step_of,
    target,
    wrappers,
)
from deepcrawl.results.document import Document, Element
from deepcrawl.results.model import Step
from deepcrawl.results.text import hints, shown

_SIZE = re.compile(r"(?:\D{0,10} )?(\d{1,3}(?:,?\d{3})?)(?:[ /]\D{0,20})?")
_SMALLEST, _LONGEST_BOX = 5, 160


def larger_page(document: Document) -> Step | None:
    offers: dict[Element, dict[int, Element]] = defaultdict(dict)
    for control in document.root.iter("a", "button"):
        match = _SIZE.fullmatch(caption(control))
        size = int(match[1].replace(",", "")) if match else 0
        if size >= _SMALLEST and is_control(control):
            box = wrappers(control)[-1].getparent()
            if box is not None:
                offers[box][size] = control
    for box, sizes in offers.items():
        largest = max(sizes)
        control = sizes[largest]
        if any(size + 1 in sizes for size in sizes) or not _is_chooser(box, sizes, document):
            continue
        if largest > _present_size(box, sizes, document) and not is_unsafe(control):
            return step_of(control, document)
    return None


def _is_chooser(box: Element, sizes: dict[int, Element], document: Document) -> bool:
    if any(size % 5 and size % 4 and size % 3 for size in sizes):
        return False
    near = [node for node in (box, *islice(box.iterancestors(), 1)) if len(node) < 20]
    texts = [text for text in map(shown, near) if len(text) <= _LONGEST_BOX]
    said = " ".join([*texts, *(node.get("class", "") for node in near)])
    name = _parameter(sizes[max(sizes)], max(sizes), document)
    per_page = phrases("paging", "per_page")
    if name and not hint_words("page_parameters").isdisjoint([fold(name)]):
        return False
    if per_page.within(said) or per_page.within(name):
        return True
    # "size=40" is also a shoe's size, so a vaguer name needs a word beside it.
    sized = phrases("paging", "size_parameters").equal(name)
    return sized and (fold(name) == "limit" or phrases("paging", "show").within(said))


def _parameter(control: Element, size: int, document: Document) -> str:
    """The name under which the link sends its size."""
    query = parse_qsl(urlsplit(target(control, document) or "").query)
    return next((name for name, value in query if value == str(size)), "")


def _present_size(box: Element, sizes: dict[int, Element], document: Document) -> int:
    name = _parameter(sizes[max(sizes)], max(sizes), document)
    sent = dict(parse_qsl(urlsplit(document.url).query)).get(name, "")
    if sent.isdecimal():
        return int(sent)
    for size, control in sizes.items():
        marks = frozenset().union(*map(hints, wrappers(control)))
        if is_disabled(control) or not hint_words("current_hints").isdisjoint(marks):
            return size
    plain = " ".join(box.itertext())  # type: ignore[arg-type]
    plain = re.sub(r"\d+ ?[-–] ?\d+|(?:of|von|de|sur) [\d,.]+", " ", plain)
    return max(
        {int(number) for number in re.findall(r"\b\d{1,4}\b", plain)} - set(sizes), default=0
    )
