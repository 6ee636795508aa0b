"""What a run has to say for itself."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from deepcrawl.probing.model import Status, Verdict


@dataclass(eq=False)
class FormReport:
    id: str
    site: str
    url: str
    title: str
    queries: int = 0
    pages: int = 0
    pages_in_browser: int = 0
    records: int = 0
    columns: list[str] = field(default_factory=list)  # that some record fills
    notes: list[str] = field(default_factory=list)
    verdict: Verdict = field(default_factory=lambda: Verdict(Status.PARTIAL, "it did not finish"))
    judge: Callable[[str], Verdict] | None = None  # set while the form is being harvested

    def conclude(self, stopped: str) -> None:
        """`stopped` is why the harvest ends early, if it does."""
        if self.judge:
            self.verdict, self.judge = self.judge(stopped), None

    def as_json(self) -> dict[str, Any]:
        verdict = self.verdict
        return {
            "id": self.id,
            "site": self.site,
            "url": self.url,
            "title": self.title,
            "status": verdict.status.value,
            "reason": verdict.reason,
            "missing": verdict.missing,
            "covered": verdict.covered,
            "queries": self.queries,
            "pages": self.pages,
            "pages_in_browser": self.pages_in_browser,
            "records": self.records,
            "columns": self.columns,
            "notes": self.notes,
        }


@dataclass(frozen=True, slots=True)
class LeftAlone:
    id: str
    url: str
    title: str
    kind: str
    reason: str


@dataclass(frozen=True, slots=True)
class FailedSite:
    url: str
    reason: str


@dataclass
class Report:
    forms: list[FormReport] = field(default_factory=list)
    left_alone: list[LeftAlone] = field(default_factory=list)
    failed_sites: list[FailedSite] = field(default_factory=list)
    plans: list[tuple[FormReport, str]] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # of the run as a whole
    exports: list[str] = field(default_factory=list)  # what became of each feed
    alerts: list[str] = field(default_factory=list)  # how it differs from the run before
    interrupted: bool = False
    resumable: bool = False  # its spider can carry on after an interruption
    resumed: bool = False

    @property
    def records(self) -> int:
        return sum(form.records for form in self.forms)

    @property
    def failed(self) -> bool:
        lost = any(f.verdict.faulty or f.verdict.status is Status.FAILED for f in self.forms)
        return bool(lost or self.failed_sites or self.errors or self.interrupted)

    @property
    def complete(self) -> bool:
        return all(form.verdict.status is Status.COMPLETE for form in self.forms)

    @property
    def publishable(self) -> bool:
        """Whether the run's records may take the place of an earlier export."""
        stopped = self.interrupted or self.errors or self.plans
        return not stopped and (self.records > 0 or not self.failed)

    @property
    def state(self) -> str:
        """As the store has it. Records that reached no export are for the next run to take up."""
        if self.interrupted or (not self.publishable and (self.records or self.resumed)):
            return "interrupted"
        return "failed" if self.failed else "finished"

    def fail_site(self, url: str, reason: str) -> None:
        self.failed_sites.append(FailedSite(url, reason))

    def as_json(self) -> dict[str, Any]:
        return {
            "forms": [form.as_json() for form in self.forms],
            "left_alone": list(map(asdict, self.left_alone)),
            "failed_sites": list(map(asdict, self.failed_sites)),
            "errors": self.errors,
            "alerts": self.alerts,
            "interrupted": self.interrupted,
            "resumed": self.resumed,
            "records": self.records,
        }


def problems_in(summary: Mapping[str, Any], *, failed: bool) -> list[str]:
    """What a person has to hear of a run. Partial forms count only in one that failed."""
    return [
        *summary["errors"],
        *["the crawl was interrupted"] * summary["interrupted"],
        *(f"{site['url']}: {site['reason']}" for site in summary["failed_sites"]),
        *(
            f"{form['url']} is {form['status']}: {form['reason']}"
            for form in summary["forms"]
            if failed and form["status"] != Status.COMPLETE
        ),
        *summary["alerts"],
    ]
