"""The steps of a wrapper that never matched."""

from dataclasses import dataclass, field, replace

from deepcrawl.oxpath.evaluation.plan import Select
from deepcrawl.oxpath.evaluation.planning import finder
from deepcrawl.oxpath.evaluation.view import View, XNode
from deepcrawl.oxpath.language.printer import printed_step


@dataclass(frozen=True, slots=True)
class Miss:
    at: int
    step: str
    url: str  # of the first page on which it was tried
    optional: bool


@dataclass
class Misses:
    """Steps are known by their place in the source, so that all rows of values add up."""

    matched: set[int] = field(default_factory=set)
    _first: dict[int, Miss] = field(default_factory=dict)

    def missed(self, select: Select, view: View, node: XNode) -> None:
        path = select.path
        if path.at in self.matched or path.at in self._first:
            return
        prefixes = (replace(path, steps=path.steps[:end]) for end in range(1, len(path.steps)))
        step = next((p for p in prefixes if not finder(p)(view, node)), path).steps[-1]
        self._first[path.at] = Miss(step.at, printed_step(step), view.document.url, select.optional)

    def never_matched(self) -> list[Miss]:
        return [miss for at, miss in sorted(self._first.items()) if at not in self.matched]
