"""Sections that stand side by side but are written row by row: case (iii) of doMerge."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import Text
from deepcrawl.schema.tokens import Box
from deepcrawl.schema.trees.spans import Span


def gather_columns(slots: list[Slot], free: Sequence[Text]) -> list[Span]:
    """Reorders `slots` so that each column under a row of headings is a span, and returns those.

    Where the order of the fields contradicts the scopes of the texts, the scopes win.
    """
    orders = [slot.order for slot in slots]
    if orders != sorted(orders):
        return []
    rows = list(_heading_rows(free, orders))
    spans = []
    for (start, headings), (end, _) in zip(rows, [*rows[1:], (len(slots), [])], strict=False):
        columns: list[list[Slot]] = [[] for _ in headings]
        for slot in slots[start:end]:
            if (column := _column_of(slot, headings)) is None:
                break
            columns[column].append(slot)
        # In a matrix, the labels of the first column name whole rows.
        labelled = {any(slot.label for slot in column) for column in columns}
        if all(len(column) > 1 for column in columns) and len(labelled) == 1:
            for heading, members in zip(headings, columns, strict=True):
                slots[start : start + len(members)] = members
                spans.append(Span(start, start + len(members), heading))
                start += len(members)
    return spans


def _heading_rows(free: Sequence[Text], orders: Sequence[int]) -> Iterator[tuple[int, list[Text]]]:
    """Each row of like texts with no field among them, and the place of the field after it."""
    for place, run in groupby(free, key=lambda text: bisect_left(orders, text.order)):
        texts = list(run)
        last = texts[-1]
        row = [t for t in texts if t.box and last.box and t.box.shares_row(last.box)]
        if len(row) > 1 and all(text.style == last.style and not text.link for text in row):
            yield place, row


def _column_of(slot: Slot, headings: Sequence[Text]) -> int | None:
    extent = Box.around(filter(None, (slot.box, slot.label.box if slot.label else None)))
    over = [
        place
        for place, heading in enumerate(headings)
        if heading.box
        and heading.box.shares_column(extent)
        and heading.box.bottom <= extent.top + 2
    ]
    return over[0] if len(over) == 1 else None
