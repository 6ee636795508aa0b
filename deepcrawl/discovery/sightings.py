"""Telling when two forms are one, and which pages need the browser."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from hashlib import blake2b
from urllib.parse import parse_qsl, urlsplit

from deepcrawl.lexicon import phrases
from deepcrawl.navigation.urls import looks_random, without_secrets
from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.schema.model import Control, Form, Kind, Role

_NO_INPUT = frozenset({"hidden", "submit", "button", "image", "reset"})
_SHORT_VALUE = re.compile(r"(?!\d{4}-\d\d-)[\w .:-]{1,40}")  # and no date
_SHELL_TEXT = 400


@dataclass
class Sighting:
    """A form, where it was first met."""

    id: str
    url: str
    form: Form
    page_text: str
    today: date | None = None  # by the page's own clock
    pages: set[str] = field(default_factory=set)  # the paths of all the pages that show it
    fingerprint: str = ""  # of the form in the page's plain HTML; empty if scripts make it

    @property
    def filters(self) -> int:
        return sum(f.role is Role.FILTER and f.visible for f in self.form.fields)

    @property
    def keywords_only(self) -> bool:
        filters = [f for f in self.form.fields if f.role is Role.FILTER and f.visible]
        return len(filters) == 1 and filters[0].control is Control.TEXT

    @property
    def shape(self) -> tuple[str, ...]:
        return _shape(self.form)

    def without_session(self) -> Sighting:
        """As it may be stored."""
        hidden = tuple(pair for pair in self.form.hidden if not pair[1] or is_setting(*pair))
        form = replace(self.form, hidden=hidden, action=without_secrets(self.form.action))
        return replace(self, url=without_secrets(self.url), form=form, today=None)

    def shares_target(self, other: Sighting) -> bool:
        """Whether both are sent to one place, with nothing hidden to choose different data."""
        mine, theirs = dict(_settings(self.form)), dict(_settings(other.form))
        return (
            self.form.index is not None
            and self.form.method == other.form.method
            and path_of(self.form.action) == path_of(other.form.action)
            and all(theirs.get(name, value) == value for name, value in mine.items())
        )


def path_of(url: str) -> str:
    parts = urlsplit(without_secrets(url))
    return parts.path + (f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else "")


def form_id(site_name: str, form: Form, page_url: str) -> str:
    """The same wherever the form stands, whatever its tokens."""
    names, searches = _shape(form), form.kind is Kind.SEARCH
    action = path_of(page_url if form.index is None else form.action)
    # A login box may post to whichever page shows it, and a header's scripted box to none.
    if not searches or (form.index is None and len(names) == 1):
        action = ""
    settings = _settings(form) if searches else ()
    named = repr((site_name, form.kind.value, form.method, action, names, settings))
    return blake2b(named.encode(errors="replace"), digest_size=4).hexdigest()


def _shape(form: Form) -> tuple[str, ...]:
    return tuple(sorted(f.name or f.label or f.placeholder for f in form.fields if f.visible))


def _settings(form: Form) -> tuple[tuple[str, str], ...]:
    return _choosing(form.hidden, form.action, form.method)


def _choosing(
    hidden: Iterable[tuple[str, str]], action: str, method: str
) -> tuple[tuple[str, str], ...]:
    """A POST keeps its action's query: index.php?module=permits."""
    own = parse_qsl(urlsplit(action).query) if method.upper() == "POST" else ()
    return tuple(sorted(pair for pair in (*hidden, *own) if is_setting(*pair)))


def is_setting(name: str, value: str) -> bool:
    """Whether a hidden value chooses what is searched: a word, not a token or an address."""
    return bool(
        _SHORT_VALUE.fullmatch(value)
        and not looks_random(value)
        and not phrases("links", "context").within(name)
        and not re.search("token|csrf|nonce|^__", name, re.IGNORECASE)
    )


def signatures(document: Document, likely: bool) -> set[tuple[str, ...]]:
    """One for each group of controls in the HTML. A page with no new one need not be rendered.

    `likely` says that the page was reached by a link to a search.
    """
    groups: dict[Element | None, list[str]] = {}
    for control in document.root.iter("input", "select", "textarea"):
        if input_type(control) not in _NO_INPUT:
            form = next(control.iterancestors("form"), None)
            groups.setdefault(form, []).append(control.get("name") or control.get("id") or "")
    # A lone box often carries the name of the page that shows it, which chooses nothing.
    return {
        (_action(document, form, likely or len(names) > 1), *sorted(set(names)))
        for form, names in groups.items()
    }


def _action(document: Document, form: Element | None, with_settings: bool) -> str:
    if form is None or "password" in map(input_type, form.iter("input")):
        return ""
    action = document.absolute(form.get("action") or document.url)
    inputs = (i for i in form.iter("input") if input_type(i) == "hidden")
    hidden = ((i.get("name", ""), i.get("value", "")) for i in inputs)
    settings = _choosing(hidden, action, form.get("method", "")) if with_settings else ()
    return f"{path_of(action)} {settings}"


def is_shell(document: Document) -> bool:
    """Whether the page's content is yet to be drawn by its scripts."""
    shown = document.root.xpath("//body//text()[not(ancestor::script or ancestor::style)]")
    return len("".join("".join(map(str, shown)).split())) < _SHELL_TEXT  # type: ignore[arg-type]
