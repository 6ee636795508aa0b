"""Property sheets: labels and their values, which describe one thing and are no list of records."""

from deepcrawl.results.finding.outline import Node
from deepcrawl.results.text import COLONS, hint_set, lines

_LONGEST_LABEL = 40


def property_labels(parent: Node) -> dict[Node, str]:
    """The children that begin with a label, when nearly all do; else nothing."""
    entries = [child for child in parent.children if child.size and child.tag != "dd"]
    if len(entries) < 2 or not all(map(_may_be_property, entries[1:4])):
        return {}
    labels = {}
    plain = 0
    for entry in filter(_may_be_property, entries):
        label = next(lines(entry.element), ("",))[0]
        if 0 < len(label) <= _LONGEST_LABEL and label[0].isalpha():
            labels[entry] = label
            last_word = label.lower().rpartition(" ")[2]
            plain += label.endswith(COLONS) or last_word in hint_set("field_names")
    distinct = len(set(labels.values()))
    recurring = entries[0].tag in ("dt", "tr") and distinct * 2 <= len(labels)
    usual = len(labels) >= 0.7 * len(entries) and distinct > 1
    headed = all(node.tag == "dt" or node.children[0].tag == "th" for node in labels)
    return labels if usual and (plain >= 0.4 * len(labels) or (recurring and headed)) else {}


def _may_be_property(node: Node) -> bool:
    if node.tag == "dt":
        return not node.links
    filled = [child for child in node.children if child.size]
    pair = len(node.children) == 2 or (
        node.tag == "tr" and len(node.children) == 4 and node.children[2].tag == "th"
    )
    return pair and bool(filled) and not filled[0].links and filled[0].runs < 2 and not node.fields
