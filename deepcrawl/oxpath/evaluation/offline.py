"""Evaluation on one page that is at hand."""

from contextlib import suppress

from deepcrawl.oxpath.evaluation import plan as ops
from deepcrawl.oxpath.evaluation.comments import parse_with_comments
from deepcrawl.oxpath.evaluation.context import Context
from deepcrawl.oxpath.evaluation.evaluator import Evaluator
from deepcrawl.oxpath.evaluation.misses import Misses
from deepcrawl.oxpath.evaluation.output import Extraction
from deepcrawl.oxpath.evaluation.planning import planned
from deepcrawl.oxpath.evaluation.view import NeedsBrowserError, View
from deepcrawl.oxpath.language import tree
from deepcrawl.oxpath.language.errors import WrapperError


class _Offline(Evaluator):
    async def act(self, act: ops.Act, context: Context) -> Context | None:
        raise WrapperError("a page at hand takes no action; use run()", act.step.at)

    def keep(self, view: View, suffix: str) -> str:
        raise WrapperError("a page at hand is not saved; use run()")


def extracted(expression: tree.Expression, html: str, url: str) -> list[Extraction]:
    return extracted_from(expression, View(parse_with_comments(html, url)))


def extracted_from(expression: tree.Expression, view: View) -> list[Extraction]:
    evaluator = _Offline(Misses())
    try:
        with suppress(StopIteration):  # with no action it never waits, so it needs no event loop
            evaluator.run(planned(expression), Context(view)).send(None)
    except NeedsBrowserError:
        raise WrapperError("Only a browser knows how this page looks; use run().") from None
    return list(evaluator.output.waiting)
