"""Page-at-a-time evaluation: depth first, keeping a page only while a node on it awaits."""

import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncGenerator, Hashable
from contextlib import aclosing
from dataclasses import dataclass, replace

from lxml import etree

from deepcrawl.items import now
from deepcrawl.navigation.kleene import KleeneStar
from deepcrawl.oxpath.evaluation import plan as ops
from deepcrawl.oxpath.evaluation.context import Context
from deepcrawl.oxpath.evaluation.functions import HOST
from deepcrawl.oxpath.evaluation.misses import Misses
from deepcrawl.oxpath.evaluation.output import Extraction, Output, holding
from deepcrawl.oxpath.evaluation.view import ROOT, View, XNode, is_element, place_of, string_value
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.checks import HOVERS, NOT_TEXT

Contexts = AsyncGenerator[Context]

_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class _Repetition:
    context: Context
    count: int
    mark: Hashable


class Evaluator(ABC):
    ahead = 0  # how many nodes to foresee

    def __init__(self, misses: Misses) -> None:
        self.output = Output()
        self._misses = misses

    @abstractmethod
    async def act(self, act: ops.Act, context: Context) -> Context | None:
        """Where evaluation continues after the action, if it does."""

    @abstractmethod
    def keep(self, view: View, suffix: str) -> str:
        """Where the page will be saved, as ".html" or ".png"."""

    def now(self) -> str:
        return now()

    async def foresee(self, select: ops.Select, context: Context, coming: list[XNode]) -> None:
        """These nodes are next in line, and lead to actions."""
        return

    async def run(self, plan: ops.Plan, context: Context) -> bool:
        """Whether the plan reached any node."""
        reached, outer = False, HOST.set(self)
        try:
            async for _ in self._walk(plan, 0, context):
                reached = True
        finally:
            HOST.reset(outer)
        return reached

    async def _walk(self, plan: ops.Plan, start: int, context: Context) -> Contexts:
        held: list[Extraction] = []
        lasting = True
        try:
            for place in range(start, len(plan)):
                operator = plan[place]
                if isinstance(operator, ops.Values):
                    if not self._extract_values(operator, context) and not operator.optional:
                        return
                elif isinstance(operator, ops.Mark):
                    context = await self._mark(operator, context)
                    if context.last:
                        context.last.holds += 1
                        held.append(context.last)
                    lasting = operator.lasting
                elif isinstance(operator, ops.Test):
                    if not await self._passes(operator, context):
                        return
                else:
                    if not lasting:  # the records are whole, however long the walk goes on
                        _release(held)
                        context = replace(context, last=None)
                    async for reached in self._contexts(operator, context):
                        async for result in self._walk(plan, place + 1, reached):
                            yield result
                    return
            yield context
        finally:
            _release(held)

    def _contexts(self, operator: ops.Operator, context: Context) -> Contexts:
        match operator:
            case ops.Select():
                return self._select(operator, context)
            case ops.Act():
                return self._act(operator, context)
            case ops.Repeat():
                return self._kleene_star(operator, context)
            case ops.Ranked():
                return self._ranked(operator, context)
        assert isinstance(operator, ops.Branches)
        return self._branches(operator, context)

    def _find(self, select: ops.Select, context: Context) -> list[XNode]:
        if nodes := select.find(context.view, context.node):
            self._misses.matched.add(select.path.at)
        else:
            self._misses.missed(select, context.view, context.node)
        return nodes

    async def _select(self, select: ops.Select, at: Context) -> Contexts:
        nodes, prefix = self._find(select, at), (at.prefix, select.find)
        ahead = self.ahead if select.leads_to_action and len(nodes) > 1 else 0
        for place, node in enumerate(nodes):
            if ahead:
                await self.foresee(select, at, nodes[place and place + ahead : place + ahead + 1])
            final = at.final and place + 1 == len(nodes)
            yield Context(at.view, node, at.parent, at.last, prefix, final)

    async def _act(self, act: ops.Act, context: Context) -> Contexts:
        if reached := await self.act(act, context):
            yield reached

    async def _branches(self, branches: ops.Branches, context: Context) -> Contexts:
        for plan in branches.plans:
            final = context.final and plan is branches.plans[-1]
            async for reached in self._walk(plan, 0, replace(context, final=final)):
                yield reached

    async def _kleene_star(self, star: ops.Repeat, start: Context) -> Contexts:
        """The tree of repetitions, as a sequence. A branch ends where it meets an earlier page."""
        unfinished: list[tuple[Contexts, int]] = []

        def repetition(context: Context, count: int) -> _Repetition:
            node = context.node
            place = place_of(node) if is_element(node) else node and str(node)
            return _Repetition(
                context, count, hash((_progress(star, context), place, min(count, star.least)))
            )

        async def following(last: _Repetition) -> _Repetition | None:
            if last.count != star.most:
                body = self._walk(star.body, 0, replace(last.context, final=True))
                unfinished.append((body, last.count + 1))
            while unfinished:
                body, count = unfinished[-1]
                context = await anext(body, None)
                if context is None or context.final:  # its page has had its last action
                    await anext(unfinished.pop()[0], None)
                if context and (reached := repetition(context, count)).mark not in loop.seen:
                    return reached
            return None

        loop = KleeneStar(repetition(start, 0), following, lambda each: each.mark)
        async for each in loop:
            if each.count >= star.least:
                with holding(each.context.last):
                    yield replace(each.context, final=False)

    async def _ranked(self, ranked: ops.Ranked, start: Context) -> Contexts:
        if ranked.needs_all:
            with holding(barrier := Extraction("")):
                self.output.waiting.append(barrier)  # what is marked now may get children later
                contexts: deque[Context] = deque(maxlen=ranked.kept)
                async for context in self._walk(ranked.step, 0, start):
                    contexts.append(context)
                self.output.waiting.remove(barrier)
            with holding(*(context.last for context in contexts)):
                for place, context in enumerate(contexts):
                    position = len(contexts) - place if ranked.reverse else place + 1
                    if await self._passes(ranked.test, context, position, len(contexts)):
                        yield context
            return
        position = 0
        async with aclosing(self._walk(ranked.step, 0, start)) as each:
            async for context in each:
                position += 1
                if await self._passes(ranked.test, context, position):
                    yield context
                if ranked.limit is not None and position >= ranked.limit:
                    return

    async def _mark(self, mark: ops.Mark, at: Context) -> Context:
        record = None
        if mark.value is None:
            record = Extraction(mark.name)
            self._emit(mark.name, record, at.parent, at)
        elif isinstance(mark.value, ops.Compound):
            self._emit(mark.name, str(await self._compute(mark.value, at)), at.parent, at)
        else:
            self._emit(mark.name, mark.value(at.view, at.node), at.parent, at)
        return Context(at.view, at.node, at.parent, record, at.prefix, at.final)

    def _extract_values(self, values: ops.Values, at: Context) -> bool:
        nodes, parent = self._find(values.select, at), at.last or at.parent
        for node in nodes:
            for name, value in values.marks:
                self._emit(name, value(at.view, node), parent, at)
        return bool(nodes)

    def _emit(
        self, name: str, what: str | Extraction, parent: Extraction | None, at: Context
    ) -> None:
        if parent:
            parent.children.append((name, what))
            return
        outermost = Extraction(name, value=what) if isinstance(what, str) else what
        outermost.url, outermost.language = at.view.document.url, at.view.document.language
        self.output.waiting.append(outermost)

    async def _passes(self, test: ops.Test, at: Context, position: int = 1, last: int = 1) -> bool:
        inside = replace(at, parent=at.last or at.parent, last=None)
        return await self._holds(test.condition, inside, position, last) or test.optional

    async def _holds(self, condition: ops.Condition, at: Context, position: int, last: int) -> bool:
        if isinstance(condition, tuple):
            return await self.run(condition, at)
        if isinstance(condition, ops.Compound):
            return bool(await self._compute(condition, at, position=position, last=last))
        for operand in condition.operands:
            if await self._holds(operand, at, position, last) == condition.decisive:
                return condition.decisive
        return not condition.decisive

    async def _compute(self, compound: ops.Compound, at: Context, **ranks: int) -> object:
        reached = {
            name: [_as_element(context) async for context in self._walk(plan, 0, at)]
            for name, plan in compound.paths.items()
        }
        return compound.plain(at.view, at.node, **reached, **ranks)


def _progress(star: ops.Repeat, at: Context) -> Hashable:
    """Equal for two repetitions that got no further."""
    match star.body:
        # This drives an endless list, which a clock elsewhere on the page must not keep going.
        case ops.Select(find=find), ops.Act(tree.Action(what)) if what in HOVERS:
            hovered = tuple(string_value(node, at.view) for node in find(at.view, at.node))
            words = _DIGITS.sub("", string_value(ROOT, at.view))
            return hovered, words, sum(1 for _ in at.view.document.root.iter())
    return at.view.mark


def _release(held: list[Extraction]) -> None:
    while held:
        held.pop().holds -= 1


def _as_element(context: Context) -> XNode:
    """lxml takes only elements as a variable's nodes."""
    if context.node is ROOT:
        return context.view.document.root
    if is_element(context.node):
        return context.node
    holder = etree.Element("text")
    holder.text = NOT_TEXT.sub("", string_value(context.node, context.view))
    return holder
