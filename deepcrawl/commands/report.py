"""deepcrawl report: one HTML page about the stored runs."""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

from deepcrawl.commands.options import add_store_options, store_of
from deepcrawl.errors import InputError
from deepcrawl.files import check_writable
from deepcrawl.report.changes import prepare_history
from deepcrawl.report.page import report_page
from deepcrawl.report.stored import account_of
from deepcrawl.store.database import reading
from deepcrawl.store.reading import StoredRun, run_numbered, stored_runs

_RUNS_LISTED = 14  # of each job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-O", "--output", default="report.html", metavar="FILE", help="default: %(default)s")
    add("--run", type=int, metavar="N", help="default: the latest run of every job")
    add_store_options(parser)


def run(args: argparse.Namespace) -> int:
    store, output = store_of(args), Path(args.output).expanduser()
    if not output.is_char_device():
        check_writable(output, "report")
    with reading(store) as connection:
        jobs = _jobs(stored_runs(connection), args.run)
        connection.rollback()  # the history is brought up to date, which writes
        for runs in jobs:
            prepare_history(connection, runs[-1])
    with reading(store) as connection:
        accounts = [account_of(connection, runs[-1]) for runs in jobs]
    listed = [run for runs in jobs for run in reversed(runs[-_RUNS_LISTED:])]
    page = report_page(accounts, listed).strip().encode(errors="replace")
    if args.output == "-":
        sys.stdout.buffer.write(page)
        return 0
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(page)
    except OSError as error:
        raise InputError(f"The report {output} cannot be written: {error.strerror}.") from None
    print(f"Wrote {output}", file=sys.stderr)
    return 0


def _jobs(runs: list[StoredRun], wanted: int | None) -> list[list[StoredRun]]:
    """The runs of each job, up to the one to describe. Jobs that went wrong come first."""
    if wanted is not None:
        job = run_numbered(runs, wanted).job
        return [[stored for stored in runs if stored.job == job and stored.id <= wanted]]
    if not runs:
        raise InputError("The store has no run yet.")
    by_job = defaultdict(list)
    for stored in runs:
        by_job[stored.job].append(stored)
    return sorted(by_job.values(), key=lambda own: (own[-1].state == "finished", -own[-1].id))
