"""What an action means on the element that it meets, as plain data that can be replayed."""

import re
from collections.abc import Sequence

from deepcrawl.errors import UnfillableError
from deepcrawl.navigation.actions import Check, Choose, Click, Enter, Fill
from deepcrawl.oxpath.browsing.gestures import EnterFrame, Event, Submit, Typing
from deepcrawl.oxpath.evaluation.view import place_of
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.checks import CLICKS, LEAVE
from deepcrawl.results.document import Document, Element
from deepcrawl.results.text import collapse, shown
from deepcrawl.submission.native import request_on_click

Deed = Click | Fill | Choose | Check | Enter | Typing | Event | Submit | EnterFrame

TYPED_INTO = ("text", "search", "tel", "url", "email", "password", "number", "textarea")
_SET_AT_ONCE = ("date", "time", "month", "week", "datetime-local", "range", "color", "hidden")
_NOT_FILLED = ("submit", "image", "button", "reset", "file")
_SWITCH = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def kind_of(element: Element) -> str:
    """An input's type, else the element's name."""
    if element.tag != "input":
        return str(element.tag)
    kind = (element.get("type") or "").lower()
    known = (*TYPED_INTO, *_SET_AT_ONCE, *_NOT_FILLED, "checkbox", "radio")
    return kind if kind in known else "text"


def is_disabled(element: Element) -> bool:
    around = (element, *element.iterancestors("button", "fieldset", "select"))
    off = any(e.get("disabled") is not None for e in around)
    return off or element.get("aria-disabled") == "true"


def clicked(element: Element) -> Element:
    """The link or button that a click on the element works."""
    if element.tag in ("a", "area", "button", "input", "select", "textarea"):
        return element
    return next(element.iterancestors("a", "button"), element)


def link_of(action: tree.Action, element: Element, document: Document) -> str:
    """Where the action leads if it is a click on a plain link, or moves to an address."""
    if action.what in ("movetohref", "movetoframe"):
        attribute = "href" if action.what == "movetohref" else "src"
        if not (url := element.get(attribute) and document.absolute(element.get(attribute, ""))):
            raise UnfillableError(f"this <{element.tag}> has no web address in its {attribute}")
        return url
    link = clicked(element)
    if action.what not in CLICKS or link.tag != "a" or "javascript:" in link.get("href", "")[:20]:
        return ""
    sent = None if link.get("onclick") else request_on_click(document, link, "utf-8")
    return sent.url if sent and sent.method == "GET" else ""


def deeds_for(action: tree.Action, element: Element) -> Sequence[Deed]:
    place, what = place_of(element), action.what
    if (is_disabled(element) and isinstance(what, str)) or what == LEAVE:
        return ()
    match what:
        case tree.Number(digits):
            options = list(element.iter("option"))
            if element.tag != "select" or int(digits) >= len(options):
                raise UnfillableError(f"this <{element.tag}> has no option number {digits}")
            return (Choose(place, (_value(options[int(digits)]),)),)
        case tree.Literal(text):
            return _filling(element, text, action.options)
        case "check" | "uncheck":
            return (Check(place, what == "check"),)
        case "pressenter" | "submit":
            return (Submit(place) if element.tag == "form" else Enter(place),)
        case "enterframe":
            if element.tag not in ("iframe", "frame"):
                raise UnfillableError(f"a <{element.tag}> is no frame")
            return (EnterFrame(place),)
    if what not in CLICKS:
        return (Event(place, str(what)),)
    if (
        element.tag == "option"
        and (select := next(element.iterancestors("select"), None)) is not None
    ):
        return (Choose(place_of(select), (_value(element),)),)
    return (Click(place),)


def _filling(element: Element, text: str, options: tree.Options) -> Sequence[Deed]:
    place, kind = place_of(element), kind_of(element)
    if kind == "select":
        choices = {option: (shown(option), _value(option)) for option in element.iter("option")}
        chosen = _chosen(choices, text, several=element.get("multiple") is not None)
        return (Choose(place, tuple(map(_value, chosen))),)
    if kind in ("radio", "checkbox"):
        return _ticking(element, text)
    editable = element.get("contenteditable") not in (None, "false")
    is_slider = element.get("role") in ("slider", "spinbutton")
    is_left = options.pick or options.blur
    if is_left or kind in _SET_AT_ONCE or is_slider or element.get("readonly") is not None:
        entered = (Enter(place),) * text.endswith("\n")
        day = text if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else None  # for a calendar
        return (Fill(place, text.removesuffix("\n"), options.pick, day), *entered)
    if kind in TYPED_INTO or editable:
        entered = (Enter(place),) * (text.endswith("\n") and kind != "textarea")
        return (Typing(place, text.removesuffix("\n") if entered else text), *entered)
    if element.get("role") in ("combobox", "listbox") or element.get("aria-haspopup"):
        return (Choose(place, (text,)),)
    raise UnfillableError(f"a <{element.tag}> takes no text")


def _ticking(box: Element, text: str) -> Sequence[Deed]:
    """A text names buttons of the box's set, or says yes or no to a lone box."""
    root, name = next(box.iterancestors("form"), box.getroottree().getroot()), box.get("name")
    boxes = [b for b in root.iter("input") if b is box or (name and b.get("name") == name)]
    boxes = [other for other in boxes if kind_of(other) == kind_of(box)]
    if len(boxes) == 1 and text.lower() in _SWITCH:
        return (Check(place_of(box), _SWITCH[text.lower()]),)
    choices = {other: (label_of(other), other.get("value", "on")) for other in boxes}
    chosen = _chosen(choices, text, several=kind_of(box) == "checkbox")
    set_ones = chosen if kind_of(box) == "radio" else boxes
    return [Check(place_of(other), other in chosen) for other in set_ones]


def label_of(box: Element) -> str:
    root, name = box.getroottree().getroot(), box.get("id")
    labels = (label for label in root.iter("label") if name and label.get("for") == name)
    label = next(labels, next(box.iterancestors("label"), None))
    return collapse(box.tail or "") if label is None else shown(label)


def _chosen(choices: dict[Element, tuple[str, str]], text: str, several: bool) -> list[Element]:
    """By the text shown; failing that by the value sent; failing that whatever the case."""
    wanted = collapse(text)
    for side, fold in ((0, str), (1, str), (0, str.casefold), (1, str.casefold)):
        for choice, names in choices.items():
            if fold(names[side]) == fold(wanted):
                return [choice]
    if several and (not wanted or "," in wanted):
        return [c for part in wanted.split(",") if part for c in _chosen(choices, part, False)]
    offered = ", ".join(f"'{shown_text}'" for shown_text, _ in list(choices.values())[:8])
    more = ", …" * (len(choices) > 8)
    raise UnfillableError(f"'{wanted}' is not among the choices {offered}{more}")


def _value(option: Element) -> str:
    return option.get("value", collapse("".join(map(str, option.itertext()))))
