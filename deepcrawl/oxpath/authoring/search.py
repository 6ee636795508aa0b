"""The steps of a wrapper that fill a learned form and send it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from deepcrawl.errors import InputError
from deepcrawl.lexicon import fold, phrases
from deepcrawl.navigation.actions import Click, Enter
from deepcrawl.oxpath.authoring.learned import Asked, Learned
from deepcrawl.oxpath.authoring.paths import is_quotable, unique_paths
from deepcrawl.oxpath.authoring.spelling import identifier, paging
from deepcrawl.oxpath.evaluation.view import View
from deepcrawl.oxpath.language.printer import quoted
from deepcrawl.probing.describe import shown
from deepcrawl.probing.fields.option_values import is_lone_checkbox
from deepcrawl.probing.fields.words import title
from deepcrawl.results.document import Element
from deepcrawl.results.paging.controls import caption
from deepcrawl.results.text import shown_briefly
from deepcrawl.schema.model import Control, Field, Role
from deepcrawl.submission.filling import sending

Chosen = tuple[str, ...]

_LONGEST_BANNER = 3000


@dataclass(frozen=True, slots=True)
class _Setting:
    field: Field
    variable: str  # none if every search sets it alike
    first: Chosen | None  # what it is set to before any variable


class Search:
    def __init__(self, learned: Learned, opening: list[str], page: View) -> None:
        """The steps of `opening` lead to `page`, which shows the form."""
        self._opening = opening
        self._learned = learned
        self._form = learned.recipe.form
        self._page = page
        self._fields = {field.key: field for field in self._form.fields}
        self._settings = [_Setting(self._fields[k], "", v) for k, v in learned.recipe.always]
        # The longest query has the fields in an order that works for dependent lists.
        queries = sorted(learned.queries, key=lambda query: -len(query.values))
        for key in dict.fromkeys(key for query in queries for key, _ in query.values):
            self._settings.append(self._setting(self._fields[key]))

    @property
    def lines(self) -> list[str]:
        lines, opened = list(self._opening), {""}
        for setting in self._settings:
            field = setting.field
            steps = [*self._setting_to(field, setting.first)] if setting.first is not None else []
            if setting.variable:
                steps.append(self._typing(field, f"${setting.variable}"))
            if steps and field.opener not in opened:
                opened.add(field.opener)
                lines.append(self._step(field.opener, "click"))
            lines += steps
        send = sending(self._form, tuple((s.field.key, ()) for s in self._settings))
        if isinstance(send, Click | Enter):
            lines.append(
                self._step(send.xpath, "click" if isinstance(send, Click) else "pressenter")
            )
        return lines

    def row(self, query: Asked) -> dict[str, str]:
        """The variables' values that ask the query again."""
        given, row = dict(query.values), {}
        for setting in self._settings:
            field, held = setting.field, setting.first
            chosen = given.get(field.key, field.default)
            is_held = chosen == held or (held is None and field.key not in given)
            row[setting.variable] = "" if is_held else _text(field, chosen)
        row.pop("", None)
        return row

    def _setting(self, field: Field) -> _Setting:
        queries = self._learned.queries
        if field.role is not Role.FILTER:  # another order may have been tried only as a check
            queries = [query for query in queries if query.records] or queries
        used = Counter(dict(query.values).get(field.key, field.default) for query in queries)
        usual = used.most_common(1)[0][0]
        labelled = {chosen: shown(self._form, ((field.key, chosen),)) for chosen in used}
        is_mode = field.control in (Control.RADIO, Control.CHECKBOX) and len(queries) > 1
        is_fixed = len(used) == 1 and (is_mode or not labelled[usual])
        if (is_fixed or field.role in (Role.PAGE_SIZE, Role.LAYOUT)) and is_quotable(
            _text(field, usual)
        ):
            return _Setting(field, "", usual)
        (label,) = shown(self._form, ((field.key, ("?",)),)) or (title(field),)
        variable = identifier(fold(label), {setting.variable for setting in self._settings})
        # An empty variable leaves the field alone, so one that queries empty is emptied first.
        blanks = (c for c in used if not labelled[c] and (field.role is Role.FILTER or not any(c)))
        return _Setting(field, variable, next((c for c in blanks if c != field.default), None))

    def _setting_to(self, field: Field, chosen: Chosen) -> Iterator[str]:
        if tuple(filter(None, chosen)) == tuple(filter(None, field.default)):
            return
        if field.control in (Control.TEXT, Control.SELECT):
            yield self._typing(field, quoted(_text(field, chosen)))
            return
        for option in field.options:
            on = option.value in chosen
            if on != (option.value in field.default) and (on or field.control is Control.CHECKBOX):
                yield self._step(option.xpath or field.xpath, "check" if on else "uncheck")

    def _typing(self, field: Field, value: str) -> str:
        is_set = field.control in (Control.RADIO, Control.CHECKBOX)
        xpath = (is_set and field.options[0].xpath) or field.xpath
        box = self._element(xpath)
        if field.key in self._learned.picked:
            value += " [pick]"
        elif box is not None and box.tag == "input" and box.get("role") == "combobox":
            value += " [blur]"
        return self._step(xpath, value)

    def _step(self, xpath: str, action: str) -> str:
        if (element := self._element(xpath)) is not None:
            xpath = unique_paths(element, self._page)[0].path
        return f"{xpath}/{{{action} /}}"

    def _element(self, xpath: str) -> Element | None:
        """None if it appears only as the form is filled."""
        if " >> " in xpath:
            raise InputError("The form is inside a shadow root, where no XPath reaches.")
        found = self._page.document.root.xpath(xpath)
        return (
            found[0]
            if isinstance(found, list) and found and isinstance(found[0], Element)
            else None
        )


def declining(page: View) -> list[str]:
    """The step that refuses a consent banner if it shows, as the `forms` spider does."""
    for button in page.document.root.iter("button", "a", "input"):
        text, around = caption(button), islice(button.iterancestors(), 5)
        banners = (
            shown_briefly(e, _LONGEST_BANNER) for e in around if e.tag not in ("body", "html")
        )
        is_refusal = len(text) <= 50 and phrases("widgets", "decline").within(text)
        if is_refusal and any(map(phrases("widgets", "consent").within, banners)):
            return [paging(unique_paths(button, page)[0].path, "click", "{0,1}[last()]")]
    return []


def _text(field: Field, chosen: Chosen) -> str:
    if is_lone_checkbox(field):
        return "yes" if chosen else "no"
    options = () if field.control is Control.TEXT else field.options
    counts = Counter(option.text for option in options)
    texts = {o.value: o.text for o in options if o.text and counts[o.text] == 1}
    return ", ".join(texts.get(value, value) for value in chosen)
