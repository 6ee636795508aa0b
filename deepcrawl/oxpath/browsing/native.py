"""Deeds on a page without scripts, done with no browser."""

from collections.abc import Sequence

from lxml import etree

from deepcrawl.navigation.actions import Check, Choose, Click, Enter, Fill
from deepcrawl.navigation.page import HttpPage
from deepcrawl.oxpath.browsing.deeds import TYPED_INTO, Deed, clicked, is_disabled, kind_of
from deepcrawl.oxpath.browsing.gestures import Event, Submit, Typing
from deepcrawl.oxpath.browsing.screen import Screen
from deepcrawl.oxpath.evaluation.view import place_of
from deepcrawl.results.document import Element

_UNCHECKED = ("text", "search", "tel", "password", "textarea", "hidden")


def only_sets_a_control(deed: Deed, element: Element) -> bool:
    """Then the page stays as it is, and the deed can wait until its form is sent."""
    if isinstance(deed, Click):
        return kind_of(element) in (*TYPED_INTO, "checkbox", "radio", "select")
    return isinstance(deed, Typing | Fill | Choose | Check | Event)


async def sent_natively(screen: Screen, deeds: Sequence[Deed]) -> HttpPage | None:
    """The answer to the form that the last deed sends; None if it takes a browser."""
    page = HttpPage(screen.visit, screen.source, ())  # its own tree, to hold the values
    *setting, sending = (*screen.deeds, *deeds)
    for deed in setting:
        (element,) = page.select(deed.xpath)
        if is_disabled(element) or not _takes(element, deed):
            return None
        if (action := _as_setting(deed, element)) and not await page.try_act(action):
            return None
    button = _button(page.select(sending.xpath)[0], sending)
    form = next(button.iterancestors("form"), None) if button is not None else None
    if button is None or (form is not None and _lacks_a_value(form)):
        return None
    return await page.try_act(Click(place_of(button)))


def _as_setting(deed: Deed, element: Element) -> Fill | Choose | Check | None:
    match deed:
        case Typing(xpath, text):
            return Fill(xpath, text)
        case Click(xpath) if kind_of(element) in ("checkbox", "radio"):
            return Check(xpath, kind_of(element) == "radio" or element.get("checked") is None)
        case Fill() | Choose() | Check():
            return deed
    return None


def _takes(box: Element, deed: Deed) -> bool:
    """Whether a browser would surely keep the text and let it be sent."""
    if not isinstance(deed, Typing | Fill):
        return True
    text, kind, get = deed.text, kind_of(box), box.get
    lengths = [get("minlength") or "0", get("maxlength") or str(len(text))]
    if get("pattern") or get("step") or ("\n" in text and kind != "textarea"):
        return False
    if kind == "number":
        bounds = [get("min") or text, text, get("max") or text]
    elif kind == "date":
        bounds = [day.replace("-", "") for day in (get("min") or text, text, get("max") or text)]
        bounds *= len(text) == 10 and text[4] == text[7] == "-"
    else:
        bounds = [lengths[0], str(len(text)), lengths[1]] * (kind in _UNCHECKED)
    numbers = [int(bound) for bound in bounds if bound.isdecimal() and len(bound) < 20]
    return len(numbers) == 3 and numbers == sorted(numbers)


def _lacks_a_value(form: Element) -> bool:
    for control in form.iter("input", "select", "textarea"):
        if control.get("required") is None or is_disabled(control):
            continue
        if control.tag == "select":
            chosen = [o for o in control.iter("option") if o.get("selected") is not None]
            filled = any(option.get("value", "text") for option in chosen)
        elif kind_of(control) in ("checkbox", "radio"):
            filled = control.get("checked") is not None
        else:
            filled = bool(control.get("value") or control.text)
        if not filled:
            return True
    return False


def _button(element: Element, deed: Deed) -> Element | None:
    """The button that the deed presses. A form that is sent with none gets a nameless one."""
    if isinstance(deed, Click):
        return clicked(element)
    if isinstance(deed, Submit):
        return etree.SubElement(element, "button")
    form = next(element.iterancestors("form"), None)
    if not isinstance(deed, Enter) or form is None or kind_of(element) not in TYPED_INTO[:-1]:
        return None
    for control in form.iter("input", "button"):
        if control.get("type", "submit" * (control.tag == "button")).lower() in ("submit", "image"):
            return None if is_disabled(control) else control
    is_alone = sum(kind_of(box) in TYPED_INTO for box in form.iter("input")) == 1
    return etree.SubElement(form, "button") if is_alone else None
