"""Puts what a campaign has shown into a verdict."""

from collections import Counter

from deepcrawl.probing.asking.region import missing_in
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.campaign import Campaign, Round
from deepcrawl.probing.describe import shown
from deepcrawl.probing.fields.axes import DateRange, Day
from deepcrawl.probing.fields.wanted import Listed
from deepcrawl.probing.model import Status, Verdict
from deepcrawl.results.model import Answer

_FAILURES = {
    Answer.BLOCKED: "the site blocked the crawl",
    Answer.LOGIN: "the site asked for a login",
    Answer.ERROR: "the site answered with errors",
    Answer.UNREADABLE: "no answer could be read",
    Answer.REJECTED: "the form refused every query",
}


def conclude(survey: Survey, campaign: Campaign, unfinished: str, planned: int) -> Verdict:
    """`unfinished` says why the campaign has not run to its end; it is empty if it has."""
    prober, gaps = survey.prober, campaign.gaps
    covered = _covered(survey, campaign)
    answered = sum(prober.answers[a] for a in (Answer.ROWS, Answer.NONE, Answer.TOO_MANY))
    if not answered and prober.answers and (not unfinished or prober.shut_out):
        answer = next(answer for answer in _FAILURES if prober.answers[answer])
        words = f" ({prober.last_refusal[:120]})" if prober.last_refusal else ""
        hint = "; give it values with -a values=" * (answer is Answer.REJECTED)
        return Verdict(
            Status.FAILED, _FAILURES[answer] + words + hint, None, covered, prober.faulty
        )
    if unfinished:
        return Verdict(
            Status.PARTIAL,
            unfinished,
            _short_of_total(survey, campaign, planned),
            covered,
            prober.faulty,
        )
    if campaign.round is None:
        reason = "no value is known for a field that the form requires; give some with -a values="
        return Verdict(Status.FAILED, reason, None, covered, prober.faulty)
    if gaps and (
        prober.found or any(gap.faulty for gap in gaps) or prober.answers[Answer.TOO_MANY]
    ):
        reasons = [reason for reason, _ in Counter(gap.reason for gap in gaps).most_common(3)]
        counted = any(gap.missing is not None for gap in gaps)
        # The user's values may overlap, so their counts do not add up.
        guessed = None if campaign.listed else _short_of_total(survey, campaign)
        missing = missing_in(gaps) if counted else guessed
        faulty = any(gap.faulty for gap in gaps)
        return Verdict(Status.PARTIAL, "; ".join(reasons), missing, covered, faulty)
    if not prober.answers[Answer.ROWS]:
        reasons = [
            "no query gave rows, so the empty answers prove little",
            *(g.reason for g in gaps[:1]),
        ]
        reason = "; ".join(reasons)
        return Verdict(Status.PARTIAL, reason, None, covered)
    return Verdict(Status.COMPLETE, _evidence(survey, campaign, campaign.round), 0, covered)


def _short_of_total(survey: Survey, campaign: Campaign, planned: int = 0) -> int | None:
    """The unseen rows that the site has counted, or would count over all the planned queries."""
    harvest = campaign.round
    if harvest is None or campaign.gauge.caps_counts(harvest.opening.walk):
        return None
    counted = max(harvest.rows_counted, harvest.opening.walk.matches)
    if harvest.answered:
        counted = max(counted, harvest.rows_counted * planned // harvest.answered)
    return max(counted - survey.prober.found, 0) or None


def _evidence(survey: Survey, campaign: Campaign, harvest: Round) -> str:
    if survey.proof and not harvest.enumerated:
        return survey.proof
    swept = [axis for axis in harvest.opening.axes if axis in survey.covered]
    if harvest.combinations == 1 and harvest.largest and not harvest.enumerated:
        if harvest.largest[1].stated == survey.prober.found:
            return f"all {survey.prober.found:,} rows that the site counts were seen"
        if campaign.gauge.cap is None:
            return "the widest query was paged to its end, and no other query showed more"
        return "the widest query was split until every part fitted"
    axes = [*harvest.enumerated, *swept]
    labels = " and ".join(dict.fromkeys(axis.label for axis in axes))
    mine = "given " * all(isinstance(axis, Listed) for axis in axes)
    return f"every {mine}value of {labels} was paged to an uncapped end"


def _covered(survey: Survey, campaign: Campaign) -> str:
    scope, space = survey.scope, survey.space
    parts = [
        f"{label} = {value}"
        for label, value in shown(space.form, tuple(space.fixed.items())).items()
    ]
    if scope.wishes:
        parts.append(f"the values in {scope.wishes.source or 'the file'}")
    given = {*space.fixed, *(field.key for item in campaign.listed for field in item.fields)}
    parts += [period for key, period in space.reach.items() if key not in given]
    parts += survey.covered.values()
    if (scope.since or scope.until) and not any(isinstance(a, Day | DateRange) for a in space.axes):
        parts.append("all dates, as the form has no date to search by")
    return "; ".join(parts)
