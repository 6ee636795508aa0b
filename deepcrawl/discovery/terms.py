"""Finding a disclaimer that has to be accepted before a search."""

from dataclasses import dataclass
from itertools import islice

from deepcrawl.lexicon import phrases
from deepcrawl.navigation.actions import Action, Check, Click
from deepcrawl.results.document import Document, Element, input_type
from deepcrawl.results.paging.controls import caption
from deepcrawl.results.text import shown, xpath_of
from deepcrawl.schema.model import Control, Field

_QUOTED = 400
_TYPED = ("text", "search", "email")


@dataclass(frozen=True, slots=True)
class Terms:
    url: str
    text: str
    acceptance: tuple[Action, ...]

    def __str__(self) -> str:
        text = self.text if len(self.text) <= _QUOTED else f"{self.text[:_QUOTED]}…"
        return (
            f'{self.url} asks you to accept terms first: "{text}" '
            "If you accept them, add -a accept_terms=true"
        )


def terms_on(document: Document) -> Terms | None:
    for control in document.root.iter("button", "input", "a"):
        if control.tag == "input" and input_type(control) not in ("submit", "button"):
            continue
        words = caption(control)
        accepts = len(words) < 60 and phrases("links", "accept").within(words)
        if not accepts and not phrases("links", "proceed").equal(words):
            continue
        for block in islice(control.iterancestors(), 4):
            text = shown(block)
            if _asks_for_input(block) or phrases("widgets", "consent").within(text[:600]):
                break
            boxes = [box for box in block.iter("input") if input_type(box) == "checkbox"]
            ticks = boxes and phrases("links", "accept").within(text)
            if phrases("links", "terms").within(text) and (accepts or ticks):
                actions: list[Action] = [Check(xpath_of(box)) for box in boxes]
                return Terms(document.url, _fullest(block), (*actions, Click(xpath_of(control))))
    return None


def accepts_terms(field: Field) -> bool:
    """Whether it is a search form's own "I accept the terms" box."""
    words = f"{field.label or ''} {' '.join(option.text for option in field.options)}"
    return (
        field.control is Control.CHECKBOX
        and phrases("links", "accept").within(words)
        and phrases("links", "terms").within(words)
    )


def _asks_for_input(block: Element) -> bool:
    fields = block.iter("input", "select", "textarea")
    return any(field.tag != "input" or input_type(field) in _TYPED for field in fields)


def _fullest(block: Element) -> str:
    parent = block.getparent()
    return shown(block if parent is None or len(shown(block)) > 150 else parent)
