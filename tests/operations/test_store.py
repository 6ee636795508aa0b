"""The store's formats, its refusals and its retention, in SQLite and PostgreSQL."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import Column, Text, inspect, select

from deepcrawl.errors import InputError, StoreError
from deepcrawl.items import NewRecord, now
from deepcrawl.navigation.site import Site
from deepcrawl.report.changes import changes_of, prepare_history
from deepcrawl.report.model import FormReport
from deepcrawl.results import model
from deepcrawl.store import formats, tables
from deepcrawl.store.database import open_database, reading
from deepcrawl.store.earlier import Earlier
from deepcrawl.store.history import History
from deepcrawl.store.lessons import lesson_about, sample_rows
from deepcrawl.store.location import Server, locate
from deepcrawl.store.reading import stored_records, stored_runs
from deepcrawl.store.retention import keep_latest
from deepcrawl.store.run import PageEntry, Resuming, Run
from tests.operations.servers import PASSWORD

STORES = Path(__file__).with_name("stores")
DAY = date(2024, 3, 1)


def restored(folder, version=tables.FORMAT_VERSION):
    with closing(sqlite3.connect(folder / "store.sqlite")) as connection:
        connection.executescript((STORES / f"format-{version}.sql").read_text())
        connection.execute("PRAGMA journal_mode=WAL")
    return folder / "store.sqlite"


def alter(file, statement):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(statement)


def write_run(store, prices, *, job="job", form="form", state="finished", whole=True, day=DAY):
    run = Run(store, "forms", job, {}, day)
    run.start_form(form, "site", "http://site/", "en")
    query = run.start_query(form, [], {})
    records = [
        NewRecord(next(run.record_numbers), name, price, {"price": price}, None)
        for name, price in prices.items()
    ]
    total = model.Total(5_000_000_000, False)
    listing = model.Listing(model.Answer.ROWS, [], (), total, False, "a \0 in a message")
    page = PageEntry(query, 1, "http://site/?q=%s", now(), listing, None)
    run.write_page(page, records, [record.number for record in records])
    summary = FormReport(form, "site", "", "").as_json() | {"status": "complete"}
    recipe = {"key": f"of {form}", "columns": [{"name": "price"}]}
    run.update_form(form, summary=summary, recipe=recipe, ran_to_end=whole)
    run.end(state)
    return run.id


@pytest.mark.parametrize("version", range(1, tables.FORMAT_VERSION + 1))
def test_a_store_of_every_format_is_read_with_todays_tables(tmp_path, version):
    restored(tmp_path, version)
    with reading(tmp_path) as connection:
        differences = compare_metadata(MigrationContext.configure(connection), tables.metadata)
        assert differences == [], "a change of the tables needs a new format; see docs/store.md"
        first, second = stored_runs(connection)
        assert len(list(stored_records(connection, first.id))) == 12
        assert changes_of(connection, second).counts == {"new": 0, "changed": 1, "gone": 1}
        lines = (STORES / f"format-{version}.history.jsonl").read_text().splitlines()
        assert list(History(connection, first.job).records()) == list(map(json.loads, lines))


def test_migrations_run_in_order_and_all_or_nothing(store, monkeypatch):
    def add(operations):
        operations.add_column("runs", Column("draft", Text))

    def rename(operations):
        with operations.batch_alter_table("runs") as table:
            table.alter_column("draft", new_column_name="note")

    def state(engine):
        with engine.connect() as connection:
            added = {c["name"] for c in inspect(connection).get_columns("runs")} & {"draft", "note"}
            return max(connection.scalars(select(tables.formats))), added

    write_run(store, {"a": "$1"})
    engine, today = open_database(store), tables.FORMAT_VERSION
    monkeypatch.setattr(tables, "FORMAT_VERSION", today + 2)
    monkeypatch.setitem(formats.MIGRATIONS, today + 1, add)
    monkeypatch.setitem(formats.MIGRATIONS, today + 2, lambda ops: ops.execute("NONSENSE"))
    with pytest.raises(StoreError):
        open_database(store)
    assert state(engine) == (today, set())
    monkeypatch.setitem(formats.MIGRATIONS, today + 2, rename)
    with reading(store) as connection:
        assert [record["price"] for record in stored_records(connection, 1)] == ["$1"]
    assert state(engine) == (today + 2, {"note"})
    monkeypatch.setattr(tables, "FORMAT_VERSION", today)
    with pytest.raises(StoreError, match=f"has format {today + 2}.*Upgrade deepcrawl"):
        open_database(store)
    engine.dispose()


def test_a_store_of_todays_format_opens_without_alembic(tmp_path):
    restored(tmp_path)
    code = (
        "import sys, pathlib; from deepcrawl.store.database import open_database; "
        "open_database(pathlib.Path()); sys.exit(bool({'alembic', 'psycopg'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=False).returncode == 0


def overwrite_the_end(file):
    file.write_bytes(file.read_bytes()[:-8192] + b"\xff" * 8192)


def newer_and_killed(file):
    """Its last commit is still in the write-ahead log."""
    live = shutil.copy(file, file.with_name("live"))
    with closing(sqlite3.connect(live)) as connection:
        connection.executescript("INSERT INTO formats VALUES (99)")
        shutil.copy(f"{live}-wal", f"{file}-wal")


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda file: alter(file, "INSERT INTO formats VALUES (99)"), "has format 99"),
        (newer_and_killed, "has format 99"),
        (lambda file: file.write_text("url,name\n" * 500), "damaged: file is not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:-8192]), "is damaged"),
        (overwrite_the_end, "is damaged"),
        (lambda file: alter(file, "DROP TABLE pages"), "the table pages is missing"),
        (lambda file: alter(file, "ALTER TABLE runs DROP slot"), "runs.slot is missing"),
        (lambda file: alter(file, "DELETE FROM formats"), "names no format"),
        (lambda file: alter(file, "PRAGMA journal_mode=DELETE; DROP TABLE formats"), "no format"),
    ],
)
def test_a_newer_or_damaged_store_is_refused_untouched(tmp_path, spoil, said):
    def contents():
        files = tmp_path.glob("store.sqlite*")
        return {file: file.read_bytes() for file in files if not file.name.endswith("-shm")}

    spoil(restored(tmp_path))
    before = contents()
    with pytest.raises(StoreError, match=said):
        Run(tmp_path, "forms", "job", {}, DAY)
    assert contents() == before


def test_reading_makes_no_store(store):
    for _ in range(2):
        with pytest.raises(InputError, match="There is no store"), reading(store):
            pass


def test_a_job_runs_once_at_a_time(store):
    run = Run(store, "forms", "job", {}, DAY)
    with pytest.raises(StoreError, match="running already"):
        Run(store, "forms", "job", {}, DAY)
    Run(store, "forms", "other", {}, DAY).end("finished")
    run.end("finished")
    Run(store, "forms", "job", {}, DAY).end("finished")


def test_a_named_folder_wins_over_the_environments_database(monkeypatch):
    monkeypatch.setenv("DEEPCRAWL_DATABASE", "postgres://me:secret@db.example/crawls")
    assert locate(None, "here") == Path("here")
    assert str(locate(None, None)) == "postgresql://db.example/crawls"
    assert isinstance(locate("postgresql:///crawls", "here"), Server)
    assert "secret" not in repr(locate(None, None))


def test_retention_keeps_the_history_and_what_later_runs_need(store, tmp_path):
    other_job = write_run(store, {"x": "$0"}, job="other")
    only_recipe = write_run(store, {"z": "$0"}, form="seasonal")
    old = write_run(store, {"a": "$1", "b": "$1"})
    last_whole = write_run(store, {"a": "$2", "b": "$1"}, day=DAY + timedelta(1))
    write_run(store, {"a": "$3", "b": "$1"}, whole=False)
    latest = write_run(store, {"a": "$4", "c": "$1"}, whole=False)
    unfinished = write_run(store, {"a": "$5"}, whole=False, state="interrupted")
    for number in (old, latest):
        (tmp_path / f"archive/{number}").mkdir(parents=True)

    keep_latest(store, latest, 1, tmp_path)

    kept = [other_job, only_recipe, last_whole, latest, unfinished]
    assert [path.name for path in (tmp_path / "archive").iterdir()] == [str(latest)]
    with reading(store) as connection:
        runs = stored_runs(connection)
        assert [run.id for run in runs] == kept
        for table in (tables.pages, tables.records, tables.sightings, tables.queries):
            assert set(connection.scalars(select(table.c.run))) == set(kept)
        prices = [v["price"] for v in History(connection, "job").records() if v["_id"] == "a"]
        assert prices == ["$1", "$2", "$3", "$4"]
        prepare_history(connection, runs[-2])
        assert changes_of(connection, runs[-2]).counts == {"new": 1, "changed": 1, "gone": 1}
    run = Run(store, "forms", "job", {}, DAY, Resuming(timedelta(hours=1)))
    earlier = Earlier(run, fresh=False)
    assert (run.id, earlier.key("seasonal")) == (unfinished, "of seasonal")
    assert earlier.last_full_day("form") == DAY + timedelta(1)
    run.end("finished")


def test_a_lesson_is_of_the_most_fruitful_form_even_if_its_run_was_killed(store):
    site = Site.parse("http://site/")
    assert lesson_about(store, site) is None
    run = Run(store, "forms", "job", {"domain": "auto"}, DAY)
    for form, count in (("a", 1), ("b", 3), ("c", 2)):
        run.start_form(form, site.name, f"http://site/{form}", "en")
        run.update_form(form, recipe={"template": {"layouts": []}})
        listing = model.Listing(model.Answer.ROWS)
        page = PageEntry(run.start_query(form, [], {}), 1, "", now(), listing, None)
        numbers = [next(run.record_numbers) for _ in range(count)]
        run.write_page(page, [NewRecord(n, str(n), "", {"of": form}, None) for n in numbers], [])
    run.end("interrupted")
    lesson = lesson_about(store, site)
    assert (lesson.form, lesson.other_forms) == ("b", ["a", "c"])
    assert sample_rows(store, lesson) == [{"of": "b"}] * 3
    assert lesson_about(store, site, "A").form == "a"
    assert lesson_about(store, Site.parse("http://site/c")).form == "c"


def test_the_crawl_that_a_recipe_starts_shows_no_password_to_other_users(
    new_database, here, monkeypatch
):
    commands, popen = [], subprocess.Popen

    def noting(words, **options):
        commands.append(" ".join(words))
        return popen([sys.executable, "-c", ""], stdin=options.get("stdin"))

    database = new_database()
    monkeypatch.setattr(subprocess, "Popen", noting)
    assert here("recipe", f"http://me:{PASSWORD}@127.0.0.1:9/", "--database", database) == 1
    assert commands
    assert PASSWORD not in str(commands)
