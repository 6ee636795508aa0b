"""A form as a search space: its widest settings, its axes and its sort orders."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from deepcrawl.probing.asking.prober import Settings
from deepcrawl.probing.fields.axes import Axis, Order
from deepcrawl.schema.model import Form, Group


@dataclass
class Space:
    form: Form
    widest: Settings = field(default_factory=dict)  # what to change so that no row is hidden
    comforts: list[str] = field(default_factory=list)  # keys in `widest` that hide no rows
    modes: list[str] = field(default_factory=list)  # keys to fill first, as they reshape the form
    axes: list[Axis] = field(default_factory=list)
    concepts: Mapping[str, str] = field(default_factory=dict)
    fixed: Settings = field(default_factory=dict)  # the user's filters, which `widest` holds too
    settled: list[Axis] = field(default_factory=list)  # out of play, as the user gave their values
    reach: dict[str, str] = field(default_factory=dict)  # the longest period that a list offers
    orders: list[Order] = field(default_factory=list)
    patterns: list[str] = field(default_factory=list)  # for dates, likeliest first
    sure_of_pattern: bool = True

    @property
    def one_way(self) -> bool:
        """Whether a control has been changed so that a journey needs no return."""
        return any(key in self.widest for key in self.modes)

    def siblings(self) -> list[list[Axis]]:
        """The axes under each inner node of the schema tree, the smallest groups first."""
        groups = [
            [axis for axis in self.axes if axis.key in keys]
            for keys in (
                {leaf.key for leaf in group.leaves()} for group in groups_in(self.form.tree)
            )
        ]
        return sorted(filter(None, groups), key=len)


def groups_in(tree: Group) -> Iterator[Group]:
    for child in tree.children:
        if isinstance(child, Group):
            yield from groups_in(child)
    yield tree
