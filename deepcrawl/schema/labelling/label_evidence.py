"""What speaks for and against each candidate label of a field, as named features."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from deepcrawl.schema.controls.interfaces import Interface
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import Text
from deepcrawl.schema.cues import vocabulary, words
from deepcrawl.schema.labelling.field_scopes import Candidate, FieldScopes, sector
from deepcrawl.schema.labelling.rows import RowPatterns
from deepcrawl.schema.model import Control

Features = dict[str, float]

_CURRENCY = re.compile("[$£€¥]")
_LETTER = re.compile(r"[^\W\d_]")
_PROMPTING = frozenset({"prompt", "everything"})
_HINTS = frozenset({"in brackets", "example", "sentence", "very long"})
_TEXTS_BEFORE, _TEXTS_AFTER = 3, 1


@dataclass(slots=True)
class Pairing:
    slot: Slot
    text: Text
    side: str
    features: Features


class LabelEvidence:
    """Pairs the visible fields with texts from their scopes, their markup and the source order."""

    def __init__(self, interface: Interface, slots: Sequence[Slot]) -> None:
        self._dom = interface.dom
        self._slots = sorted((slot for slot in slots if slot.box), key=lambda slot: slot.order)
        taken = {text for slot in slots for text in slot.option_texts}
        self._texts = [
            text for text in interface.texts if text.box and text not in taken and _may_label(text)
        ]
        self._scopes = FieldScopes(self._slots, self._texts)
        self._text_orders = [text.order for text in self._texts]
        self._slot_orders = [slot.order for slot in self._slots]
        self._untie_wrong_labels()
        self._marked = {text for slot in self._slots for text in slot.marked}
        self._fields_in = Counter(e for s in self._slots for e in self._dom.lineage(s.element))
        self._texts_in = Counter(e for t in self._texts for e in self._dom.lineage(t.element))
        self._first_in = {e: t for t in self._texts[::-1] for e in self._dom.lineage(t.element)}
        self._wording = {text: wording(text) for text in self._texts}
        self._rows = RowPatterns(self._slots, self._texts)

    def _untie_wrong_labels(self) -> None:
        """A <label> that stands right before one field and is tied to a distant one is a slip."""
        for place, slot in enumerate(self._slots):
            if slot.marked and (text := slot.marked[0]).box:
                following = bisect_left(self._slot_orders, text.order)
                wraps = text.label >= 0 and self._dom.contains(text.label, slot.element)
                if wraps or following in (place, len(self._slots)):
                    continue
                own, other = self._side(slot, text), self._side(self._slots[following], text)
                beside = own in ("left", "above", "inside") or (
                    own and following == place + 1 and not text.text.endswith(":")
                )
                if not beside and other in ("left", "above") and not slot.is_tick_box:
                    slot.marked = []

    def _side(self, slot: Slot, text: Text) -> str:
        """The sector of the field in which the text is the nearest, if any."""
        assert slot.box
        found = self._scopes.candidates(slot, slot.box).get(text)
        return found.side if found and found.rank == 0 else ""

    def pairings(self) -> list[Pairing]:
        return [
            Pairing(slot, candidate.text, candidate.side, self._features(slot, place, candidate))
            for place, slot in enumerate(self._slots)
            for candidate in self._candidates(slot)
        ]

    def _candidates(self, slot: Slot) -> list[Candidate]:
        assert slot.box
        found = self._scopes.candidates(slot, slot.box)
        place = bisect_left(self._text_orders, slot.order)
        in_source = self._texts[max(0, place - _TEXTS_BEFORE) : place + _TEXTS_AFTER]
        parallel = [self._rows.partners[slot]] if slot in self._rows.partners else []
        for text in in_source + parallel + slot.marked[:_TEXTS_BEFORE]:
            if text not in found and text.box and text in self._wording:
                found[text] = Candidate(text, *sector(slot.box, text.box), rank=-1)
        return list(found.values())

    def _features(self, slot: Slot, place: int, candidate: Candidate) -> Features:
        text = candidate.text
        # Whatever a <label> says, it is a label.
        tied = slot.marked[:1] == [text] and not text.heading
        features = ({"text": 1.0} if tied else self._wording[text]) | _geometry(slot, candidate)
        features |= self._markup(slot, text) | dict.fromkeys(self._rows.features(slot, text), 1)
        placed = candidate.rank == 0 and candidate.side in ("left", "above")
        if placed and text.order > slot.last_order:
            features["source: placed by styles"] = 1
        else:
            features |= self._source(slot, place, text)
        if _shares_a_word(slot, text):
            features["shares a word with the name"] = 1
        if candidate.side in ("right", "below") and features.pop("colon", 0):
            features["colon, after the field"] = 1
        if placeholder := slot.first.get("placeholder"):
            repeats = words(placeholder) == words(text.text)
            features["repeats the placeholder" if repeats else "field has a placeholder"] = 1
        if slot.control is Control.SELECT and _names_itself(slot) and "colon" not in features:
            features["list names itself"] = 1
        if slot.is_tick_box and ("long" in features or "sentence" in features):
            features["long, for a tick box"] = 1
        return features

    def _source(self, slot: Slot, place: int, text: Text) -> Features:
        own = bisect_left(self._text_orders, text.order)
        texts_between = own - bisect_left(self._text_orders, slot.order)
        next_field = bisect_left(self._slot_orders, text.order)
        if next_field == place:
            between = self._texts[own + 1 : own + min(-texts_between, _TEXTS_BEFORE + 1)]
            hints = all(self._wording[each].keys() & _HINTS for each in between)
            where = "just before" if texts_between == -1 or hints else "before"
        elif next_field == place + 1:
            where = "just after" if texts_between == 0 else "after"
        else:
            where = "beyond a field"
        features: Features = {f"source: {where}{', tick box' * slot.is_tick_box}": 1}
        if place == 0 and where.endswith("before") and len(self._slots) > 1:
            features["opens the form"] = 1
            if text.heading:
                features["heading that opens the form"] = 1
        return features

    def _markup(self, slot: Slot, text: Text) -> Features:
        features: Features = {}
        if text in slot.marked:
            features["its <label>" if text is slot.marked[0] else "later in its <label>"] = 1
        elif text in self._marked:
            features["another's <label>"] = 1
        elif text.label >= 0:
            features["a <label> of nothing"] = 1
        if text not in slot.marked and any(each.box for each in slot.marked):
            features["field has another <label>"] = 1
        shared = self._fields_in[self._dom.common(slot.element, text.element)]
        nearest = next(filter(None, map(self._fields_in.get, self._dom.lineage(text.element))), 0)
        if shared == 1 and len(self._slots) > 1:
            features["alone with the field"] = 1
            if self._texts_in[self._dom.common(slot.element, text.element)] == 1:
                features["the only text with the field"] = 1
            elif self._first_in[self._dom.common(slot.element, text.element)] is text:
                features["the first text with the field"] = float(text.order < slot.order)
        if nearest < shared:
            features["nearer to other fields in the markup"] = 1
        elif shared > 1 and text.heading:
            features["heading over several fields"] = 1
        return features


def _may_label(text: Text) -> bool:
    """A bare '(optional)' labels nothing, and must not hide the label behind it."""
    aside = text.text.startswith("(") and "remark" in vocabulary("fields").equal(text.text)
    return not aside and bool(text.has_words or _CURRENCY.search(text.text))


def _geometry(slot: Slot, candidate: Candidate) -> Features:
    side, box, text_box = candidate.side, slot.box, candidate.text.box
    assert box and text_box
    features: Features = {f"{side}{', tick box' * slot.is_tick_box}": 1}
    features[f"gap {side}"] = math.log1p(candidate.gap / 16)
    if candidate.rank:
        features["out of scope" if candidate.rank < 0 else "behind a nearer text"] = 1
    if side in ("above", "below") and abs(box.left - text_box.left) <= 8:
        features[f"aligned {side}"] = 1
    return features


def wording(text: Text) -> Features:
    written = text.text.strip("* ")
    count = len(words(written))
    lists = vocabulary("fields")
    whole, within = lists.equal(written), lists.within(written)
    holds = {
        "text": True,
        "colon": written.endswith((":", "：")),
        "in brackets": written.startswith(("(", "[")) and written.endswith((")", "]")),
        "sentence": written.endswith((".", "!")) and not written.endswith("..") and count > 3,
        "long": count > 6,
        "very long": count > 14,
        "no letters": not _LETTER.search(written),
        "lower case": written.lstrip("-–( ")[:1].islower(),
        "link": text.link,
        "image": text.image,
        "heading": text.heading not in ("", "legend"),
        "legend": text.heading == "legend",
        "bold": text.style.weight >= 600,
        "connector": "connector" in whole,
        "unit": "unit" in whole and written[:1].islower(),
        "example": "example" in within,
        "remark": "remark" in within,
        "names the search": "search" in vocabulary("kinds").within(written),
    }
    return {name: 1 for name, true in holds.items() if true}


def _names_itself(slot: Slot) -> bool:
    """Its first option is 'Select a region', and not just 'Select' or 'Any'."""
    lists = vocabulary("fields")
    plain = [w for w in words(slot.prompt) if len(w) > 3 and not lists.equal(w) & _PROMPTING]
    return bool(plain and (lists.within(slot.prompt) & _PROMPTING or not slot.options[0].value))


def _shares_a_word(slot: Slot, text: Text) -> bool:
    names = "".join(words(slot.names))
    if slot.control is Control.SELECT:
        names += "".join(words(slot.prompt))
    return any(len(word) > 2 and word[:5] in names for word in words(text.text)[:6])
