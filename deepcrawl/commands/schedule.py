"""deepcrawl schedule: run the crawls of a TOML file at their times."""

import argparse
import logging
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor as Threads
from concurrent.futures import wait
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from threading import Event

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from deepcrawl.errors import InputError, suggestion
from deepcrawl.scheduling.file import ScheduledJob, read_schedule
from deepcrawl.scheduling.journal import Journal
from deepcrawl.scheduling.runner import Runner
from deepcrawl.store.sqlite import try_lock

logger = logging.getLogger(__name__)

_TIMES_SHOWN = 3
# Seconds. A timer does not count the time that a machine sleeps, and on Windows Ctrl-C is noticed
# only between waits.
_LOOK_UP = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the jobs, as TOML")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="show each job's next times, and exit")
    mode.add_argument("--now", metavar="JOB", help="run this job at once, and exit")


def run(args: argparse.Namespace) -> int:
    file = args.file.expanduser().absolute()
    if file.is_file():
        os.chdir(file.parent)  # its paths mean the same wherever it is started from
    jobs = {job.name: job for job in read_schedule(file)}
    if args.check:
        print(*map(_coming, jobs.values()), sep="\n")
        return 0
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.ERROR)
    logging.getLogger("deepcrawl").setLevel(logging.INFO)
    if args.now is None:
        return _serve(file, [_runner(file, job) for job in jobs.values()])
    if args.now not in jobs:
        raise InputError(f"{file} has no job '{args.now}'.{suggestion(args.now, jobs)}")
    runner = _runner(file, jobs[args.now])
    with _stoppable([runner]), Threads(1) as thread:
        running = thread.submit(runner.run_now)
        while wait([running], _LOOK_UP).not_done:
            pass
    outcome = running.result()
    return int(outcome is None or bool(outcome.problems))


def _serve(file: Path, runners: list[Runner]) -> int:
    # A job has one run going and one waiting its turn; later times fall to the waiting one.
    scheduler = BackgroundScheduler(
        timezone=UTC,
        executors={"default": ThreadPoolExecutor(2 * len(runners))},
        job_defaults={"max_instances": 2, "coalesce": True, "misfire_grace_time": None},
    )
    with try_lock(runners[0].job.state_folder, f"schedule-{file.stem}") as alone:
        if not alone:
            raise InputError(f"The schedule {file} is running already.")
        with _stoppable(runners) as stopped:
            for runner in runners:
                logger.info("%s", _coming(runner.job))
                # The first call is at once, for what was missed.
                scheduler.add_job(
                    runner.run_if_due, runner.job.times, next_run_time=datetime.now(UTC)
                )
            scheduler.start()
            while not stopped.wait(_LOOK_UP):
                scheduler.wakeup()
            scheduler.shutdown()
    return 0


@contextmanager
def _stoppable(runners: list[Runner]) -> Iterator[Event]:
    stopped = Event()

    def stop(*_: object) -> None:
        stopped.set()
        for runner in runners:
            runner.stop()

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stopped
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _runner(file: Path, job: ScheduledJob) -> Runner:
    folder = job.state_folder / "schedules" / file.stem / job.name
    try:
        return Runner(job, Journal(folder))
    except OSError as error:
        raise InputError(f"The folder {folder} cannot be made: {error.strerror}.") from None


def _coming(job: ScheduledJob) -> str:
    slots = list(islice(job.times.after(datetime.now(UTC)), _TIMES_SHOWN))
    times = ", ".join(f"{slot.astimezone(job.times.zone):%a %Y-%m-%d %H:%M %Z}" for slot in slots)
    export = job.export_for(slots[0])
    return f"{job.name}: next at {times}" + f"; first into {export}" * bool(export)
