"""Writing a site's own words into a wrapper, where they must not become syntax."""

import re
from collections.abc import Container, Iterable
from itertools import count

_SPIDERS_OWN = ("wrapper", "expr", "values")


def identifier(words: str, taken: Container[str]) -> str:
    """A name for a variable or a marker."""
    name = re.sub(r"\W+", "_", words).strip("_")[:60] or "value"
    name = f"_{name}" if name[0].isdigit() or name in _SPIDERS_OWN else name
    names = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def loading(url: str) -> str:
    return 'doc("' + url.replace('"', "%22").replace("${", "$%7B") + '")'


def paging(path: str, action: str, suffix: str = "") -> str:
    return f"/({path}/{{{action} /}})*{suffix}"


def assembled(steps: Iterable[str], predicates: Iterable[str] = ()) -> str:
    return "\n  ".join([*steps, *(f"  {predicate}" for predicate in predicates)]) + "\n"
