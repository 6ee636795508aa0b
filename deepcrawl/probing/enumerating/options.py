"""What a list offers once others are set."""

from deepcrawl.probing.asking.prober import Settings
from deepcrawl.probing.asking.survey import Survey
from deepcrawl.probing.fields.axes import Choice
from deepcrawl.probing.fields.option_values import real_options
from deepcrawl.schema.model import Option

_LOOKS_TO_TRUST = 2


class Options:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        space = survey.space
        self._places = {field.key: n for n, field in enumerate(space.form.fields)}
        self._choices = [a for a in [*space.axes, *space.settled] if isinstance(a, Choice)]
        self._unmoved: dict[tuple[Choice, Choice], set[tuple[str, ...]]] = {}
        self._parents: set[tuple[Choice, Choice]] = set()

    def dependent(self, axis: Choice) -> bool:
        return any(child is axis for child, _ in self._parents)

    async def of(self, axis: Choice, settings: Settings) -> tuple[Option, ...] | None:
        """The options that select rows, or None if the form could not be asked for them."""
        if axis.given:
            return axis.options
        parents = [p for p in self._earlier_set(axis, settings) if self._may_move(axis, p)]
        if not parents:
            return axis.options
        shown = await self._survey.prober.look({p.key: settings[p.key] for p in parents})
        if shown is None or axis.key not in shown:
            return axis.options if axis.options and not self.dependent(axis) else None
        options = real_options(shown[axis.key], axis.fields[0])
        if {o.value for o in options} == {o.value for o in axis.options}:
            for parent in parents:
                self._unmoved.setdefault((axis, parent), set()).add(settings[parent.key])
        elif not any((axis, parent) in self._parents for parent in parents[-1:]):
            self._parents.update((axis, parent) for parent in parents)
        return options

    def _may_move(self, axis: Choice, parent: Choice) -> bool:
        unmoved = len(self._unmoved.get((axis, parent), ()))
        return (axis, parent) in self._parents or not axis.options or unmoved < _LOOKS_TO_TRUST

    def _earlier_set(self, axis: Choice, settings: Settings) -> list[Choice]:
        earlier = [c for c in self._choices if self._places[c.key] < self._places[axis.key]]
        return [
            p for p in earlier if settings.get(p.key, p.fields[0].default) != p.fields[0].default
        ]
