"""Controls that each belong to one record of a list. Changing one may well save it."""

import re
from collections import Counter, defaultdict
from itertools import islice

from deepcrawl.schema.controls.dom import Dom
from deepcrawl.schema.tokens import BUTTON_TYPES, ControlToken, Snapshot, TextToken

_DIGITS = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d]")
_MOST_DEPTH = 8  # of a control or a text within its record


def record_controls(page: Snapshot, dom: Dom) -> frozenset[int]:
    """The elements of like controls that stand in like rows, each beside data of its own."""
    alike: dict[object, list[int]] = defaultdict(list)
    for token in page.tokens:
        if isinstance(token, ControlToken) and token.type not in (*BUTTON_TYPES, "hidden"):
            name = _DIGITS.sub("", token.name or token.get("id"))
            options = tuple(option[1] for option in token.options[:20])
            # One search box in a page's head and another in its body are not rows of a list.
            place = tuple(dom.elements[element].tag for element in dom.lineage(token.element))
            alike[token.type, name, options, place].append(token.element)
    groups = [elements for elements in alike.values() if len(elements) > 1]
    texts = _texts_by_ancestor(page, dom) if groups else {}
    return frozenset(
        element for group in groups if _stand_in_records(group, texts, dom) for element in group
    )


def _stand_in_records(controls: list[int], texts: dict[int, set[str]], dom: Dom) -> bool:
    """A facet's row has one text of its own, and a query builder's has none."""
    around = dom.around(controls)
    rows = {
        next((e for e in dom.lineage(control) if dom.elements[e].parent == around), around)
        for control in controls
    }
    if len(rows) < 2 or len({dom.elements[row].tag for row in rows}) > 1:
        return False
    met = Counter(text for row in rows for text in texts.get(row, ()))
    with_data = sum(sum(met[text] < len(rows) for text in texts.get(row, ())) > 1 for row in rows)
    return with_data >= max(2, len(rows) * 2 / 3)


def _texts_by_ancestor(page: Snapshot, dom: Dom) -> dict[int, set[str]]:
    """Labels are left out: they belong to a control, not to a record."""
    texts: dict[int, set[str]] = defaultdict(set)
    for token in page.tokens:
        if isinstance(token, TextToken) and token.box and _LETTER.search(token.text):
            lineage = list(islice(dom.lineage(token.element), _MOST_DEPTH))
            if all(dom.elements[element].tag not in ("label", "legend") for element in lineage):
                for element in lineage:
                    texts[element].add(token.text)
    return texts
