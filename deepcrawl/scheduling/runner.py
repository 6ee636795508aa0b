"""Running one scheduled job when it is due, in a process of its own."""

import glob
import json
import logging
import re
import subprocess
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock

from deepcrawl.errors import InputError, StoreError
from deepcrawl.report.model import problems_in
from deepcrawl.scheduling.file import ScheduledJob
from deepcrawl.scheduling.journal import Journal, Outcome
from deepcrawl.scheduling.notices import notify
from deepcrawl.store.retention import keep_latest
from deepcrawl.store.sqlite import try_lock
from deepcrawl.subcrawl import start_crawl
from deepcrawl.wording import counted

logger = logging.getLogger(__name__)

_STILL_ON_TIME = timedelta(minutes=1)
_LAST_LINES = 3
_TURN = "turn"  # the lock that a run holds


class Runner:
    def __init__(self, job: ScheduledJob, journal: Journal) -> None:
        self.job = job
        self._journal = journal
        self._starting = threading.RLock()  # a second signal may come during the first
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run_if_due(self, now: datetime | None = None) -> None:
        """Of the times that have passed since the last run, only the latest can be due."""
        job, journal = self.job, self._journal
        with FileLock(journal.folder / f"{_TURN}.lock"):
            now = now or datetime.now(UTC)
            if (handled := journal.handled()) is None:
                journal.mark_handled(now)  # a new job has missed nothing
            elif slot := job.times.latest(handled, now):
                begun = journal.file(slot, "log").exists()
                if job.missed == "skip" and now - slot > _STILL_ON_TIME and not begun:
                    logger.warning("%s: skipping the missed run of %s", job.name, self.local(slot))
                elif self._run(slot) is None:
                    return
                journal.mark_handled(slot)

    def run_now(self) -> Outcome | None:
        with try_lock(self._journal.folder, _TURN) as free:
            if not free:
                raise InputError(f"The job {self.job.name} is running already.")
            return self._run(datetime.now(UTC).replace(microsecond=0))

    def stop(self) -> None:
        """The crawl ends as after Ctrl-C, and the schedule's next start carries it on."""
        with self._starting:
            self._stopped = True
            if self._process and self._process.returncode is None:
                self._process.terminate()
                logger.warning("%s: stopping its run", self.job.name)

    def local(self, slot: datetime) -> str:
        return slot.astimezone(self.job.times.zone).isoformat()

    def _run(self, slot: datetime) -> Outcome | None:
        """None if it was stopped."""
        job, log = self.job, self._journal.file(slot, "log")
        try:
            start = time.time()
            status = self._crawl(slot)
            if status is None or (status and self._stopped):
                return None
            outcome = self._outcome(slot, status, start)
            self._journal.write(slot, outcome)
        except OSError as error:  # a full disk, most likely
            problems = [f"the run could not be started or recorded: {error}"]
            outcome = Outcome(
                job.name, self.local(slot), 1, None, 0, False, None, str(log), problems
            )
        try:
            if job.keep and outcome.published and outcome.run:
                self._journal.prune(job.keep)
                keep_latest(job.store, outcome.run, job.keep, job.state_folder)
        except (StoreError, OSError, ValueError) as error:
            outcome.problems.append(f"old runs could not be deleted: {error}")
        place = f", in {outcome.export}" if outcome.export else ""
        logger.info("%s: %s%s", job.name, counted(outcome.records, "record"), place)
        if outcome.problems:
            logger.error("%s: %r. The log is %s", job.name, "; ".join(outcome.problems), log)
            notify(job.on_failure, outcome)
        return outcome

    def _crawl(self, slot: datetime) -> int | None:
        job, summary = self.job, self._journal.file(slot, "summary.json")
        export = job.export_for(slot)
        flags = [f"--{'output' if job.append else 'overwrite-output'}={export}"] if export else []
        with self._starting:
            if self._stopped:
                return None
            logger.info("%s: starting the run of %s", job.name, self.local(slot))
            summary.unlink(missing_ok=True)
            with self._journal.file(slot, "log").open("ab") as log:
                self._process = start_crawl(
                    job.spider,
                    job.arguments | {"summary": summary},
                    job.settings | {"DEEPCRAWL_SLOT": self.local(slot)},
                    *flags,
                    label=job.name,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,  # Ctrl-C reaches it once, through `stop`
                )
        return self._process.wait()

    def _outcome(self, slot: datetime, status: int, start: float) -> Outcome:
        log = self._journal.file(slot, "log")
        try:
            summary = json.loads(self._journal.file(slot, "summary.json").read_bytes())
        except FileNotFoundError, ValueError:
            summary = {}
        problems = problems_in(summary, failed=status != 0) if summary else []
        if status < 0:
            problems.append(f"the crawl was killed by signal {-status}")
        elif status and not problems:
            problems.append(_last_words(log) or f"the crawl ended with status {status}")
        records = summary.get("records", 0)
        published = status == 0 or bool(
            records and not summary["errors"] and not summary["interrupted"]
        )
        export = self.job.export_for(slot) if published else None
        facts = (status, summary.get("run"), records, published, export, str(log), problems)
        return Outcome(self.job.name, self.local(slot), *facts, _written(export, start))


def _written(export: str | None, since: float) -> list[str]:
    """out.csv and its out.parties.csv, but no older file of the user's with such a name."""
    if export is None:
        return []
    target = Path(re.sub(r":\w+$", "", export))  # less its ":format"
    beside = target.parent.glob(f"{glob.escape(target.stem)}.*{glob.escape(target.suffix)}")
    files = [target, *(file for file in beside if file.stat().st_mtime >= since)]
    return [str(file) for file in files if file.is_file()]


def _last_words(log: Path) -> str:
    return " ".join(log.read_text("utf-8", "replace").strip().splitlines()[-_LAST_LINES:])
