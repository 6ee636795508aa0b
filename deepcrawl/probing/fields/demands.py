"""The axes that are set in every query, before the site has been asked anything."""

from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.fields.axes import Axis, Choice, DateRange, Day, Toggle
from deepcrawl.probing.fields.wanted import Listed
from deepcrawl.schema.model import Control


def demanded(survey: Survey, listed: list[Listed]) -> list[Axis]:
    free = [axis for axis in survey.space.axes if not is_given(survey, listed, axis)]
    must = [axis for axis in free if _cannot_be_left(survey, axis)]
    dated = [axis for kind in (DateRange, Day) for axis in free if isinstance(axis, kind)]
    if survey.scope.dated and dated and not set(dated) & set(must):
        must.append(dated[0])
    return [*listed, *(axis for axis in free if axis in must)]


def is_given(survey: Survey, listed: list[Listed], axis: Axis) -> bool:
    """Whether the user has set any part of it, which nothing may then overwrite."""
    keys = {*survey.space.fixed, *(field.key for item in listed for field in item.fields)}
    own = axis.box.fields if isinstance(axis, Day) else axis.fields
    return any(field.key in keys for field in own)


def is_presumed(survey: Survey, axis: Axis) -> bool:
    """Whether it is a day that is set only because journeys usually need one."""
    if not isinstance(axis, Day) or axis.days or axis.required or survey.scope.dated:
        return False
    return not _unclearable(axis)


def _cannot_be_left(survey: Survey, axis: Axis) -> bool:
    if isinstance(axis, Choice):
        held = survey.space.widest.get(axis.key, axis.fields[0].default)
        return not axis.open or (axis.required and not any(held))
    if isinstance(axis, Day):
        journey = axis.future and (axis.concept is not None or axis.follower is not None)
        return bool(axis.required or axis.days or journey or _unclearable(axis))
    if isinstance(axis, DateRange) and (axis.since or axis.until or _unclearable(axis)):
        return True
    return axis.required and not isinstance(axis, Toggle)


def _unclearable(axis: Day | DateRange) -> bool:
    fields = axis.box.fields if isinstance(axis, Day) else axis.fields
    lists = [field for field in fields if field.control is not Control.TEXT]
    return any(all(option.value for option in field.options) for field in lists)
