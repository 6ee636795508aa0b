"""What all the strategies for one form share."""

from dataclasses import dataclass, field

from deepcrawl.domains.profile import Profile
from deepcrawl.probing.asking.agenda import Agenda
from deepcrawl.probing.asking.prober import Prober
from deepcrawl.probing.fields.axes import Axis, Style
from deepcrawl.probing.fields.space import Space
from deepcrawl.probing.scope import Scope


@dataclass
class Survey:
    space: Space
    scope: Scope
    profile: Profile | None
    page_text: str
    agenda: Agenda
    prober: Prober
    style: Style
    shortest: dict[str, int] = field(default_factory=dict)  # the least length, by text box
    useless: set[Axis] = field(default_factory=set)  # the site ignores them
    blank_hides: set[Axis] = field(default_factory=set)  # and so may a wildcard in them
    covered: dict[object, str] = field(default_factory=dict)
    offered: set[str] = field(default_factory=set)  # typed values that the site itself suggested
    open_ended: bool = False
    proof: str = ""  # of completeness, if a strategy has its own

    @property
    def language(self) -> str:
        return self.space.form.language

    def least_length(self, axis: Axis) -> int:
        return max(self.shortest.get(axis.key, 1), axis.fields[0].min_length or 1)
