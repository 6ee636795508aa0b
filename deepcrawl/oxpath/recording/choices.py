"""From an element that the user points at to ranked ways of naming it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from deepcrawl.oxpath.authoring.cells import TEXT
from deepcrawl.oxpath.authoring.lists import record_paths
from deepcrawl.oxpath.authoring.pagers import next_paths
from deepcrawl.oxpath.authoring.paths import Candidate, paths_in_record, selected, unique_paths
from deepcrawl.oxpath.evaluation.view import View
from deepcrawl.oxpath.recording.changes import ChangedPages
from deepcrawl.results.document import Element
from deepcrawl.results.record import dress_of
from deepcrawl.results.text import shown

_MOST_TRIED = 25
_MOST_OFFERED = 5
_MOST_RECORDS = 30  # on which a value's paths are tried


@dataclass(frozen=True, slots=True)
class Choice:
    path: str
    breaks: list[str]  # the changes to the page that it would not survive
    matches: int = 1
    value: str = ""  # what a marker takes from the node


def for_action(element: Element, view: View) -> list[Choice]:
    return _sturdiest(unique_paths(element, view), ChangedPages(view, element))


def for_next(control: Element, view: View) -> list[Choice]:
    """A path that merely counts elements would match something on the last page too."""
    paths = next_paths([(view, control)])
    near = [path for path in paths if path.cost <= paths[0].cost + 2.5]
    return _sturdiest(near, ChangedPages(view, control))


def for_record(element: Element, view: View, known: Sequence[Sequence[Element]]) -> list[Choice]:
    """`known` are the records that the `forms` spider would read here."""
    line = {element, *element.iterancestors()}
    lists = [[record[0] for record in known]] * any(line.intersection(record) for record in known)
    lists += [alike for alike in _lists_around(element) if alike not in lists]
    choices: list[Choice] = []
    for records in (lists or [[element]])[:3]:
        paths = record_paths([(view, records)])
        best = _sturdiest(paths, ChangedPages(view, records[0]))[: 2 if choices else 3]
        choices += [Choice(c.path, c.breaks, len(selected(c.path, view))) for c in best]
    return choices


def for_value(
    element: Element, view: View, record: Element, records: Sequence[Element]
) -> list[Choice]:
    """First those that give the most records exactly one value."""
    changed, tried = ChangedPages(view, element), [record, *records[:_MOST_RECORDS]]
    choices = []
    near = [path for _, path in paths_in_record(element, record, view)[:_MOST_TRIED]]
    deep = [f".//{path}" for path in near if re.fullmatch(r"\w+[.#][\w-]+", path)]
    for path in (*near, *deep):
        if selected(path, view, record) == [element]:
            matches = sum(len(selected(path, view, other)) == 1 for other in records)
            choices.append(Choice(path, changed.breaking(path, [*dict.fromkeys(tried)]), matches))
    choices.sort(key=lambda choice: (-choice.matches, len(choice.breaks)))
    values = [TEXT] * bool(shown(element))
    values += [f"qualify-url(@{name})" for name in ("href", "src") if element.get(name)]
    first, *others = values or [TEXT]
    pairs = [(choice, first) for choice in choices[:_MOST_OFFERED]]
    pairs += [(choice, value) for choice in choices[:1] for value in others]
    return [Choice(c.path, c.breaks, c.matches, value) for c, value in pairs]


def _sturdiest(candidates: Iterable[Candidate], changed: ChangedPages) -> list[Choice]:
    tried = list(candidates)[:_MOST_TRIED]
    choices = [Choice(path, changed.breaking(path)) for _, path in tried]
    # Each change that breaks a path counts as much as one step down in how telling it is.
    order = {path: cost for cost, path in tried}
    return sorted(choices, key=lambda c: order[c.path] + 2 * len(c.breaks))[:_MOST_OFFERED]


def _lists_around(element: Element) -> Iterator[list[Element]]:
    """The element or an ancestor with its like siblings. Those that hold several values first."""
    lists = []
    for node in (element, *element.iterancestors()):
        if (parent := node.getparent()) is not None and node.tag not in ("td", "th"):
            alike = [e for e in parent.iterchildren(node.tag) if dress_of(e) == dress_of(node)]
            lists += [(len(node) < 2, alike)] * (len(alike) > 1)
    return (alike for _, alike in sorted(lists, key=lambda pair: pair[0]))
