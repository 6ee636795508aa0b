"""What counts as a change in the fields that a record's own page gave."""

from typing import Any

from deepcrawl.lexicon import phrases
from deepcrawl.results.cutting.kinds import kind_of


def steady_part(name: str, value: Any) -> Any:
    """The value without links, ages and counts of visitors; None if nothing is left."""
    if name == "_files":
        return sorted(file["sha256"] for file in value or ()) or None
    if not value or name.endswith("_url") or phrases("details", "passing").within(name):
        return None
    if isinstance(value, list):
        rows = ({n: steady_part(n, cell) for n, cell in row.items()} for row in value)
        return [{n: cell for n, cell in row.items() if cell} for row in rows]
    return "an age" if kind_of(value) == "age" else value
