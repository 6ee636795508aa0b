"""What the options of a list stand for: everything, a real value, or a number."""

import re
from collections.abc import Sequence
from dataclasses import replace

from deepcrawl.lexicon import fold
from deepcrawl.probing.fields.words import known, number_in
from deepcrawl.schema.model import Control, Field, Option


def is_lone_checkbox(field: Field) -> bool:
    """It says yes or no, where several of one name are a list."""
    return field.control is Control.CHECKBOX and len(field.options) == 1


def is_any(option: Option, owner: Field) -> bool:
    """Whether an option selects nothing: 'All makes', 'Choose one' or a blank."""
    text = fold(option.text)
    if not option.value.strip() or known("any_option").equal(text):
        return True
    if known("no_value").equal(text) or owner.options[:1] not in ((), (option,)):
        return False
    words = text.split()
    prompt = not words or known("any_start").equal(words[0])
    return prompt or (text == fold(owner.label or "") and len(owner.options) > 1)


def real_options(options: Sequence[Option], owner: Field) -> tuple[Option, ...]:
    owner = replace(owner, options=tuple(options))
    return tuple({o.value: o for o in options if not o.disabled and not is_any(o, owner)}.values())


def numbered(owner: Field) -> dict[str, float]:
    """The numbers that the options of a list stand for, by value."""
    options = real_options(owner.options, owner)
    by_value = {o.value: float(o.value) for o in options if re.fullmatch(r"-?\d+(\.\d+)?", o.value)}
    by_text = {o.value: float(n) for o in options if (n := number_in(o.text)) is not None}
    suffixed = any(re.search(r"\d\s?[kKM]\b", option.text) for option in options)
    return by_value if by_value and (suffixed or not by_text) else by_text
