"""Decides whether a query showed all its rows, and learns the site's cap from the rest."""

from collections import Counter
from dataclasses import dataclass, replace
from enum import Enum, auto

from deepcrawl.probing.asking.prober import Marks, Settings
from deepcrawl.probing.asking.region import Gap, Region
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.asking.walk import Walk
from deepcrawl.probing.draining.aim import Aim
from deepcrawl.probing.draining.checks import Checks, Effort
from deepcrawl.probing.fields.axes import Axis
from deepcrawl.probing.fields.words import known, number_in
from deepcrawl.probing.model import Ending
from deepcrawl.results.model import Answer

_CHECKS_OF_A_ROUND_SIZE = 6
_CHECKS_OF_ANY_SIZE = 2
_SAMPLES = 25


class Fit(Enum):
    WHOLE = auto()
    OVERFLOW = auto()
    SHUFFLED = auto()  # its pages repeated rows, so they may have skipped others
    REFUSED = auto()
    LOST = auto()


@dataclass(frozen=True, slots=True)
class Reading:
    walk: Walk
    fit: Fit

    def loss(self) -> Gap:
        walk = self.walk
        if walk.ending is Ending.STOPPED:
            return Gap("a query was stopped before its last page")
        answer = walk.broken_by or walk.answer
        if walk.ending is Ending.FAILED or answer is Answer.ERROR:
            short = walk.stated and max(walk.stated - len(walk.ids), 0)
            return Gap("pages were lost to faults", short, faulty=True)
        reasons = {
            Answer.LOGIN: "the site asked for a login",
            Answer.BLOCKED: "the site blocked the crawl",
        }
        return Gap(reasons.get(answer, "some answers could not be read"))


class Gauge:
    """A cap is the same for every query, so only the largest answers need to be doubted."""

    def __init__(self, survey: Survey, checks: Checks) -> None:
        self._survey, self._checks, self._pinned = survey, checks, survey.prober.pinned
        self.cap: int | None = None  # the most rows that a query shows, pinned ones too
        self.hiding: Axis | None = None  # a list whose blank is not 'any'
        self.steady: Settings = {}  # a sort order that does not shift between pages
        self.shuffles = False
        self._sure_of_cap = False
        self._counts_past_cap = False  # its totals go on where its rows stop
        self._refuses = False  # the site shows nothing of a large answer, so it cuts none short
        self._wholes: list[tuple[Region, Walk]] = []
        self._largest = 0
        self.aim = Aim()
        self._refusal_size: int | None = None
        self._sizes: Counter[int] = Counter()
        self._doubted: dict[Walk, Region] = {}
        self._checked: dict[Walk, bool | None] = {}  # None: there was no way to check
        self._checks_made: Counter[int] = Counter()
        self._noted: set[Walk] = set()

    @property
    def capacity(self) -> int | None:
        """How many rows a part may have, if that is known."""
        if self.shuffles:
            return self._survey.prober.page_size
        return max(self.cap - len(self._pinned.ids), 1) if self.cap else self._refusal_size

    async def measure(self, region: Region, *, divisible: bool = False) -> Reading:
        """Asks for a region. A divisible one is paged only while it may still fit."""
        prober = self._survey.prober
        settings = self.steady | region.settings
        appetite = (lambda walk: not self._too_large(walk)) if divisible else None
        walk = await prober.ask(settings, region.marks, appetite)
        if (
            walk.answer is Answer.ERROR
            and walk.ending is not Ending.FAILED
            and not walk.query.again
        ):
            walk = await prober.ask(settings, region.marks, appetite, anew=True)
        self.note(region, walk)
        self._counts_past_cap |= bool(walk.ids and self.cap and (walk.stated or 0) > self.cap)
        fit = self._judge(walk)
        counted = self._counts_past_cap and walk.stated is not None
        if (
            fit is Fit.WHOLE
            and not counted
            and self._size(walk) >= self._largest - len(self._pinned.ids) > 0
        ):
            fit = await self._doubt(replace(region, marks=Marks.of(walk.query)), walk)
        if fit is Fit.WHOLE:
            self.aim.fitted(self._size(walk))
            large = len(self._wholes) < _SAMPLES or len(walk.ids) > len(self._wholes[-1][1].ids)
            if large and all(walk is not other for _, other in self._wholes):
                self._wholes.append((replace(region, tallies=(), hunts=()), walk))
                self._wholes.sort(key=lambda whole: -len(whole[1].ids))
                del self._wholes[_SAMPLES:]
        return Reading(walk, fit)

    def note(self, region: Region, walk: Walk) -> None:
        for tally in region.tallies:
            tally.add(walk)
        if walk not in self._noted:
            self._noted.add(walk)
            for hunt in region.hunts:
                hunt.note(walk)
            if walk.ids and not walk.declined:
                self._note_size(self._size(walk))

    def release(self, walk: Walk) -> None:
        if walk not in self._doubted or len(self._doubted) > 2 * _CHECKS_OF_A_ROUND_SIZE:
            walk.rows = []

    def learn_cap(self, walk: Walk, *, sure: bool = True) -> None:
        size = self._size(walk)
        if size >= self._largest - len(self._pinned.ids):
            again = self.cap is not None and self._sizes[size] > 1
            self._sure_of_cap |= sure or again or self.is_round(walk)
            self.cap = max(size, self.cap or 0)

    def is_round(self, walk: Walk) -> bool:
        """Whether its size is so like a cap that it cannot be trusted unchecked."""
        if walk.stated is None or walk.said_capped:
            return self._may_be_cap(walk)
        sizes, shared = self._possible_sizes(walk), self._sizes[self._size(walk)] > 1
        return any(size % 50 == 0 or (size % 10 == 0 and shared) for size in sizes)

    def _may_be_cap(self, walk: Walk) -> bool:
        steps = (10, 25, self._survey.prober.page_size or 10)
        sizes = self._possible_sizes(walk)
        return self._piles_up(walk) or any(size % step == 0 for size in sizes for step in steps)

    def caps_counts(self, opening: Walk) -> bool:
        """Whether the site's counts seem to stop at its cap, and so are no totals."""
        walks = (opening, *self._noted)
        most = max(walk.matches for walk in walks)
        if self.cap:
            return most <= self.cap + len(self._pinned.ids)
        # No query has been paged to the cap yet, so only the site's notice tells of one.
        return most % 50 == 0 and any(walk.said_capped and walk.matches == most for walk in walks)

    def whole_samples(self) -> list[tuple[Region, Walk]]:
        """The largest queries that showed all their rows."""
        return list(self._wholes)

    async def second_thoughts(self) -> tuple[list[Region], list[Gap]]:
        """The regions that passed for whole and now look capped, and the doubts that remain."""
        if self._counts_past_cap:
            self._doubted = {w: r for w, r in self._doubted.items() if w.stated != len(w.ids)}
        for walk, region in list(self._doubted.items()):
            if self._judge(walk) is Fit.WHOLE:
                await self._check(region, walk)
        capped = [walk for walk in self._doubted if self._judge(walk) is not Fit.WHOLE]
        regions = [self._doubted.pop(walk) for walk in capped]
        verified = any(self._checked.get(walk) for walk in self._doubted)
        reason = "the largest answers have {} rows, which may be a cap, and nothing can narrow them"
        doubts = [w for w in self._doubted if not verified and self._far_from_total(w)]
        return regions, [Gap(reason.format(len(walk.ids))) for walk in doubts[:1]]

    def _far_from_total(self, walk: Walk) -> bool:
        estimate = walk.total.count if walk.total else 0
        return (self.is_round(walk) and not self._refuses) or estimate > 1.5 * self._size(walk) + 10

    def _size(self, walk: Walk) -> int:
        return len(walk.ids) + self._pinned.repeated(walk)

    def _possible_sizes(self, walk: Walk) -> list[int]:
        lengths = walk.lengths
        surplus = max(lengths[0] - lengths[1], 0) if len(lengths) > 2 else 0
        extra = max(len(self._pinned.ids), surplus)
        return [size for less in range(extra + 1) if (size := self._size(walk) - less) > 0]

    def _piles_up(self, walk: Walk) -> bool:
        size = self._size(walk)
        just_below = sum(self._sizes[size - less] for less in (1, 2, 3))
        return size >= 10 and self._sizes[size] > max(2, just_below)

    def _note_size(self, size: int) -> None:
        self._sizes[size] += 1
        slack = len(self._pinned.ids)
        if size > self._largest:
            self._largest = size
            self._doubted = {
                w: r for w, r in self._doubted.items() if self._size(w) >= size - slack
            }
        if self.cap and size > self.cap + slack:
            self.cap, self._sure_of_cap = None, False

    def _too_large(self, walk: Walk) -> bool:
        if self.shuffles:
            return True
        if not (self.cap and self._sure_of_cap and walk.total):
            return False
        return walk.total.count > self.cap * (1 if walk.total.exact else 1.5)

    def _judge(self, walk: Walk) -> Fit:
        if walk.answer is Answer.TOO_MANY:
            self._note_refusal(walk)
            return Fit.OVERFLOW
        if walk.refused:
            return Fit.OVERFLOW if known("too_broad").within(walk.message) else Fit.REFUSED
        if walk.declined:
            return Fit.OVERFLOW
        if walk.obscure or walk.ending in (Ending.FAILED, Ending.STOPPED):
            return Fit.LOST
        if not walk.ids:
            return Fit.LOST if walk.stated else Fit.WHOLE
        return self._judge_rows(walk)

    def _judge_rows(self, walk: Walk) -> Fit:
        size, total = self._size(walk), walk.stated
        short_end = walk.lengths[-1] < max(*walk.lengths, self._survey.prober.page_size)
        agrees = total is not None and self._pinned.own(walk) <= total <= size
        if walk.broken_by and not agrees and not (short_end and total is None):
            # A site may answer with an error where its cap is reached.
            if walk.broken_by in (Answer.LOGIN, Answer.BLOCKED) or size % 50:
                return Fit.LOST
            self.learn_cap(walk, sure=False)
            return Fit.OVERFLOW
        at_cap = self.cap is not None and size >= self.cap - len(self._pinned.ids)
        # Some sites print their notice of a cap on every page, so only the largest is believed.
        told = walk.said_capped and size >= self._largest - len(self._pinned.ids)
        own = self._pinned.own(walk) + self._pinned.repeated(walk)
        short = total is not None and total > (
            size if own % 5 or own < 10 or self._pinned.counted else own
        )
        if short or (told and (total is None or self.is_round(walk))):
            self.learn_cap(walk, sure=False)
            self._counts_past_cap |= short
            return Fit.OVERFLOW
        if at_cap and not (self._counts_past_cap and total == own):
            return Fit.OVERFLOW
        if walk.ending is Ending.LOOPED and not (agrees or short_end):
            return Fit.OVERFLOW
        shifted = len(walk.lengths) > 1 and self._pinned.repeated(walk)
        return Fit.SHUFFLED if shifted and self._pinned.own(walk) != total else Fit.WHOLE

    def _note_refusal(self, walk: Walk) -> None:
        self._refuses = True
        if walk.total:
            self.aim.refused(walk.total.count)
        named = number_in(walk.message)
        if named and named >= max(self._largest, 5) and named != (walk.total and walk.total.count):
            self._refusal_size = min(int(named), self._refusal_size or int(named))

    async def _doubt(self, region: Region, walk: Walk) -> Fit:
        self._doubted[walk] = replace(region, tallies=(), hunts=())
        # A round size is checked at once, so that no further pages are spent in ignorance.
        if self.is_round(walk) and self._size(walk) >= 20 and not (self.cap or self._refuses):
            await self._check(region, walk)
        fit = self._judge(walk)
        if fit is not Fit.WHOLE:
            self._doubted.pop(walk, None)
        return fit

    async def _check(self, region: Region, walk: Walk) -> None:
        size, round_size = self._size(walk), self.is_round(walk)
        most = _CHECKS_OF_A_ROUND_SIZE if round_size else _CHECKS_OF_ANY_SIZE
        if walk in self._checked or self._checks_made[size] >= most:
            return
        self._checked[walk] = None
        self._checks_made[size] += 1
        suspect = self._far_from_total(walk) or self._may_be_cap(walk)
        effort = Effort.THOROUGH if suspect and not self._refuses else Effort.LIGHT
        finding = await self._checks.beyond(region, walk, effort)
        if finding.hiding and not suspect and self.hiding is None:
            self.hiding = finding.hiding
        elif finding.more:
            self.learn_cap(walk, sure=round_size)
        self._checked[walk] = finding.conclusive or None
