"""deepcrawl schedule."""

import json
import os
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from deepcrawl.demo.server import Response
from deepcrawl.errors import InputError
from deepcrawl.scheduling import notices
from deepcrawl.scheduling.cron import Cron
from deepcrawl.scheduling.file import OnFailure, read_schedule
from deepcrawl.scheduling.journal import Journal, Outcome
from deepcrawl.scheduling.runner import Runner, _written
from deepcrawl.store.database import reading
from deepcrawl.store.reading import stored_runs
from tests.crawling import ROOT, assert_each_row_once, logged, read_lines
from tests.operations.fleet import Stalling
from tests.operations.servers import started, until

OSLO = ZoneInfo("Europe/Oslo")
JOB = '[jobs.parts]\ncron = "0 3 * * *"\narguments.url = "example.org"\n'


def job_of(folder, text):
    (folder / "jobs.toml").write_text(text)
    return read_schedule(folder / "jobs.toml")[0]


def outcome_of(number, export, published=True):
    files = [export] if export else []
    return Outcome("parts", "", int(not published), number, 1, published, export, "", [], files)


@pytest.mark.parametrize(
    ("expression", "start", "times"),
    [
        ("0 3 * * 0", "2024-01-01", ["01-07 03:00+0100", "01-14 03:00+0100"]),  # Sundays
        ("0 3 2 * 5", "2024-01-01", ["01-02 03:00+0100", "01-05 03:00+0100"]),  # either day
        ("@daily", "2024-01-01T12:00", ["01-02 00:00+0100", "01-03 00:00+0100"]),
        ("30 2 * * *", "2024-03-31", ["03-31 03:00+0200", "04-01 02:30+0200"]),  # no such hour
        ("30 2 * * *", "2024-10-27", ["10-27 02:30+0200", "10-28 02:30+0100"]),  # it comes twice
        ("30 * * * *", "2024-10-27T02:00", ["10-27 02:30+0200", "10-27 02:30+0100"]),
    ],
)
def test_times_are_those_of_a_crontab(expression, start, times):
    after = Cron(expression, OSLO).after(datetime.fromisoformat(start).replace(tzinfo=OSLO))
    assert [f"{time.astimezone(OSLO):%m-%d %H:%M%z}" for time in islice(after, 2)] == times


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("cron = 3", r"needs a table \[jobs.NAME\]"),
        ("[jobs.parts\n", "not TOML.*line 1"),
        (JOB.replace("cron", "corn"), "unknown key 'corn'. Did you mean 'cron'"),
        (JOB.replace("0 3", "0 25"), "no cron expression: bad hour"),
        (JOB.replace("parts", '"../parts"'), "a job's name"),
        (JOB.replace(".url", ".ulr"), "Did you mean 'url'"),
        (JOB + 'timezone = "Oslo"', "not a time zone"),
        (JOB + "keep = 0", "keep: .*greater than 0"),
        (JOB + 'export = "%Y.csv"', "export can hold"),
        (JOB + 'export = "new.csv"\narguments.only = "changes"', "would overwrite"),
        (JOB + 'on_failure.webhok = "x"', "Did you mean 'webhook'"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, said):
    with pytest.raises(InputError, match=said):
        job_of(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_defaults_and_typed_values_in_a_file_saved_on_windows(tmp_path, encoding):
    shared = 'timezone = "america/new york"\nexport = "{job}-{date}.csv"\narguments.fresh = true\n'
    own = 'arguments.since = 2024-01-31\narguments.key = ["a", "b"]'
    (tmp_path / "jobs.toml").write_text(shared + JOB + own, encoding, newline="\r\n")
    (job,) = read_schedule(tmp_path / "jobs.toml")
    assert job.arguments == {
        "fresh": "true",
        "url": "example.org",
        "since": "2024-01-31",
        "key": "a,b",
    }
    assert job.export_for(datetime(2024, 2, 1, 2, tzinfo=UTC)) == "parts-2024-01-31.csv"


def test_the_manuals_example_is_a_schedule(tmp_path, here, capsys):
    example = (ROOT / "docs/schedules.md").read_text().split("```toml")[1].split("```")[0]
    (tmp_path / "jobs.toml").write_text(example)
    assert here("schedule", "jobs.toml", "--check") == 0
    assert capsys.readouterr().out.count("next at") == example.count("[jobs.")


@pytest.mark.parametrize(("missed", "days"), [("run", [2, 5, 6]), ("skip", [2, 6])])
def test_missed_times_give_one_run_or_none(tmp_path, missed, days):
    class Noting(Runner):
        def _run(self, slot):
            ran.append(slot.day)
            return outcome_of(1, None)

    job, ran = job_of(tmp_path, f'{JOB}timezone = "UTC"\nmissed = "{missed}"'), []
    for day, hour in [(1, 12), (2, 3), (2, 4), (5, 12), (5, 13), (6, 3)]:
        Noting(job, Journal(tmp_path)).run_if_due(datetime(2024, 1, day, hour, 0, 1, tzinfo=UTC))
    assert ran == days


def test_failures_push_out_no_export_and_only_our_own_files_go(tmp_path):
    journal = Journal(tmp_path / "journal")
    (tmp_path / "0.csv").touch()
    for day, name in enumerate(["1.csv", "same.csv", "3.csv", "same.csv", None, None], 1):
        slot, export = datetime(2024, 1, day, tzinfo=UTC), name and str(tmp_path / name)
        journal.file(slot, "log").touch()
        journal.write(slot, outcome_of(day, export, published=bool(name)))
        if export:
            Path(export).touch()
        journal.prune(2)
    assert {path.name for path in tmp_path.glob("*.csv")} == {"0.csv", "3.csv", "same.csv"}
    assert sorted(path.name[8:10] for path in journal.folder.glob("*.log")) == [
        "03",
        "04",
        "05",
        "06",
    ]


def test_a_webhook_is_tried_again_and_its_secret_is_not_logged(monkeypatch, caplog):
    monkeypatch.setattr(notices, "_PAUSES", (0, 0))
    with logged(lambda _: Response.redirect("/elsewhere")) as (url, requests):
        hook = url.replace("//", "//me:secret@") + "secret"
        notices.notify(OnFailure(webhook=hook, command="false secret"), outcome_of(1, None))
    assert [(r.method, r.headers["authorization"]) for r in requests] == [
        ("POST", "Basic bWU6c2VjcmV0")
    ] * 2
    assert "command failed" in caplog.text
    assert "303" in caplog.text
    assert "secret" not in caplog.text


def test_a_stopped_run_is_carried_on_then_an_alert_notifies_and_old_runs_go(tmp_path, here, capsys):
    site, log = Stalling(900), tmp_path / "log"
    journal = Journal(tmp_path / ".deepcrawl/schedules/jobs/parts")
    journal.mark_handled(datetime.now(UTC) - timedelta(days=800))
    with logged(site) as (url, _), logged(lambda _: Response()) as (hook, posts):
        text = f"""
            on_failure = {{ webhook = "{hook}", command = "tee -a notes" }}
            [jobs.parts]
            cron = "@yearly"
            arguments.url = "{url}"
            export = "out/{{job}}-{{date}}-{{time}}.jsonl"
            keep = 1"""
        (tmp_path / "jobs.toml").write_text(text)
        with started(tmp_path.parent, log, "schedule", tmp_path / "jobs.toml") as process:
            until(lambda: site.stalled)
            assert (
                here("schedule", "jobs.toml")
                == here("schedule", "jobs.toml", "--now", "parts")
                == 1
            )
            assert capsys.readouterr().err.count("running already") == 2
            process.terminate()
            until(lambda: "stopping" in log.read_text())
            site.released.set()
            assert process.wait(200) == 0
        assert not any(tmp_path.glob("out/*.jsonl"))

        Runner(job_of(tmp_path, text), journal).run_if_due()
        (first,) = tmp_path.glob("out/*.jsonl")
        assert_each_row_once(read_lines(first), site.rows())
        assert "Carrying on" in next(journal.folder.glob("*.log")).read_text()
        assert not posts

        del site.parts[15:]
        log.unlink()
        (tmp_path / "jobs.toml").write_text(text.replace("@yearly", "* * * * * *"))
        journal.mark_handled(datetime.now(UTC) + timedelta(seconds=5))
        with started(tmp_path, log, "schedule", "jobs.toml"):
            until(lambda: posts)
    (notice,) = read_lines(tmp_path / "notes")
    assert [json.loads(post.body) for post in posts] == [notice]
    assert notice["status"] == 0
    assert "gave 15 records, and 900 in the run before" in notice["problems"][0]
    (export,) = tmp_path.glob("out/*.jsonl")
    assert_each_row_once(read_lines(export), site.rows())
    with reading(tmp_path / ".deepcrawl") as connection:
        assert [run.records for run in stored_runs(connection) if run.state == "finished"] == [15]
    starts = ["starting" in line for line in log.read_text().splitlines() if " INFO " in line]
    assert (True, True) not in pairwise(starts)  # though a time came every second


def test_the_lists_beside_an_export_are_its_files_and_older_ones_are_not(tmp_path):
    for name in ("a[1].csv", "a[1].parties.csv", "a[1].mine.csv", "a1.other.csv"):
        (tmp_path / name).touch()
    os.utime(tmp_path / "a[1].mine.csv", (0, 0))
    files = _written(f"{tmp_path}/a[1].csv:csv", since=1)
    assert [Path(file).name for file in files] == ["a[1].csv", "a[1].parties.csv"]


def test_a_failed_run_notifies_with_its_cause(tmp_path, here):
    (tmp_path / "jobs.toml").write_text(
        '[jobs.flights]\ncron = "@daily"\nspider = "oxpath"\narguments.wrapper = "lost.oxp"\n'
        'on_failure.command = "tee notes"'
    )
    assert here("schedule", "jobs.toml", "--now", "flights") == 1
    (notice,) = read_lines(tmp_path / "notes")
    assert "failed" in notice["text"]
    assert "lost.oxp" in notice["problems"][0]


@pytest.mark.parametrize(
    ("platform", "written", "words"),
    [
        ("win32", r'C:\bin\mail.exe "C:\my notes\#1"', [r"C:\bin\mail.exe", r"C:\my notes\#1"]),
        ("linux", r"tee my\ notes #1", ["tee", "my notes", "#1"]),
    ],
)
def test_a_backslash_in_a_command_is_read_as_the_platform_does(
    monkeypatch, platform, written, words
):
    monkeypatch.setattr("sys.platform", platform)
    assert OnFailure(command=written).command == words
