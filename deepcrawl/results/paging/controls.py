"""Links and buttons: what they say, where they lead, and whether they may be used."""

import re
from functools import cache
from itertools import islice
from urllib.parse import unquote

from deepcrawl.lexicon import phrases, table
from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.results.model import Step
from deepcrawl.results.text import hints, lines, shown, xpath_of

LONGEST_WIZARD = 600  # characters; a form that holds the list itself is longer
_BUTTON_TYPES = ("submit", "button", "image")
_ACTING_ATTRIBUTES = (
    *("data-confirm", "data-turbo-confirm", "hx-confirm"),
    *("hx-post", "hx-put", "hx-patch", "hx-delete"),
)
_COMMAND = re.compile(r"(?:^|[?&;])(?:\W|%40)?(?:action|do|cmd|op|act|mode|task)=([^&]*)", re.I)


@cache
def hint_words(name: str) -> frozenset[str]:
    return frozenset(table("paging")[name])


def is_control(element: Element) -> bool:
    tag = element.tag
    if tag == "input":
        return input_type(element) in _BUTTON_TYPES
    if tag == "a" and any(
        name == "href" or "click" in name or "data-" in name for name in element.attrib
    ):
        return True
    return tag == "button" or element.get("onclick") is not None or _has_control_role(element)


def _has_control_role(element: Element) -> bool:
    return element.get("role") in ("button", "link") or element.get("tabindex") == "0"


def caption(element: Element) -> str:
    if element.tag == "input":
        return (element.get("value") or element.get("alt") or "").strip()
    return shown(element)


def wrappers(element: Element) -> list[Element]:
    """The element and the few ancestors that hold nothing else."""
    found = [element]
    for parent in islice(element.iterancestors(), 2):
        if len(parent) > 1 or (parent.text or "").strip() or (found[-1].tail or "").strip():
            break
        found.append(parent)
    return found


def is_disabled(element: Element) -> bool:
    return any(
        node.get("disabled") is not None
        or node.get("aria-disabled") == "true"
        or not hint_words("disabled_hints").isdisjoint(_plain_classes(node))
        # Some pagers call every page but the present one inactive.
        or ("inactive" in _plain_classes(node) and element.get("href", "#") == "#")
        for node in wrappers(element)
    )


def _plain_classes(element: Element) -> set[str]:
    # A class such as "disabled:opacity-50" styles a state that the element need not be in.
    classes = (element.get("class") or "").lower().split()
    return {word for name in classes if ":" not in name for word in re.split("[-_]", name)}


def target(element: Element, document: Document) -> str | None:
    """Where a plain link leads; None when a script or a form decides."""
    href = (element.get("href") or "").strip()
    if element.tag not in ("a", "link") or not href or href.startswith("#"):
        return None
    return document.absolute(href) or None


def is_marked_as_writing(element: Element) -> bool:
    """Whether its attributes ask for a confirmation, or for another method than GET."""
    get = element.get
    href = get("href", "").lower()
    script = f"{get('onclick', '').lower()} {href if href.startswith('javascript:') else ''}"
    return (
        any(get(name) is not None for name in _ACTING_ATTRIBUTES)
        or (get("data-method") or get("data-turbo-method") or "get").lower() != "get"
        or "confirm" in script
    )


def is_unsafe(element: Element) -> bool:
    """Whether using it might change something: judged by its words and by what it calls."""
    said = [caption(element), element.get("title", ""), element.get("name", "")]
    form = next(element.iterancestors("form"), None) if element.tag != "a" else None
    action = "" if form is None else form.get("action")
    address = unquote(element.get("href") or element.get("formaction") or action or "")
    if form is not None and _is_wizard(form, address):
        return True
    said += _COMMAND.findall(address)
    unsafe = phrases("paging", "unsafe")
    if any(map(unsafe.within, said)) or element.get("data-method", "get").lower() != "get":
        return True
    segments = address.partition("?")[0].split("/")
    return any(phrases("paging", "unsafe_paths").equal(s.partition(".")[0]) for s in segments)


def _is_wizard(form: Element, address: str) -> bool:
    """A small form that posts what a person typed: its "Next" is a step of a booking or sign-up."""
    if form.get("method", "").lower() != "post":
        return False
    if sum(len(text) for text, _ in islice(lines(form), 200)) > LONGEST_WIZARD:
        return False
    kinds = set(map(input_type, form.iter("input")))
    last_segment = address.partition("?")[0].rstrip("/").rpartition("/")[2]
    typed = "text" in kinds or "radio" in kinds
    named = typed and phrases("paging", "wizards").within(last_segment)
    return named or not kinds.isdisjoint(("password", "email", "tel", "file"))


def canonical_address(url: str) -> str:
    """One spelling for the addresses that differ only in their parameters' order or a fragment."""
    address, _, query = unquote(url.partition("#")[0]).partition("?")
    return "&".join([address, *sorted(filter(None, query.split("&")))])


def hints_around(element: Element, levels: int) -> frozenset[str]:
    """The hints of the element and of so many of its ancestors."""
    nodes = (element, *islice(element.iterancestors(), levels))
    return frozenset().union(*(hints(node) for node in nodes if node.tag not in ("body", "html")))


def step_of(element: Element, document: Document) -> Step:
    text = caption(element) or element.get("aria-label") or element.get("title") or ""
    return Step(xpath_of(element), text, element.get("href"), target(element, document))
