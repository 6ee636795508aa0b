"""On the last page of one category, "Next" may lead into another. That is no step of the query."""

from urllib.parse import parse_qs, unquote, urlsplit

from deepcrawl.probing.model import Values
from deepcrawl.schema.model import Form, Role


class Bounds:
    def __init__(self, form: Form, values: Values) -> None:
        given = dict(values)
        # For each list: its name, what the query chose, and its other options.
        self._choices = [
            (field.name, own, {option.value for option in field.options} - own - {""})
            for field in form.fields
            if field.role is Role.FILTER and not field.bound and field.options
            if (own := set(given.get(field.key, ())) - {""})
        ]

    def are_crossed(self, here: str, there: str) -> bool:
        if not self._choices:
            return False
        pairs = parse_qs(urlsplit(there).query)
        before, after = _words_in_path(here), _words_in_path(there)
        return any(
            (others.intersection(sent := pairs.get(name, ())) and own.isdisjoint(sent))
            or (own & (before - after) and others & (after - before))
            for name, own, others in self._choices
        )


def _words_in_path(url: str) -> set[str]:
    """A number there may as well be the page's."""
    return {part for part in unquote(urlsplit(url).path).split("/") if not part.isdecimal()}
