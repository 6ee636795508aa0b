"""What a browser sends for a click, by the HTML standard, where no script has a say."""

import re
from urllib.parse import urldefrag, urlencode, urljoin

from w3lib.encoding import resolve_encoding

from deepcrawl.navigation.actions import Check, Choose, Fill
from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.submission.exchange import Sent
from deepcrawl.submission.multipart import BOUNDARY, write_multipart

Pairs = list[tuple[str, str]]

_POSTBACK = re.compile(
    r"""(?:javascript:)?\s*__doPostBack\(\s*['"]([^'"]*)['"]\s*,\s*['"]([^'"]*)['"]\s*\)"""
)
_NOT_SENT = frozenset({"submit", "image", "button", "reset", "file"})
_TABLE_PARTS = frozenset({"table", "tbody", "thead", "tfoot", "tr"})
_HANDLERS = ("onclick", "onchange", "oninput", "onkeyup", "onblur")
_LINE_END = re.compile(r"\r\n|\r|\n")


def request_on_click(document: Document, element: Element, encoding: str) -> Sent | None:
    script = element.get("onclick") or element.get("href") or ""
    if postback := _POSTBACK.match(script):
        event = dict(zip(("__EVENTTARGET", "__EVENTARGUMENT"), postback.groups(), strict=True))
        form = _owner(document, element)
        if form is None:
            return None
        pairs = [pair for pair in _entries(document, form, None) if pair[0] not in event]
        return _request(document, form, None, [*event.items(), *pairs], encoding)
    if element.get("onclick") is not None:
        return None
    if element.tag == "a":
        url = "" if script.startswith("#") else document.absolute(script)
        return Sent("GET", url, {"referer": document.url}) if script and url else None
    form = _owner(document, element)
    if form is None or input_type(element) not in ("submit", "image"):
        return None
    return _request(document, form, element, _entries(document, form, element), encoding)


def set_control(document: Document, element: Element, action: Fill | Choose | Check) -> bool:
    """Give a control its value in the tree; False if it takes a browser."""
    if any(element.get(handler) is not None for handler in _HANDLERS):
        return False
    match action:
        case Fill(text=text, pick=False) if element.tag == "textarea":
            element.text = text
        case Fill(text=text, pick=False) if element.tag == "input":
            element.set("value", text)
        case Choose(values=values) if element.tag == "select":
            options = list(element.iter("option"))
            if not set(values) <= set(map(option_value, options)):
                return False
            for option in options:
                _flag(option, "selected", option_value(option) in values)
        case Check(on=on) if input_type(element) in ("checkbox", "radio"):
            if input_type(element) == "radio":
                for other in document.root.iter("input"):
                    if other.get("name") == element.get("name"):
                        _flag(other, "checked", False)
            _flag(element, "checked", on)
        case _:
            return False
    return True


def _flag(element: Element, name: str, on: bool) -> None:
    if on:
        element.set(name, "")
    elif name in element.attrib:
        del element.attrib[name]


def _owner(document: Document, control: Element) -> Element | None:
    if (named := control.get("form")) is not None:
        return next((f for f in document.root.iter("form") if f.get("id") == named), None)
    if (around := next(control.iterancestors("form"), None)) is not None:
        return around
    # A form opened between a table's rows stays empty, and owns the controls that follow it.
    before = control.xpath("preceding::form[1]")
    form = before[0] if isinstance(before, list) and before else None
    if not isinstance(form, Element) or (parent := form.getparent()) is None:
        return None
    return form if parent.tag in _TABLE_PARTS else None


def _entries(document: Document, form: Element, submitter: Element | None) -> Pairs:
    pairs: Pairs = []
    for control in document.root.iter("input", "select", "textarea", "button"):
        name, kind = control.get("name") or "", input_type(control)
        if control is submitter and kind == "image":
            pairs += [(f"{name}.{axis}".lstrip("."), "0") for axis in "xy"]
        elif not name or (kind in _NOT_SENT and control is not submitter):
            continue
        elif _owner(document, control) is form and not _is_disabled(control):
            pairs += [(name, _LINE_END.sub("\r\n", value)) for value in _values(control, kind)]
    return pairs


def _is_disabled(control: Element) -> bool:
    return any(e.get("disabled") is not None for e in (control, *control.iterancestors("fieldset")))


def _values(control: Element, kind: str) -> list[str]:
    if control.tag == "textarea":
        return [control.text or ""]
    if control.tag == "select":
        options = [o for o in control.iter("option") if o.get("disabled") is None]
        marked = [o for o in control.iter("option") if o.get("selected") is not None]
        if control.get("multiple") is None:
            marked = marked[-1:] or options[:1]
        return [option_value(option) for option in marked if option in options]
    if kind in ("checkbox", "radio"):
        return [control.get("value", "on")] if control.get("checked") is not None else []
    return [control.get("value", "")]


def option_value(option: Element) -> str:
    return option.get("value", " ".join("".join(map(str, option.itertext())).split()))


def _request(
    document: Document, form: Element, submitter: Element | None, pairs: Pairs, encoding: str
) -> Sent:
    def attribute(name: str) -> str:
        own = submitter.get(f"form{name}") if submitter is not None else None
        return (own or form.get(name) or "").strip()

    action = attribute("action")
    url = urldefrag(urljoin(document.base_url, action) if action else document.url).url
    accepted = (form.get("accept-charset") or "").replace(",", " ").split()
    encoding = next(filter(None, map(resolve_encoding, accepted)), encoding)
    headers = {"referer": document.url}
    encoded = urlencode(pairs, safe="*", encoding=encoding, errors="xmlcharrefreplace")
    if attribute("method").lower() != "post":
        return Sent("GET", f"{url.partition('?')[0]}?{encoded}", headers)
    if attribute("enctype").lower() != "multipart/form-data":
        headers["content-type"] = "application/x-www-form-urlencoded"
        return Sent("POST", url, headers, encoded.encode())
    headers["content-type"] = f"multipart/form-data; boundary={BOUNDARY}"
    body = write_multipart(pairs).encode(encoding, "xmlcharrefreplace")
    return Sent("POST", url, headers, body)
