"""Excel workbooks. Text is written as text, so no cell is ever a formula or a link."""

import re
from collections.abc import Callable
from datetime import UTC
from itertools import chain, count
from tempfile import TemporaryDirectory
from typing import IO, Any

from xlsxwriter import Workbook  # type: ignore[import-untyped]
from xlsxwriter.exceptions import FileCreateError  # type: ignore[import-untyped]

from deepcrawl.errors import InputError
from deepcrawl.feeds.tables.table import PARSERS, Kind, Table, TableColumn

# Excel's limits.
MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767
_LONGEST_TITLE = 27
_FIRST_DATE = "1900-03"
_FORMATS = {
    Kind.DATE: "yyyy-mm-dd",
    Kind.TIME: "hh:mm:ss",
    Kind.DATETIME: "yyyy-mm-dd hh:mm:ss",
    Kind.INSTANT: 'yyyy-mm-dd hh:mm:ss" UTC"',
}

_Put = Callable[[Any, int, int, Any], None]


def write(table: Table, file: IO[bytes], **_: Any) -> None:
    with TemporaryDirectory() as scratch:
        book = Workbook(
            file,
            {
                "constant_memory": True,
                "tmpdir": scratch,
                "use_zip64": True,
                "nan_inf_to_errors": True,
            },
        )
        for title, each in (("Records", table), *table.lists.items()):
            _write_sheets(book, title, each)
        try:
            book.close()
        except FileCreateError as error:
            raise OSError(*error.args[0].args) from None


def _write_sheets(book: Any, title: str, table: Table) -> None:
    columns = table.columns()
    names: list[str] = []
    starts = []
    for column in columns:
        starts.append(len(names))
        more = range(1, -(-column.longest // LONGEST_CELL))
        names += [column.name, *(f"{column.name} (continued {part})" for part in more)]
    if len(names) > MOST_COLUMNS:
        raise InputError(f"A workbook holds {MOST_COLUMNS:,} columns, not {len(names):,}.")
    puts = [_writer(book, column) for column in columns]
    sheet, number = _new_sheet(book, title, names), 0
    for row in chain.from_iterable(table.batches()):
        number += 1
        if number == MOST_ROWS:
            sheet, number = _new_sheet(book, title, names), 1
        for put, start, value in zip(puts, starts, row, strict=True):
            if value is not None:
                put(sheet, number, start, value)


def _new_sheet(book: Any, title: str, names: list[str]) -> Any:
    # Excel keeps the name History for itself.
    taken = {"history", *(sheet.name.lower() for sheet in book.worksheets())}
    plain = re.sub(r"\W", "_", title)[:_LONGEST_TITLE]
    titles = chain([plain], (f"{plain} {number}" for number in count(2)))
    sheet = book.add_worksheet(next(free for free in titles if free.lower() not in taken))
    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    put = _text_writer(book)
    for place, name in enumerate(names):
        sheet.set_column(place, place, max(20, len(name) + 2))
        put(sheet, 0, place, name)
    return sheet


def _text_writer(book: Any) -> _Put:
    plain = book.add_format()

    def put(sheet: Any, row: int, place: int, value: Any) -> None:
        text = str(value)
        for part, start in enumerate(range(0, len(text), LONGEST_CELL)):
            piece = text[start : start + LONGEST_CELL]
            if piece.startswith("<r>"):  # XlsxWriter would pass it on as the sheet's own XML
                sheet.write_rich_string(row, place + part, "<", plain, piece[1:])
            else:
                sheet.write_string(row, place + part, piece)

    return put


def _writer(book: Any, column: TableColumn) -> _Put:
    put_text = _text_writer(book)
    if column.kind is Kind.TEXT:
        return put_text
    if column.kind not in _FORMATS:
        return lambda sheet, row, place, value: sheet.write_number(row, place, float(value))
    style, parse = book.add_format({"num_format": _FORMATS[column.kind]}), PARSERS[column.kind]

    def put(sheet: Any, row: int, place: int, value: str) -> None:
        if column.kind is not Kind.TIME and value < _FIRST_DATE:
            return put_text(sheet, row, place, value)
        moment = parse(value)
        if column.kind is Kind.INSTANT:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
        sheet.write_datetime(row, place, moment, style)
        return None

    return put
