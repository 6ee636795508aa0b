"""Where evaluation stands."""

from dataclasses import dataclass

from deepcrawl.oxpath.evaluation.output import Extraction
from deepcrawl.oxpath.evaluation.plan import Finder
from deepcrawl.oxpath.evaluation.view import ROOT, View, XNode, is_element, place_of

# The action-free prefix: the steps since the last absolute action, the latest outermost.
Prefix = tuple["Prefix", Finder] | None


@dataclass(slots=True)
class Context:
    view: View
    node: XNode = ROOT
    parent: Extraction | None = None  # of the next marker
    last: Extraction | None = None  # the parent of the markers in a predicate
    prefix: Prefix = None
    final: bool = True  # no other node awaits evaluation, since the innermost star

    def counterpart(self, view: View) -> XNode | None:
        """The element that the action-free prefix finds in this one's stead on another page."""
        before, after = (_matched(self.prefix, each) for each in (self.view, view))
        if len(before) == len(after) and self.node in before:
            found = [after[before.index(self.node)]]
        else:
            place = place_of(self.node)
            in_place = [node for node in after if is_element(node) and place_of(node) == place]
            found = in_place or after * (len(before) == 1)
        return next(filter(is_element, found), None)


def _matched(prefix: Prefix, view: View) -> list[XNode]:
    finders = []
    while prefix:
        prefix, find = prefix
        finders.append(find)
    nodes = [ROOT]
    for find in reversed(finders):
        nodes = view.in_order([found for node in nodes for found in find(view, node)])
    return nodes
