"""Which pieces of a record's page are labels, and what the pieces after them hold."""

import re
from collections.abc import Container
from functools import lru_cache

from deepcrawl.lexicon import fold, table
from deepcrawl.results.document import Element, input_type
from deepcrawl.results.text import (
    COLONS,
    HEADINGS,
    collapse,
    hint_set,
    shown,
    shown_briefly,
    words_of,
)

_LABEL_TAGS = ("th", "dt")
_LABEL_HINTS = frozenset(table("details")["label_hints"])
_LONGEST, _MOST_WORDS = 60, 8
_NO_VALUE = ("hidden", "password", "submit", "button", "image", "reset", "file")
# "Filed on: 3 May", but neither an address nor a time of day.
IN_TEXT = re.compile(
    r"\s*([^\W\d_](?:[^\W\d]|[.#/'’&()-]){0,25}(?: (?:[^\W\d]|[.#/'’&()-]){1,25}){0,3})"
    r" ?(?::(?=\s|$)|：)(.*)",
    re.DOTALL,
)


def label_of(element: Element, after: object = None) -> tuple[str, bool]:
    """The label that the element is, if any, and whether it could be nothing else."""
    named = hinted = bold = False
    while True:
        tag = element.tag
        if tag in HEADINGS or tag in ("a", "button"):
            text = shown_briefly(element, _LONGEST) if named else ""
            break
        named |= tag in _LABEL_TAGS
        bold |= tag in ("b", "strong")
        hinted |= tag == "label" or _is_label_class(element.get("class"))
        text = element.text or ""
        if not len(element):
            break
        tail = (element[0].tail or "").strip()
        if len(element) > 1 or text.strip() or (tail and tail not in COLONS):
            # A label with a help icon, or a star for "required".
            brief = named or hinted or text.rstrip().endswith(COLONS)
            text = shown_briefly(element, _LONGEST) if brief else ""
            break
        named |= bool(tail)
        element = element[0]
    if not (text := text.strip().rstrip("* \xa0")):
        return "", False
    sure = named or text.endswith(COLONS) or (type(after) is str and after.lstrip()[:1] in COLONS)
    if not (sure or hinted or bold) or not (label := wordy(text)):
        return "", False
    return (label, sure) if sure or hinted or is_field_name(label) else ("", False)


@lru_cache(maxsize=4096)
def wordy(text: str) -> str:
    """The text as a label; "" if it cannot be one."""
    label = collapse(text).rstrip(" :：*")
    short = 0 < len(label) <= _LONGEST and label.count(" ") < _MOST_WORDS
    fits = short and ": " not in label and sum(map(str.isdigit, label)) * 3 <= len(label)
    return label if fits and (label[0].isalpha() or label[0] in "#%№") else ""


@lru_cache(maxsize=4096)
def is_field_name(label: str) -> bool:
    words = label.lower().strip(" .#").split() or [""]
    return not hint_set("field_names").isdisjoint((words[0], words[-1], fold(label)))


@lru_cache(maxsize=4096)
def _is_label_class(classes: str | None) -> bool:
    if not classes:
        return False
    words = words_of(classes)
    # "label label-success" is a coloured badge, which is a value.
    badge = not words.isdisjoint(hint_set("badge_hints")) or "value" in words
    return not (words.isdisjoint(_LABEL_HINTS) or badge)


def value_of(element: Element, search_fields: Container[str]) -> str | None:
    """Its text, or what its boxes hold. None for a box of the site's search form."""
    if not len(element) and element.tag not in ("input", "textarea"):
        return collapse(element.text or "")
    boxes = [
        b for b in element.iter("input", "select", "textarea") if input_type(b) not in _NO_VALUE
    ]
    if any(box.get("name") in search_fields for box in boxes):
        return None
    text = "" if element in boxes else shown(element)
    if held := ", ".join(filter(None, map(_held, boxes))):
        return held
    icons = (
        e.get("alt") or e.get("title") or e.get("aria-label") for e in element.iter("img", "i")
    )
    return text or next(filter(None, icons), "")


def _held(box: Element) -> str:
    if box.tag == "textarea":
        return collapse(box.text or "")
    if box.tag == "select":
        return ", ".join(shown(o) for o in box.iter("option") if o.get("selected") is not None)
    if input_type(box) == "checkbox":
        return "no" if box.get("checked") is None else "yes"
    unchosen = input_type(box) == "radio" and box.get("checked") is None
    return "" if unchosen else collapse(box.get("value") or "")
