"""What all the sites and forms of one run work with."""

from __future__ import annotations

from dataclasses import dataclass

from deepcrawl.harvest.budget import Budget
from deepcrawl.harvest.dispatch import Dispatcher
from deepcrawl.job import Job
from deepcrawl.report.model import Report
from deepcrawl.runtime import Runtime
from deepcrawl.store.run import Run


@dataclass(frozen=True, slots=True)
class Context:
    job: Job
    runtime: Runtime
    dispatcher: Dispatcher
    run: Run
    budget: Budget
    report: Report
