"""What a plan would extract from one page, and what it would act on, without acting."""

from collections.abc import Hashable
from dataclasses import replace

from deepcrawl.oxpath.evaluation import plan as ops
from deepcrawl.oxpath.evaluation.context import Context
from deepcrawl.oxpath.evaluation.evaluator import Evaluator
from deepcrawl.oxpath.evaluation.misses import Misses
from deepcrawl.oxpath.evaluation.output import Extraction
from deepcrawl.oxpath.evaluation.plan import Select
from deepcrawl.oxpath.evaluation.view import ROOT, View, XNode, is_element
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.checks import CLICKS
from deepcrawl.results.document import Element

_LEAVING = (*CLICKS, "submit", "pressenter", "enterframe", "movetoframe", "movetohref")


class _Unexplained(Misses):
    def missed(self, select: Select, view: View, node: XNode) -> None:
        return


class Preview(Evaluator):
    def __init__(self) -> None:
        super().__init__(_Unexplained())
        self.actions: list[tuple[ops.Act, Element]] = []
        self._extracted = Extraction("")
        self._filled: set[tuple[str, bool]] = set()

    @classmethod
    async def of(cls, plan: ops.Plan, view: View, *nodes: XNode) -> Preview:
        preview = cls()
        for node in nodes:
            await preview.run(plan, Context(view, node, preview._extracted))
        return preview

    @property
    def is_empty(self) -> bool:
        return not self.actions and not self._extracted.children

    @property
    def content(self) -> object:
        """Equal for two versions of a page that the wrapper cannot tell apart."""
        targets = [(act, e.tag, e.get("href"), e.get("name")) for act, e in self.actions]
        return self._extracted.cells(), targets

    @property
    def shape(self) -> Hashable:
        """Which steps matched, and which values were empty."""
        return frozenset(self._misses.matched), frozenset(self._filled)

    async def act(self, act: ops.Act, context: Context) -> Context | None:
        step = act.step
        if isinstance(step, tree.Doc) or not is_element(context.node):
            return None
        self.actions.append((act, context.node))
        if step.what in _LEAVING and (step.absolute or context.node.get("href")):
            return None
        return replace(context, node=ROOT) if step.absolute else context

    def now(self) -> str:
        return ""  # two previews of one page must be equal

    def keep(self, view: View, suffix: str) -> str:
        return ""

    def _emit(
        self, name: str, what: str | Extraction, parent: Extraction | None, at: Context
    ) -> None:
        self._filled.add((name, bool(what)))
        super()._emit(name, what, parent, at)
