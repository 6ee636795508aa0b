"""What all the sites and forms of one run work with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.settings import BaseSettings

from deepcrawl.harvest.budget import Budget
from deepcrawl.harvest.dispatch import Dispatcher
from deepcrawl.harvest.outlet import Outlet
from deepcrawl.job import Job
from deepcrawl.navigation.site import Site
from deepcrawl.report.model import Report
from deepcrawl.runtime import Runtime
from deepcrawl.store.earlier import Earlier
from deepcrawl.store.location import state_folder
from deepcrawl.store.run import Run

if TYPE_CHECKING:
    from deepcrawl.archive.writing import Archive


@dataclass(frozen=True, slots=True)
class Context:
    job: Job
    runtime: Runtime
    dispatcher: Dispatcher
    run: Run
    budget: Budget
    report: Report
    earlier: Earlier
    outlet: Outlet
    folder: Path  # DEEPCRAWL_DIR
    archive: Archive | None

    @property
    def settings(self) -> BaseSettings:
        return self.runtime.fetcher.crawler.settings

    @classmethod
    def of(
        cls,
        job: Job,
        sites: Sequence[Site],
        runtime: Runtime,
        dispatcher: Dispatcher,
        run: Run,
        report: Report,
    ) -> Context:
        job = replace(job, scope=replace(job.scope, today=run.today))  # a resumed run keeps its day
        budget = Budget(job, sites, runtime.policy.requests)
        earlier, outlet = Earlier(run, job.fresh), Outlet(run, job)
        folder = state_folder(runtime.fetcher.crawler.settings.get("DEEPCRAWL_DIR"))
        archive = None
        if job.archive:
            from deepcrawl.archive.writing import Archive

            archive = Archive(folder, run.id)
        return cls(job, runtime, dispatcher, run, budget, report, earlier, outlet, folder, archive)
