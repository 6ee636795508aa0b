"""Paths that select the records of example pages, and nothing else."""

from collections import Counter
from collections.abc import Iterator, Sequence

from deepcrawl.oxpath.authoring.paths import (
    BY_PLACE,
    PLAIN_NAME,
    Candidate,
    anchors,
    named_steps,
    ranked,
    selected,
    steps_down,
    tag_of,
)
from deepcrawl.oxpath.evaluation.view import View
from deepcrawl.results.document import Element

Wanted = Sequence[tuple[View, Sequence[Element]]]

_MOST_FILTERS = 3
_MOST_CHILDREN = 30


def record_paths(pages: Wanted) -> list[Candidate]:
    """The paths that are wrong least often. None misses a record if any can do without."""
    wanted = {element for _, elements in pages for element in elements}
    traits = {element: _traits(element) for element in wanted}
    always = frozenset.intersection(*traits.values())
    ever = frozenset().union(*traits.values())
    firsts = [elements[0] for _, elements in pages if elements]
    judged = []
    for cost, path in ranked(path for first in firsts[:3] for path in _wide_paths(first)):
        found = {element for view, _ in pages for element in selected(path, view)}
        traits |= {element: _traits(element) for element in found - traits.keys()}
        filters, left = _filters([traits[stray] for stray in found - wanted], always, ever)
        candidate = Candidate(cost + len(filters), path + "".join(f"[{f}]" for f in filters))
        judged.append((left + 2 * len(wanted - found), candidate))
    fewest = min(errors for errors, _ in judged)
    return ranked(candidate for errors, candidate in judged if errors == fewest)


def _wide_paths(record: Element) -> Iterator[Candidate]:
    tag, parent = tag_of(record), record.getparent()
    own = [step for step in named_steps(record) if "#" not in step.path]
    yield from (Candidate(cost, f"//{step}") for cost, step in own)
    if parent is None:
        yield Candidate(0, "/html")
        return
    for ancestor, (cost, anchor) in anchors(record):
        between = [*record.iterancestors()]
        between = between[: between.index(ancestor)]
        down = "".join(f"{tag_of(e)}/" for e in reversed(between)) if len(between) < 3 else "/"
        yield Candidate(cost + 0.5, f"//{anchor}/{down}{tag}")
        yield from (Candidate(cost + c, f"//{anchor}//{step}") for c, step in own)
    yield Candidate(BY_PLACE, f"//{tag_of(parent)}/{tag}")
    root = record.getroottree().getroot()
    yield Candidate(2 * BY_PLACE, f"/html/{steps_down(root, parent)}/{tag}")


def _traits(element: Element) -> frozenset[str]:
    """Conditions that hold for it."""
    traits = {f"@{name}" for name in map(str, element.attrib) if PLAIN_NAME.fullmatch(name)}
    traits |= {f"self::{step}" for _, step in named_steps(element) if "[" not in step}
    children = list(element.iterchildren("*"))[:_MOST_CHILDREN]
    for tag, count in Counter(map(tag_of, children)).items():
        traits |= {tag, *(f"{tag}[{place}]" for place in range(2, count + 1))}
    for child in children:
        tag = tag_of(child)
        traits |= {step for _, step in named_steps(child) if "[" not in step}
        traits |= {f"{tag}/{tag_of(inner)}" for inner in child.iterchildren("*")}
        traits |= {f"{tag}/@colspan"} if child.get("colspan") else set()
    if next(element.itersiblings(element.tag, preceding=True), None) is not None:
        traits.add(f"preceding-sibling::{tag_of(element)}[1]")
    return frozenset(traits)


def _filters(
    strays: list[frozenset[str]], always: frozenset[str], ever: frozenset[str]
) -> tuple[list[str], int]:
    """Conditions that all records meet and few strays do, and how many strays meet them all."""
    filters: list[str] = []
    while strays and len(filters) < _MOST_FILTERS:
        kept = {trait: [s for s in strays if trait in s] for trait in always}
        for trait in frozenset().union(*strays) - ever:
            kept[f"not({trait})"] = [s for s in strays if trait not in s]
        best = min(kept, key=lambda t: (len(kept[t]), "not(" in t, len(t), t), default="")
        if not best or len(kept[best]) == len(strays):
            break
        filters.append(best)
        strays = kept[best]
    return filters, len(strays)
