"""A labelled tree, matched to the fields and texts of its page."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import Text
from deepcrawl.segments.components import Condition
from deepcrawl.training.corpus import LabelledSegment, Node

_WORD = re.compile(r"\w+")


def plain(label: str | None) -> str:
    """Labels are compared by their words, whatever the case and punctuation."""
    return " ".join(_WORD.findall(unicodedata.normalize("NFKC", label or "").casefold()))


def says(text: Text, label: str | None) -> bool:
    """Whether the text is the label, perhaps with a remark more or less at its end."""
    said, wanted = plain(text.text), plain(label)
    if not wanted or not said:
        return bool(label) and text.text == label
    return f"{said} ".startswith(f"{wanted} ") or f"{wanted} ".startswith(f"{said} ")


class ByName:
    """Hands out the fields of one name in turn."""

    def __init__(self, slots: Iterable[Slot]) -> None:
        self._waiting: dict[str, deque[Slot]] = defaultdict(deque)
        for slot in slots:
            self._waiting[slot.first.name or f"#{slot.first.get('id')}"].append(slot)

    def take(self, names: Iterable[str]) -> list[Slot]:
        return [self._waiting[name].popleft() for name in names if self._waiting[name]]


def wanted_labels(tree: Node, slots: Sequence[Slot]) -> dict[Slot, list[str | None]]:
    """What may be given to each field: its label, or that of a group which it opens unlabelled."""
    groups = (node for node in tree.walk() if node.children and node.label and node.leaves())
    inner = {id(group.leaves()[0]): group.label for group in groups}
    by_name = ByName(slots)
    return {
        slot: [leaf.label] + ([inner[id(leaf)]] if not leaf.label and id(leaf) in inner else [])
        for leaf in tree.leaves()
        for slot in by_name.take([leaf.name])
    }


def labelled_conditions(
    segments: Iterable[LabelledSegment], slots: Sequence[Slot], texts: Sequence[Text]
) -> list[Condition]:
    by_name, found = ByName(slots), []
    for segment in segments:
        operators = by_name.take(segment.operators)
        if members := operators + by_name.take(segment.operands):
            start = min(slot.order for slot in members)
            named = (text for text in texts if text.box and says(text, segment.attribute))
            attribute = min(named, key=lambda text: abs(text.order - start), default=None)
            found.append(Condition(attribute, members, set(operators)))
    return found
