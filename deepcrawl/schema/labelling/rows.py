"""Patterns of a whole row that say on which side its labels stand (Rule 7)."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import Text
from deepcrawl.schema.cues import vocabulary


class RowPatterns:
    """`slots` and `texts` are the visible ones, in source order."""

    def __init__(self, slots: Sequence[Slot], texts: Sequence[Text]) -> None:
        self._slots, self._texts = slots, texts
        orders = [text.order for text in texts]
        self._next_text = {slot: bisect_left(orders, slot.order) for slot in slots}
        self._found: dict[tuple[Slot, Text], str] = {}
        self.partners = dict(self._parallel_runs())
        self._trailed: dict[Text, Slot] = {}
        for row in self._rows():
            self._read_tick_boxes(row)
            self._read_trailing_texts(row)
            self._read_switches(row)

    def features(self, slot: Slot, text: Text) -> Iterator[str]:
        if name := self._found.get((slot, text)):
            yield name
        if self._trailed.get(text, slot) is not slot:
            yield "trails another field"
        if slot in self.partners:
            yield f"{'its' if self.partners[slot] is text else 'another'} place in a row"

    def _parallel_runs(self) -> Iterator[tuple[Slot, Text]]:
        """A row of like texts and then as many fields: the first goes with the first, and so on."""
        taken = 0
        for end, run in groupby(self._slots, key=self._next_text.__getitem__):
            fields = [slot for slot in run if not slot.is_tick_box]
            texts, taken = self._texts[taken:end], end
            row = [text for text in texts if _share_row(text, texts[-1])]
            alike = len({text.style for text in row}) == 1
            if len(row) == len(fields) > 1 and alike and not _is(row[-1], "opener", "between"):
                yield from zip(fields, row, strict=True)

    def _rows(self) -> Iterator[list[Slot]]:
        row: list[Slot] = []
        for slot in self._slots:
            if row and not _share_row(row[-1], slot):
                yield row
                row = []
            row.append(slot)
        if row:
            yield row

    def _beside(self, slot: Slot, step: int) -> Text | None:
        """The text before (-1) or after (0) the field in the source, if it is on its row."""
        place = self._next_text[slot] + step
        text = self._texts[place] if 0 <= place < len(self._texts) else None
        return text if text and _share_row(slot, text) else None

    def _read_tick_boxes(self, row: list[Slot]) -> None:
        """With no text after the last tick box of a row, each follows its text."""
        if self._beside(row[-1], 0):
            return
        for slot in reversed(row):
            if not slot.is_tick_box:
                return
            for step, where in ((-1, "before"), (0, "after")):
                if text := self._beside(slot, step):
                    self._found[slot, text] = f"just {where} a tick box that ends its row"

    def _read_switches(self, row: list[Slot]) -> None:
        """In '[x] Priced from [ ]', a tick box with no text before it takes the one after."""
        if len(row) > 1 and row[0].is_tick_box and not row[1].is_tick_box:
            text = self._beside(row[0], 0)
            if text and text is self._beside(row[1], -1) and not self._beside(row[0], -1):
                self._found[row[1], text] = "right after a tick box"

    def _read_trailing_texts(self, row: list[Slot]) -> None:
        """In '[ ] Adults [ ] Children', each text belongs to the field on its left."""
        last, after = self._beside(row[-1], 0), [self._beside(slot, 0) for slot in row]
        if not last or last.text.endswith(":") or row[-1].is_tick_box:
            return
        self._trailed[last] = row[-1]
        names = {text for text in after if text and _reads_as_a_name(text)}
        if len(names) == len(row) > 1:
            for slot in row:
                for step, where in ((-1, "before"), (0, "after")):
                    if text := self._beside(slot, step):
                        self._found[slot, text] = f"{where} it, in a row of trailing texts"
        elif not self._beside(row[-1], -1):
            self._found[row[-1], last] = "ends a row that the field starts"


def _share_row(one: Slot | Text, other: Slot | Text) -> bool:
    return bool(one.box and other.box and one.box.shares_row(other.box))


def _is(text: Text, *lists: str) -> bool:
    return not vocabulary("fields").equal(text.text).isdisjoint(lists)


def _reads_as_a_name(text: Text) -> bool:
    if text.link or text.text.endswith(":") or _is(text, "connector", "unit"):
        return False
    return text.text[0].isupper() or "party" in vocabulary("fields").within(text.text)
