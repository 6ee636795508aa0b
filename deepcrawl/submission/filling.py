"""The actions with which a person would put a query's values into a form and send it."""

from collections.abc import Iterator, Set
from datetime import date

from deepcrawl.navigation.actions import Action, Check, Choose, Click, Enter, Fill
from deepcrawl.probing.fields import dates
from deepcrawl.probing.model import Values
from deepcrawl.schema.model import Control, DataType, Field, Form, Role


def filling(
    form: Form, values: Values, picked: Set[str] = frozenset()
) -> Iterator[Click | Fill | Choose | Check]:
    """`picked` are the keys of boxes that want one of their suggestions."""
    fields = {field.key: field for field in form.fields}
    opened = set()
    for key, wanted in values:
        field = fields[key]
        if field.opener and field.opener not in opened:
            opened.add(field.opener)
            yield Click(field.opener)
        if field.control is Control.TEXT:
            text = wanted[0] if wanted else ""
            day = day_in(field, text, form.language)
            yield Fill(field.xpath, text, key in picked, day.isoformat() if day else None)
        elif field.control is Control.SELECT:
            yield Choose(field.xpath, wanted)
        else:
            for option in field.options:
                on = option.value in wanted
                if on or field.control is Control.CHECKBOX or not wanted:
                    yield Check(option.xpath or field.xpath, on)


def sending(form: Form, values: Values) -> Action | None:
    """None if the form has nothing to press: its filters apply as they change."""
    if form.search_button:
        return Click(form.search_button.xpath)
    boxes = [
        field
        for field in form.fields
        if field.control is Control.TEXT
        and field.role is Role.FILTER
        and field.visible
        and field.input_type != "textarea"
    ]
    typed = [box for box in boxes if box.key in dict(values)]
    return Enter((typed or boxes)[0].xpath) if boxes else None


def day_in(field: Field, text: str, language: str) -> date | None:
    if field.data_type is not DataType.DATE:
        return None
    shown = dates.patterns_shown(field.date_format or field.placeholder, date.today())
    patterns = [*shown, *dates.usual_patterns(language)]
    return next(filter(None, (dates.read(text, pattern) for pattern in patterns)), None)
