"""The details and documents of one form's records. They are had before their page is committed."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from deepcrawl.details.dossiers.ownership import Echoes, Whose
from deepcrawl.details.listed import Listed
from deepcrawl.details.opening import Opening
from deepcrawl.details.shelf import Shelf
from deepcrawl.details.signals import ScriptNeededError, SharedSessionError, WrongPageError
from deepcrawl.details.tour import Equipment, Tour
from deepcrawl.details.way import Way, learn
from deepcrawl.errors import BlockedError, BrowserError, FetchError, RefusedError
from deepcrawl.harvest.context import Context
from deepcrawl.harvest.searching.payload_results import PayloadResults
from deepcrawl.harvest.searching.reading import Reading
from deepcrawl.harvest.searching.results import Results
from deepcrawl.items import Detail, Identity
from deepcrawl.navigation.page import BrowserPage, Page
from deepcrawl.navigation.site import Site
from deepcrawl.navigation.visit import Visit
from deepcrawl.probing.model import Status, Verdict
from deepcrawl.store.details import StoredDetails, StoredFiles

_TRIES = 3
_PAGES_TO_LEARN_ON = 5
_TABS = 2
_ENOUGH_TO_TELL = 3  # records that went one way, before the rest are expected to
_UNOFFERED = "not offered: "  # marks a loss that is the site's own limit, and no fault


class FormDetails:
    def __init__(self, context: Context, site: Site, form: str, lessons: Any, firm: bool) -> None:
        """`lessons` are an earlier run's, or if they are `firm` this run's own."""
        job, settings = context.job, context.settings
        self.turn = asyncio.Lock()  # of a result page: its new rows are new until it is committed
        self._context = context
        self._site = site
        self._stored = StoredDetails(context.run, job.since_last)
        folder = Path(settings.get("DEEPCRAWL_FILES") or context.folder / "files").expanduser()
        self._shelf = Shelf(folder, job.files, StoredFiles(context.run)) if job.files else None
        self._equipment = Equipment(context.runtime.fetcher, context.archive, self._shelf)
        self._width = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._earlier = Way.from_json(lessons["way"]) if lessons and lessons["way"] else None
        self.names: dict[str, None] = dict.fromkeys(lessons["names"] if lessons and firm else ())
        self._way = self._earlier if firm else None
        self._echoes = Echoes()
        self._losses = self._stored.losses(form)
        self._lessons_left = _PAGES_TO_LEARN_ON
        self._ruled_out = False  # a full page had no control that may be used
        self._unlearned = ""  # why there is no way
        self._browser_lead = 0  # how often the browser read what plain HTTP could not
        self._mix_ups = self._unchecked = 0
        self._last_unchecked: dict[str, Any] = {}

    @property
    def lessons(self) -> Any:
        return {"way": self._way and asdict(self._way), "names": list(self.names)}

    @property
    def notes(self) -> list[str]:
        note = f"{self._unchecked:,} records' pages name nothing of their rows, so they were"
        return [f"{note} opened one at a time, unchecked"] * bool(self._unchecked)

    def amended(self, verdict: Verdict) -> Verdict:
        if not self._losses or verdict.status is Status.FAILED:
            return verdict
        causes = [cause for cause in self._losses if not cause.startswith(_UNOFFERED)]
        count, cause = len(self._losses), (causes or self._losses)[0].removeprefix(_UNOFFERED)
        lack = f"{count:,} records lack" if count > 1 else "1 record lacks"
        joiner = "but" if verdict.status is Status.COMPLETE else "and"
        reason = f"{verdict.reason}, {joiner} {lack} details or documents ({cause})"
        faulty = verdict.faulty or bool(causes)
        return replace(verdict, status=Status.PARTIAL, reason=reason, faulty=faulty)

    async def of(
        self, results: Results, reading: Reading, new: dict[int, Identity]
    ) -> dict[int, Detail]:
        """Of the `new` rows, by position. Some are left out once the budget is spent."""
        stored = self._stored.reusable(new.values())
        found = {p: d for p, own in new.items() if (d := stored.get(own)) and self._is_whole(d)}

        def keep(position: int, detail: Detail) -> None:
            if not self._context.job.details:
                detail = detail._replace(fields={"_files": detail.fields.get("_files", [])})
            found[position] = detail
            self._stored.add_soon(new[position], detail)

        if wanted := {p: own.id for p, own in new.items() if p not in found}:
            async with await self._opening(results, reading) as opening:
                await self._open_all(opening, wanted, keep)
        return found

    def commit(self, details: dict[Identity, Detail]) -> bool:
        """Whether they brought new names."""
        known = len(self.names)
        self._stored.add(details)
        self.names |= {name: None for detail in details.values() for name in detail.fields}
        self._losses += [detail.missing for detail in details.values() if detail.missing]
        return len(self.names) > known

    def _is_whole(self, detail: Detail) -> bool:
        return not self._shelf or all(map(self._shelf.holds, detail.fields.get("_files", ())))

    async def _opening(self, results: Results, reading: Reading) -> Opening:
        page: Page | None = getattr(results, "page", None)
        if isinstance(page, BrowserPage):
            await page.visit.adopt_browser_cookies()
        visit = results.visit if isinstance(results, PayloadResults) else page and page.visit
        assert visit
        document = page.document if page else None
        listed = Listed(results.listing, results.url, document, reading, self._echoes)
        new_visit = partial(Visit, self._context.runtime, self._site)
        return Opening(self._equipment, listed, page, visit, new_visit)

    async def _open_all(
        self, opening: Opening, wanted: dict[int, str], keep: Callable[[int, Detail], None]
    ) -> None:
        # A page of a few rows tells too little of their controls to overrule a fuller one.
        telling = not self._ruled_out or len(opening.listed.rows) >= _ENOUGH_TO_TELL
        if self._way is None and self._lessons_left and telling:
            for position, tour in (await self._learn(opening, wanted)).items():
                keep(position, self._accepted(tour))
                del wanted[position]
        way = self._way or Way(None)
        rivals = opening.listed.rivals
        together = iter([p for p in wanted if rivals.is_distinct(p)])

        async def work(positions: Iterable[int], alone: bool) -> None:
            for position in positions:
                if (way.in_turn and not alone) or self._context.budget.spent(self._site):
                    return
                if detail := await self._open(opening, way, position, wanted[position], alone):
                    if self._way is None:
                        detail = detail._replace(missing=self._unlearned)
                    keep(position, detail)
                    del wanted[position]

        workers = [
            asyncio.create_task(work(together, alone=False))
            for _ in range(min(_TABS, self._width) if way.rendered else self._width)
        ]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.wait(workers)
        await work(list(wanted), alone=True)

    async def _learn(self, opening: Opening, wanted: dict[int, str]) -> dict[int, Tour]:
        if not self._context.job.details and any(map(opening.documents, wanted)):
            self._way = Way(None)
            return {}
        try:
            self._way, read = await learn(opening, wanted, self._earlier)
        except BlockedError:
            raise
        except FetchError as error:
            unoffered = isinstance(error, ScriptNeededError | RefusedError)
            self._ruled_out |= unoffered and len(opening.listed.rows) >= _ENOUGH_TO_TELL
            self._unlearned = f"{_UNOFFERED * unoffered}{error}"
            self._lessons_left -= isinstance(error, WrongPageError) or opening.used_browser
            return {}
        return read

    async def _open(
        self, opening: Opening, way: Way, position: int, record: str, alone: bool
    ) -> Detail | None:
        """None if it has to wait until no other record is being opened."""
        rendered, fault = way.rendered, ""
        for tried in range(1, _TRIES + 1):
            try:
                tour = await opening.tour(
                    way.opener, position, record, rendered=rendered, alone=alone
                )
                detail = self._accepted(tour)
            except BlockedError:
                raise
            except RefusedError as error:
                return Detail({}, {}, f"{_UNOFFERED}{error}")
            except (SharedSessionError, WrongPageError, ScriptNeededError, BrowserError) as error:
                if not alone:
                    self._mix_ups += isinstance(error, WrongPageError)
                    way.in_turn |= (
                        isinstance(error, SharedSessionError) or self._mix_ups >= _ENOUGH_TO_TELL
                    )
                    return None
                fault = str(error)
                worth_it = opening.scripted and self._browser_lead > -_ENOUGH_TO_TELL
                rendered |= isinstance(error, ScriptNeededError) or (worth_it and tried > 1)
            except FetchError as error:
                return Detail({}, {}, str(error))
            else:
                self._browser_lead = max(self._browser_lead, 0) + 1 if rendered else 0
                way.rendered |= self._browser_lead >= _ENOUGH_TO_TELL
                return detail
        self._browser_lead -= rendered
        return Detail({}, {}, fault)

    def _accepted(self, tour: Tour) -> Detail:
        detail = tour.detail()
        if tour.whose is Whose.UNNAMED:
            if detail.fields == self._last_unchecked:
                raise WrongPageError("the site answered with the same page as for another record")
            self._last_unchecked = detail.fields
            self._unchecked += 1
        return detail
