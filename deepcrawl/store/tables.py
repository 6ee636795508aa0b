"""The store's tables. Queries, pages and records are numbered within their run."""

from __future__ import annotations

from sqlalchemy import JSON, Boolean, Column, Integer, MetaData, Table, Text

FORMAT_VERSION = 1

metadata = MetaData()


def _in_run(name: str, *columns: Column[object]) -> Table:
    return Table(name, metadata, Column("run", Integer, primary_key=True), *columns)


formats = Table("formats", metadata, Column("version", Integer, primary_key=True))

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("job", Text, nullable=False, index=True),
    Column("spider", Text, nullable=False),
    Column("arguments", JSON, nullable=False),
    Column("today", Text, nullable=False),
    Column("started", Text, nullable=False),
    Column("ended", Text),
    Column("state", Text, nullable=False),  # running, finished, failed or interrupted
)

forms = _in_run(
    "forms",
    Column("id", Text, primary_key=True),
    Column("site", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("recipe", JSON),  # the key and the record template
    Column("summary", JSON),  # as in the summary file
)

queries = _in_run(
    "queries",
    Column("number", Integer, primary_key=True),
    Column("form", Text, nullable=False),
    Column("values", JSON, nullable=False),  # by field key, as the planner gave them
    Column("shown", JSON, nullable=False),  # by label, as in _source
    Column("ending", Text),
    Column("detail", Text),
)

pages = _in_run(
    "pages",
    Column("number", Integer, primary_key=True),
    Column("query", Integer, nullable=False),
    Column("position", Integer, nullable=False),  # in its query, from 1
    Column("url", Text, nullable=False),
    Column("at", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("message", Text, nullable=False),
    Column("total", Integer),
    Column("exact", Boolean),
    Column("capped", Boolean, nullable=False),
    Column("next", Text),  # the next page's address; "" for a step that has none
)

records = _in_run(
    "records",
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False),
    Column("content", Text, nullable=False),  # a hash of the steady cells, to see changes by
    Column("page", Integer, nullable=False),  # that first showed it
    Column("cells", Text, nullable=False),  # a JSON object
    Column("raw", Text),  # the JSON behind the row
)

sightings = _in_run(
    "sightings",
    Column("page", Integer, primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("record", Integer, nullable=False),
)
