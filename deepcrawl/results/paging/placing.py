"""Where a control stands: in a pager, under a list, or in something else that has steps."""

import re
from collections.abc import Iterator
from itertools import islice

from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.results.paging.controls import LONGEST_WIZARD, hint_words, hints_around, wrappers
from deepcrawl.results.paging.cues import LONGEST_CAPTION
from deepcrawl.results.remarks.counts import stated
from deepcrawl.results.text import collapse, hint_set, hints, lines, shown, shown_briefly, words_of

_LONGEST_PAGER = 200
_POSITION = re.compile(
    r"\b(?:page|seite|p[aá]gina|sid[ea]|strona) (\d{1,9})"
    r" ?(?:of|von|sur|de|di|van|av|af|z|/) ?(\d[\d,.]{0,9})",
    re.I,
)
_PAGING_CALL = re.compile(r"pag|postback|submit|offset|more|\([^)]*[1-9]", re.I)
_ASKING = ("text", "radio")


def steps_through_something_else(element: Element, url: str | None) -> bool:
    """Whether it stands in a site's menu, a sign-up or a slide show."""
    if url:
        return not hint_words("menu_hints").isdisjoint(hints_around(element, 3))
    form = next(element.iterancestors("form"), None)
    action = "" if form is None else form.get("action", "").partition("?")[0]
    return not hint_words("errand_hints").isdisjoint(hints_around(element, 6) | words_of(action))


def is_bare(element: Element) -> bool:
    """Whether nothing but its word speaks of paging: a slide show's arrow, a wizard's step."""
    if any(map(_is_list, _above(element))):
        return False
    form = next(element.iterancestors("form"), None)
    if is_button(element):
        if form is None or form.get("method", "").lower() != "post":
            return False
        boxes = list(form.iter("input", "button", "select"))
        names = words_of(" ".join(box.get("name", "") for box in boxes[:200]))
        asks = any(input_type(box) in _ASKING for box in boxes)
        brief = bool(shown_briefly(form, LONGEST_WIZARD))
        return asks and brief and hint_words("page_parameters").isdisjoint(names)
    said = " ".join(str(value) for name, value in element.items() if name != "class")
    return not _PAGING_CALL.search(said)


def _above(element: Element) -> Iterator[Element]:
    """What stands just before the control and before each of its nearest ancestors."""
    for node in (element, *islice(element.iterancestors(), 3)):
        yield from islice(node.itersiblings(preceding=True), 2)


def counts_rows(document: Document) -> bool:
    counts = stated(text for text, _ in lines(document.root))
    return any(count.strength > 1 and count.total > 1 for count in counts)


def is_at_end(position: tuple[int, int] | None) -> bool:
    return position is not None and position[0] >= position[1]


def stated_position(element: Element) -> tuple[int, int] | None:
    """The numbers of a "Page 2 of 9" beside the control."""
    outer = wrappers(element)[-1]
    before = list(islice(outer.itersiblings(preceding=True), 3))[::-1]
    parent = outer.getparent()
    said = [parent.text] if parent is not None and len(before) < 3 else []
    for sibling in (*before, outer, *islice(outer.itersiblings(), 3)):
        said += [shown_briefly(sibling, LONGEST_CAPTION), sibling.tail]
    match = _POSITION.search(collapse(" ".join(filter(None, said))))
    return (int(match[1]), int(re.sub(r"\D", "", match[2]))) if match else None


def follows_a_list(element: Element, around: frozenset[str]) -> bool:
    if not hint_set("aside_hints").isdisjoint(around):
        return False
    outer = wrappers(element)[-1]
    holder = outer.getparent()
    if _is_list(outer.getprevious()):
        return True
    return holder is not None and len(holder) < 4 and _is_list(holder.getprevious())


def _is_list(before: Element | None) -> bool:
    if before is None or before.tag == "p":
        return False
    while 0 < len(before) < 3:
        before = before[-1]
    alike = len(before) > 3 and before[1].tag == before[-1].tag != "p"
    return alike and len(shown(before[1])) > 25


def is_button(element: Element) -> bool:
    return element.tag in ("button", "input") or element.get("role") == "button"


def in_named_pager(element: Element, around: frozenset[str]) -> bool:
    if not hint_words("pager_hints").isdisjoint(around):
        return True
    near = list(islice(element.iterancestors(), 3))
    if any("pag" in (node.get("aria-label") or "").lower() for node in near):
        return True
    named = (n for n in (element, *near[:2]) if "page" in hints(n) and len(hints(n)) < 5)
    # The wrapper of a whole page has that name too.
    return any(node is element or shown_briefly(node, _LONGEST_PAGER) for node in named)
