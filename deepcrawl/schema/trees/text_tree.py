"""The tree of text tokens (TT): which texts are headings, and the semantic scope of each."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from deepcrawl.models import score
from deepcrawl.schema.controls.dom import Dom
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import Text
from deepcrawl.schema.cues import words
from deepcrawl.schema.labelling.label_evidence import Features, wording
from deepcrawl.schema.model import Role
from deepcrawl.schema.tokens import Box, Style
from deepcrawl.schema.trees.spans import Span

_ALIGNED = 12
_DEEPEST = 10  # headings inside one another
_DOUBTFUL = -2.0  # below this score, no likeness to a heading makes a text one
_BOUNDED_BY_MARKUP = {"opens its own element", "a table row of its own"}
_TEXTS_BEFORE_A_FIELD = 4


@dataclass(slots=True, eq=False)
class Heading:
    text: Text
    start: int  # the first field in its semantic scope
    end: int  # one past the last
    reach: int  # the end that the markup alone allows
    features: Features = field(default_factory=dict)
    score: float = 0
    recurs: bool = False  # another heading has its style

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.text)


class TextTree:
    """`slots` are in semantic order; `labels` has the place of each label's first field."""

    def __init__(
        self, dom: Dom, slots: Sequence[Slot], labels: Mapping[Text, int], free: list[Text]
    ) -> None:
        self._dom = dom
        self._slots = slots
        self._labels = {place: text for text, place in labels.items()}
        self._label_styles = Counter(text.style for text in labels)
        self._reach: dict[int, int] = {}  # element: one past the last field inside it
        for place, slot in enumerate(slots):
            self._reach.update(dict.fromkeys(self._dom.lineage(slot.element), place + 1))
        self.candidates = self._candidates(free)

    def _candidates(self, texts: list[Text]) -> list[Heading]:
        by_source = sorted(range(len(self._slots)), key=lambda place: self._slots[place].order)
        orders = [self._slots[place].order for place in by_source]
        before: dict[int, list[Text]] = {}
        for text in texts:
            if (following := bisect_left(orders, text.order)) < len(orders):
                before.setdefault(by_source[following], []).append(text)
        styles = Counter(style for found in before.values() for style in {t.style for t in found})
        headings = []
        for place, found in sorted(before.items()):
            for rank, text in list(enumerate(reversed(found)))[:_TEXTS_BEFORE_A_FIELD][::-1]:
                reach = self._end_in_markup(text, place)
                heading = Heading(text, place, reach, reach)
                heading.features = self._features(heading, rank, styles[text.style])
                headings.append(heading)
        return headings

    def _end_in_markup(self, text: Text, start: int) -> int:
        """A heading reaches no further than the element that holds it and its first field."""
        return self._reach[self._dom.common(text.element, self._slots[start].element)]

    def _features(self, heading: Heading, rank: int, alike: int) -> Features:
        text, slot = heading.text, self._slots[heading.start]
        label = self._labels.get(heading.start)
        usual = label.style if label else next(iter(self._label_styles), text.style)
        previous = self._slots[heading.start - 1] if heading.start else None
        holder = self._dom.common(text.element, slot.element)
        assert text.box and slot.box
        holds = {
            "rule 3: differs from the labels": text.style not in self._label_styles,
            "larger than the labels": text.style.size > usual.size,
            "smaller than the labels": text.style.size < usual.size,
            "bolder than the labels": text.style.weight > usual.weight,
            "lighter than the labels": text.style.weight < usual.weight,
            "capitals": text.text.isupper() and len(text.text) > 3,
            "rule 5: its style recurs": alike > 1 and text.style not in self._label_styles,
            "another text follows": rank > 0,
            "after the field's label": bool(label and label.order < text.order),
            "left of its first field": _is_left_of(text, slot),
            "rule 6: neither above nor left": text.box.top > slot.box.bottom
            or text.box.left > slot.box.right + 200,
            "on a band of its own": text.style.background != usual.background,
            "a table row of its own": self._has_own_row(text, slot),
            "over fields alike": heading.reach > heading.start + 1
            and slot.stem == self._slots[heading.start + 1].stem,
            "before a control of the list": slot.role in (Role.SORT, Role.PAGE_SIZE),
            "asks": text.text.endswith("?"),
            "exclaims": text.text.endswith("!"),
            "far above": slot.box.top - text.box.bottom > 120,
            "before a tick box": slot.is_tick_box,
            "opens the form": previous is None,
            "opens its own element": not previous
            or not self._dom.contains(holder, previous.element),
            "trails the field before": bool(previous and self._trails(text, previous, holder)),
            "in a <label>": text.label >= 0,
            "short": len(words(text.text)) <= 4,
        }
        if previous is None and heading.end == len(self._slots):
            holds["opens its own element"] = False
        return wording(text) | {name: 1 for name, true in holds.items() if true}

    def _has_own_row(self, text: Text, slot: Slot) -> bool:
        row = self._dom.closest(text.element, {"tr"})
        if row < 0 or row in self._reach:
            return False
        return self._dom.contains(self._dom.elements[row].parent, slot.element)

    def _trails(self, text: Text, previous: Slot, holder: int) -> bool:
        assert text.box and previous.box
        shared = self._dom.common(text.element, previous.element)
        if shared != holder:
            return self._dom.contains(holder, shared)
        return text.box.shares_row(previous.box) and text.box.left >= previous.box.right

    def compute_token_tree(self, weights: Mapping[str, float]) -> list[Heading]:
        """The headings in preorder, each scope cut at its neighbour and by its parent's."""
        for heading in self.candidates:
            heading.score = score(weights, heading.features)
        headings = self._top_level_and_alike()
        open_scopes: list[Heading] = []
        for heading in headings:
            open_scopes = [each for each in open_scopes if each.end > heading.start]
            for depth, outer in enumerate(open_scopes):
                if self._is_neighbour(outer, heading):
                    for closed in open_scopes[depth:]:
                        closed.end = heading.start
                    del open_scopes[depth:]
                    break
            if len(open_scopes) == _DEEPEST:
                heading.end = heading.start
                continue
            if open_scopes:
                heading.end = min(heading.end, open_scopes[-1].end)
            open_scopes.append(heading)
        for heading in headings:
            heading.end = self._end_in_layout(heading)
        return [heading for heading in headings if heading.end > heading.start]

    def _top_level_and_alike(self) -> list[Heading]:
        """Those that score as headings, and the others of their style clusters (Rule 5)."""
        clusters: dict[Style, list[Heading]] = defaultdict(list)
        for heading in self.candidates:
            if heading.text.style not in self._label_styles and heading.score > _DOUBTFUL:
                clusters[heading.text.style].append(heading)
        for cluster in clusters.values():
            if len({each.start for each in cluster}) > 1 and any(
                each.score > 0 for each in cluster
            ):
                for heading in cluster:
                    heading.recurs, heading.score = True, max(heading.score, 0.01)
        return [heading for heading in self.candidates if heading.score > 0]

    def _is_neighbour(self, outer: Heading, heading: Heading) -> bool:
        """Equations 1 and 2: a text of the same style ends a scope. So does a stronger (Rule 8)."""
        a, b = outer.text, heading.text
        if "legend" in (a.heading, b.heading) and heading.end <= outer.end:
            inside = self._dom.contains(self._dom.closest(a.element, {"fieldset"}), b.element)
            if a.heading == "legend" and inside:
                return False
        if heading.start == outer.start:
            return False
        if a.style == b.style:
            # Rule 3 is often broken: a text beside or indented under its like is a subheading.
            assert a.box and b.box
            if a.heading and a.heading == b.heading:
                return True
            boxed = [each for each in (outer, heading) if "opens its own element" in each.features]
            indented = b.box.left > a.box.left + _ALIGNED or outer in boxed
            return len(boxed) < 2 and (heading.end >= outer.end or not indented)
        return _strength(b.style) > _strength(a.style) or (b.heading == "legend" and not a.heading)

    def _end_in_layout(self, heading: Heading) -> int:
        """The paper's adjustment, for a heading that looks like a label or stands beside one."""
        text = heading.text
        if text.heading or not text.box or heading.features.keys() & _BOUNDED_BY_MARKUP:
            return heading.end
        beside = _is_left_of(text, self._slots[heading.start])
        ticks = self._slots[heading.start].is_tick_box
        plain = text.style in self._label_styles
        for place in range(heading.start + 1, heading.end):
            slot, label = self._slots[place], self._labels.get(place)
            assert slot.box
            if ticks and (plain or text.text.endswith(":")) and not slot.is_tick_box:
                return place
            starts = Box.around([slot.box, label.box]) if label and label.box else slot.box
            if beside and starts.top >= text.box.bottom and starts.left < text.box.right - _ALIGNED:
                if not (ticks and slot.is_tick_box and slot.box.top < text.box.bottom + 30):
                    return place
            elif label and label.style == text.style and not slot.is_tick_box:
                first = self._labels.get(heading.start)
                if not first or first.style != text.style or self._slots[heading.start].is_tick_box:
                    return place
        return heading.end


def _is_left_of(text: Text, slot: Slot) -> bool:
    assert text.box and slot.box
    return text.box.right <= slot.box.left + 4 and text.box.bottom > slot.box.top + 2


def _strength(style: Style) -> tuple[float, float]:
    return style.size, style.weight
