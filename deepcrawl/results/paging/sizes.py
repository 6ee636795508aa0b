"""The link to the largest page size that a list offers."""

import re
from collections import defaultdict
from itertools import islice
from urllib.parse import parse_qsl, urlsplit

from w3lib.url import add_or_replace_parameter

from deepcrawl.lexicon import fold, phrases
from deepcrawl.results.document import Document, Element
from deepcrawl.results.model import Step
from deepcrawl.results.paging.controls import (
    caption,
    hint_words,
    is_control,
    is_disabled,
    is_unsafe,
    step_of,
    target,
    wrappers,
)
from deepcrawl.results.text import hints, shown, shown_briefly, xpath_of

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
            every = phrases("paging", "everything")
            links = (link for link in box.iter("a") if every.equal(caption(link)))
            return step_of(
                next((e for e in links if is_control(e) and not is_unsafe(e)), control), document
            )
    return _from_menu(document)


def _from_menu(document: Document) -> Step | None:
    """The address that choosing the largest size in a drop-down leads to."""
    per_page = phrases("paging", "per_page")
    for menu in document.root.iter("select"):
        options = {int(t): o for o in menu.iter("option") if (t := _leading_number(shown(o)))}
        parent = menu.getparent()
        if len(options) < 2 or parent is None or min(options) < _SMALLEST:
            continue
        name = menu.get("name", "")
        if not per_page.within(
            f"{name} {shown(options[max(options)])} {shown_briefly(parent, _LONGEST_BOX)}"
        ):
            continue
        chosen = next(
            (s for s, o in options.items() if o.get("selected") is not None), min(options)
        )
        option = options[max(options)]
        if chosen < max(options) and (url := option_url(option, menu, document)):
            return Step(xpath_of(option), shown(option), None, url)
    return None


def _leading_number(text: str) -> str:
    match = _SIZE.fullmatch(text)
    return match[1].replace(",", "") if match else ""


def option_url(option: Element, menu: Element, document: Document) -> str:
    value = option.get("value") or shown(option)
    if value.startswith(("/", "?", "http")):
        return document.absolute(value)
    form = next(menu.iterancestors("form"), None)
    posts = form is not None and form.get("method", "").lower() == "post"
    if posts or not menu.get("name") or "?" not in document.url:
        return ""
    return add_or_replace_parameter(document.url, menu.get("name", ""), value)


def _is_chooser(box: Element, sizes: dict[int, Element], document: Document) -> bool:
    if any(size % 5 and size % 4 and size % 3 for size in sizes):
        return False
    near = [node for node in (box, *islice(box.iterancestors(), 1)) if len(node) < 20]
    texts = [shown_briefly(node, _LONGEST_BOX) for node in near]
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
    plain = shown_briefly(box, _LONGEST_BOX)
    plain = re.sub(r"\d+ ?[-–] ?\d+|(?:of|von|de|sur) [\d,.]+", " ", plain)
    return max(
        {int(number) for number in re.findall(r"\b\d{1,4}\b", plain)} - set(sizes), default=0
    )
