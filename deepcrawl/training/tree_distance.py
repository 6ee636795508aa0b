"""The F-score of section 6.2 of the schema-tree paper, by Zhang and Shasha's tree edit distance."""

from typing import NamedTuple

from deepcrawl.training.answers import plain
from deepcrawl.training.corpus import Node


class _Entry(NamedTuple):
    name: str
    label: str
    leftmost: int  # the place of its first leaf, in postorder


def tree_f_score(wanted: Node, given: Node, *, labelled: bool) -> float:
    a, b = (_postorder(Node(children=tree.children), labelled, []) for tree in (wanted, given))
    return 2 * max(0, len(b) - _distance(a, b)) / (len(a) + len(b))


def _postorder(node: Node, labelled: bool, entries: list[_Entry]) -> list[_Entry]:
    leftmost = len(entries)
    for child in node.children:
        _postorder(child, labelled, entries)
    entries.append(_Entry(node.name, plain(node.label) * labelled, leftmost))
    return entries


def _distance(a: list[_Entry], b: list[_Entry]) -> int:
    """A node can be given another label, but one field never turns into another."""
    trees = [[0] * len(b) for _ in a]
    for i in _key_roots(a):
        for j in _key_roots(b):
            top, left = a[i].leftmost, b[j].leftmost
            forests = [[x + y for y in range(j - left + 2)] for x in range(i - top + 2)]
            for x, one in enumerate(a[top : i + 1]):
                for y, other in enumerate(b[left : j + 1]):
                    dropped = min(forests[x][y + 1], forests[x + 1][y]) + 1
                    if one.leftmost == top and other.leftmost == left:
                        change = one.label != other.label if one.name == other.name else 2
                        best = trees[top + x][left + y] = min(dropped, forests[x][y] + change)
                    else:
                        before = forests[one.leftmost - top][other.leftmost - left]
                        best = min(dropped, before + trees[top + x][left + y])
                    forests[x + 1][y + 1] = best
    return trees[-1][-1]


def _key_roots(entries: list[_Entry]) -> list[int]:
    return sorted({entry.leftmost: place for place, entry in enumerate(entries)}.values())
