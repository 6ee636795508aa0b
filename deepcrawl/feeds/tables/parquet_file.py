"""Parquet, with a type of its own for each typed column."""

from itertools import batched
from typing import IO, Any

import pyarrow as pa  # type: ignore[import-untyped]
from pyarrow.parquet import ParquetWriter  # type: ignore[import-untyped]

from deepcrawl.feeds.tables.table import PARSERS, Kind, Table, TableColumn

_TYPES = {
    Kind.TEXT: pa.string(),
    Kind.INTEGER: pa.int64(),
    Kind.FLOAT: pa.float64(),
    Kind.DECIMAL: pa.decimal128(28, 4),
    Kind.DATE: pa.date32(),
    Kind.TIME: pa.time64("us"),
    Kind.DATETIME: pa.timestamp("us"),
    Kind.INSTANT: pa.timestamp("us", "UTC"),
}
_BATCHES_IN_A_GROUP = 16


def write(table: Table, file: IO[bytes], **_: Any) -> None:
    # Readers refuse a file without columns.
    columns = table.columns() or [TableColumn("_id", Kind.TEXT, 0)]
    schema = pa.schema([(column.name, _TYPES[column.kind]) for column in columns])
    batches = (_batch(rows, columns, schema) for rows in table.batches())
    with ParquetWriter(file, schema, compression="zstd") as writer:
        for group in batched(batches, _BATCHES_IN_A_GROUP, strict=False):
            writer.write_table(pa.Table.from_batches(group))


def _batch(rows: list[list[Any]], columns: list[TableColumn], schema: Any) -> Any:
    arrays = []
    for place, column in enumerate(columns):
        parse = PARSERS[column.kind]
        values = (row[place] if row else None for row in rows)
        arrays.append([None if value is None else parse(value) for value in values])
    return pa.record_batch(arrays, schema=schema)
