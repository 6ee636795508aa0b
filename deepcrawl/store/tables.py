"""The store's tables. Queries, pages and records are numbered within their run."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Integer, MetaData, Table, Text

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
    Column("slot", Text),  # the scheduled time that it runs for
    Column("summary", JSON(none_as_null=True)),  # as in the summary file
    Column("in_history", Boolean, nullable=False, default=False),
)

sites = _in_run(
    "sites",
    Column("url", Text, primary_key=True),  # the seed
    Column("survey", JSON, nullable=False),  # its forms, and how to tell that they are unchanged
)

forms = _in_run(
    "forms",
    Column("id", Text, primary_key=True),
    Column("site", Text, nullable=False),
    Column("url", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("recipe", JSON(none_as_null=True)),  # the form, its key, columns and templates
    Column("summary", JSON(none_as_null=True)),  # as in the summary file
    Column("ran_to_end", Boolean, nullable=False, default=False),  # no fault, no budget
    Column("wanted", JSON(none_as_null=True)),  # the user's rows of values, with their fields
)

lookups = _in_run(
    "lookups",
    Column("form", Text, primary_key=True),
    Column("asked", Text, primary_key=True),  # a hash of the values that were set
    Column("offers", JSON, nullable=False),
)

queries = _in_run(
    "queries",
    Column("number", Integer, primary_key=True),
    Column("form", Text, nullable=False),
    Column("values", JSON, nullable=False),  # by field key, as the planner gave them
    Column("shown", JSON, nullable=False),  # by label, as in _source
    Column("again", Integer, nullable=False),  # how often the same values were asked before
    Column("marks", JSON, nullable=False),  # its occasion and category, which tell rows apart
    Column("at", Text, nullable=False),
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
    Column("total", BigInteger),
    Column("exact", Boolean),
    Column("capped", Boolean, nullable=False),
    Column("next", Text),  # the next page's address; "" for a step that has none
    Column("payload", Boolean, nullable=False),  # that address is of a script's data, not a page
    Column("archive", Text),  # its entry in the run's archive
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
sightings.dialect_options["sqlite"]["with_rowid"] = False  # it is little more than its key

# Written ahead of the record's page, so that a page in flight loses none of them.
details = _in_run(
    "details",
    Column("id", Text, primary_key=True),
    Column("content", Text, primary_key=True),  # with the id, that of the row that was opened
    Column("fields", Text, nullable=False),  # a JSON object
    Column("source", Text, nullable=False),  # a JSON object, to add to _source
    Column("missing", Text, nullable=False),  # why not all of them could be had
)

# The documents in the folder of files, from any run.
files = Table(
    "files",
    metadata,
    Column("origin", Text, primary_key=True),  # a hash of where the site offers it
    Column("path", Text, nullable=False),  # in the folder
    Column("url", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("sha256", Text, nullable=False),
)

# Every version of every record of a job. It outlasts the runs that it was made from.
versions = Table(
    "versions",
    metadata,
    Column("job", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("first_run", Integer, primary_key=True),
    Column("state", Text, nullable=False),  # current, replaced or gone
    Column("ended_by", Integer),  # the run that replaced it, or found it gone
    Column("first_seen", Text, nullable=False),
    Column("last_seen", Text, nullable=False),
    Column("content", Text, nullable=False),
    Column("cells", Text, nullable=False),
    Column("language", Text, nullable=False),
    # Where it was last seen.
    Column("source", Text, nullable=False),  # a JSON object, as in _source
    Column("query", Text, nullable=False),  # the values, as JSON
    Column("covered", Text, nullable=False),  # as in its form's summary
)
