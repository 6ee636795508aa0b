"""How much of what a wrapper asks for it got."""

from deepcrawl.navigation.urls import without_secrets
from deepcrawl.oxpath.browsing.run import Journey
from deepcrawl.oxpath.language.errors import Source
from deepcrawl.probing.model import Status, Verdict

_LONGEST_STEP = 100


def verdict_of(
    journey: Journey, source: Source, records: int, stopped: str
) -> tuple[Verdict, list[str]]:
    """The verdict, and a note on each step that was lost or matched nothing."""
    notes = []
    for at, loss in sorted(journey.losses.items()):
        times = f" {journey.lost[at]:,} times, as" if journey.lost[at] > 1 else ""
        notes.append(f"the action at {source.place(at)} failed{times} on {loss.url}: {loss.cause}")
    misses = journey.misses.never_matched()
    for miss in misses:
        step = f"{'optional ' * miss.optional}step {miss.step[:_LONGEST_STEP]}"
        where = f"{source.place(miss.at)} matched nothing on {without_secrets(miss.url)}"
        notes.append(f"the {step} at {where}")
    faulty = any(loss.faulty for loss in journey.losses.values())
    if faulty and not records:
        return Verdict(Status.FAILED, "it gave no record", faulty=True), notes
    if stopped or journey.losses:
        return Verdict(Status.PARTIAL, stopped or "a branch was lost", faulty=faulty), notes
    if not records and misses:
        return Verdict(Status.PARTIAL, "it gave no record"), notes
    return Verdict(Status.COMPLETE, "every branch was followed to its end"), notes
