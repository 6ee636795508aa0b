"""Telling from a page's plain HTML whether a form is as it was when it was rendered."""

from hashlib import blake2b

from deepcrawl.discovery.sightings import is_setting, path_of
from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.schema.model import Control, Form
from deepcrawl.submission.native import option_value


def fingerprint(document: Document, form: Form) -> str:
    """Empty if scripts make some of its fields or options, which could then change unseen."""
    names = {field.name or field.id for field in form.fields}
    controls = list(document.root.iter("input", "select", "textarea", "button"))
    owners = {_owner(control) for control in controls if _name(control) in names}
    controls = [control for control in controls if _owner(control) in owners]
    offered = {(_name(c), value) for c in controls for value, _ in _values(c)}
    for field in form.fields:
        name = field.name or field.id
        options = () if field.control is Control.TEXT else field.options
        if field.widget or any((name, option.value) not in offered for option in options):
            return ""
    if not names <= set(map(_name, controls)):
        return ""
    targets = sorted(
        (path_of(document.absolute(owner.get("action") or "")), owner.get("method", ""))
        for owner in owners
        if owner is not None
    )
    said = [(c.tag, c.get("type"), _name(c), c.get("required"), _values(c)) for c in controls]
    return blake2b(repr((targets, said)).encode(errors="replace"), digest_size=8).hexdigest()


def _name(control: Element) -> str:
    return control.get("name") or control.get("id") or ""


def _owner(control: Element) -> Element | None:
    return next(control.iterancestors("form"), None)


def _values(control: Element) -> list[tuple[str, bool]]:
    """Each value that the control can send, and whether it is chosen. Tokens are left out."""
    kind = input_type(control)
    if control.tag == "select":
        return [(option_value(o), o.get("selected") is not None) for o in control.iter("option")]
    if kind in ("checkbox", "radio"):
        return [(control.get("value", "on"), control.get("checked") is not None)]
    value = control.get("value", "")
    return [] if kind == "hidden" and not is_setting(_name(control), value) else [(value, True)]
