"""The state machine that empties the database behind one form. It never fetches."""

from deepcrawl.domains.profile import Profile
from deepcrawl.probing.asking.agenda import Agenda
from deepcrawl.probing.asking.prober import Offers, Prober
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.campaign import Campaign
from deepcrawl.probing.completeness import conclude
from deepcrawl.probing.fields.axes import Style
from deepcrawl.probing.fields.space_reader import read_space
from deepcrawl.probing.fields.wanted import bind_wishes, keep_fixed
from deepcrawl.probing.model import Ending, Lookup, PageSeen, Query, Verdict
from deepcrawl.probing.preview import Plan, preview
from deepcrawl.probing.scope import Scope
from deepcrawl.schema.meaning import concepts_of
from deepcrawl.schema.model import Form
from deepcrawl.wording import counted

OPEN_ENDED_BUDGET = 10_000
DRY_QUERIES = 3_000
_SHUT_OUT = 3


class Planner:
    """Proposes steps and is told their outcomes, in any order.

    Its state depends only on the calls of `saw_page`, `finished` and `looked_up`, so replaying
    those in order rebuilds it. Steps that were in flight are then proposed again, unless a page
    of theirs was replayed.
    """

    def __init__(
        self, form: Form, profile: Profile | None, scope: Scope, page_text: str = ""
    ) -> None:
        concepts = concepts_of(form, profile) if profile else {}
        space = read_space(form, profile, concepts, scope, page_text)
        keep_fixed(space, scope)
        self._listed = bind_wishes(space, scope)
        self._agenda = agenda = Agenda()
        self._prober = Prober(form, agenda, first=space.modes)
        style = Style(space.patterns[0], space.sure_of_pattern)
        self._survey = Survey(space, scope, profile, page_text, agenda, self._prober, style)
        self._campaign = Campaign(self._survey, self._listed)
        self._outcome = agenda.start(self._campaign.run())
        agenda.run()

    def propose(self, limit: int) -> list[Query | Lookup]:
        """Up to `limit` new steps. With none, and none in flight, the planner is done."""
        if self._halted():
            return []
        budget = self._budget()
        return self._prober.take(
            limit if budget is None else min(limit, budget - self._prober.queries)
        )

    def saw_page(self, query: Query, page: PageSeen) -> bool:
        """Whether the query's next page is wanted."""
        return self._prober.saw_page(query, page)

    def finished(self, query: Query, ending: Ending, detail: str = "") -> None:
        self._prober.finished(query, ending, detail)
        self._agenda.run()

    def looked_up(self, lookup: Lookup, options: Offers | None) -> None:
        self._prober.looked_up(lookup, options)
        self._agenda.run()

    def verdict(self, stopped: str = "") -> Verdict:
        """What can be said now. `stopped` is the caller's reason for ending early."""
        unfinished = (
            "" if self._outcome.settled else stopped or self._halted() or "it did not finish"
        )
        return conclude(self._survey, self._campaign, unfinished, self.preview().least_queries)

    def preview(self) -> Plan:
        return preview(self._survey, self._listed, self._budget() or OPEN_ENDED_BUDGET)

    def _budget(self) -> int | None:
        if self._survey.scope.max_queries is not None:
            return self._survey.scope.max_queries
        return OPEN_ENDED_BUDGET if self._survey.open_ended else None

    def _halted(self) -> str:
        prober, budget, scope = self._prober, self._budget(), self._survey.scope
        if prober.shut_out >= _SHUT_OUT:
            return "the site blocked the crawl or asked for a login"
        if budget is not None and prober.queries >= budget:
            return f"the budget of {counted(budget, 'query', 'queries')} was spent"
        if prober.dry_queries >= DRY_QUERIES and scope.max_queries is None and not scope.wishes:
            return f"{DRY_QUERIES:,} queries in a row brought nothing new"
        return ""
