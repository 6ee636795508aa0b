"""What a page as a whole says that bears on all its regions."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from statistics import fmean, median

from deepcrawl.lexicon import phrases
from deepcrawl.results.document import Document
from deepcrawl.results.finding import outline
from deepcrawl.results.finding.intruders import is_pager_text
from deepcrawl.results.finding.outline import Node
from deepcrawl.results.finding.regions import Region, core_of, likeness, shape_of
from deepcrawl.results.model import Answer
from deepcrawl.results.remarks.counts import Count, count_in
from deepcrawl.results.remarks.notices import introduces_suggestions, meaning
from deepcrawl.results.text import lines

SAMPLE = 24
_TITLE_JOINT = re.compile(r"\s[-–—|•:»]+\s")


@dataclass
class PageFacts:
    size: int
    terms: frozenset[str]
    repeats: dict[Node, int]  # the text of the largest list inside each node
    listed: set[Node]  # the records of all the regular lists
    counts: list[tuple[Node, Count]] = field(default_factory=list)
    pagers: list[Node] = field(default_factory=list)
    notices: list[Node] = field(default_factory=list)
    suggestions: list[Node] = field(default_factory=list)
    familiar: Counter[Node] = field(default_factory=Counter)  # characters of furniture in each
    is_errand: bool = False  # its title says that it is for logging in, writing to the site...
    fresh: int = 0  # characters that other pages did not show, when there were other pages


def page_facts(nodes: list[Node], found: list[Region], terms: frozenset[str]) -> PageFacts:
    repeats: dict[Node, int] = {}
    listed: set[Node] = set()
    for region in found:
        if len(region.parents) == 1 and (
            region.tag == "hr" or (region.tag != "br" and _is_rich_list(region))
        ):
            parent = region.parents[0]
            repeats[parent] = max(repeats.get(parent, 0), sum(map(size_of, region.records)))
        if region.extent == "element" and len(region.records) > 3 and _is_rich_list(region, 0.6):
            listed.update(record[0] for record in region.records)
    for node in reversed(nodes):
        if node in repeats and node.parent is not None:
            repeats[node.parent] = max(repeats.get(node.parent, 0), repeats[node])
    return PageFacts(max(1, nodes[0].size), terms, repeats, listed)


def note_lines(
    facts: PageFacts,
    document: Document,
    nodes: list[Node],
    found: list[Region],
    furniture: Container[str],
) -> None:
    facts.is_errand = not furniture and _is_errand(document)
    by_element = {node.element: node for node in nodes}
    cells = {row[0] for region in found if region.header for row in region.records}
    in_lists = set(facts.listed)
    for node in nodes:
        if node.parent in in_lists:
            in_lists.add(node)
    for text, block in lines(document.root, {row.element for row in cells}):
        node = by_element[block]
        if text in furniture:
            for holder in (node, *node.ancestors()):
                facts.familiar[holder] += len(text)
        elif furniture:
            facts.fresh += len(text) or node.size
        if not text or len(text) > 200 or node in in_lists:
            continue
        if (count := count_in(text)) and count.total:
            facts.counts.append((node, count))
        if node.links + node.fields > 0 and len(text) > 2 and is_pager_text(text):
            facts.pagers.append(node)
        if meaning(text) in (Answer.NONE, Answer.TOO_MANY, Answer.REJECTED) and len(text) < 100:
            facts.notices.append(node)
        if len(text) < 60 and introduces_suggestions(text):
            facts.suggestions.append(node)
    facts.pagers += [node for node in nodes if node.zone & outline.PAGER and node.tag == "a"]


def _is_errand(document: Document) -> bool:
    parts = _TITLE_JOINT.split(document.root.findtext("head/title") or "")
    return any(len(part) < 35 and phrases("results", "errands").within(part) for part in parts)


def size_of(record: list[Node]) -> int:
    return sum(node.size + node.tail for node in record)


def _is_rich_list(region: Region, alike: float = 0.75) -> bool:
    records = region.records[:SAMPLE]
    if region.header and len(records) > 1:
        return True
    if len(records) < 2 or (region.tag == "td" and not all(r[0].links for r in records)):
        return False
    shapes = [shape_of(record) for record in records]
    core = core_of(shapes)
    rich = median(sum(node.runs for node in record) for record in records) >= 2
    return rich and len(core) >= 2 and fmean(likeness(shape, core) for shape in shapes) > alike
