"""Learning where a page's scripts make no difference to the wrapper."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from deepcrawl.oxpath.browsing.deeds import link_of
from deepcrawl.oxpath.browsing.screen import Screen
from deepcrawl.oxpath.evaluation.plan import Act
from deepcrawl.oxpath.evaluation.preview import Preview
from deepcrawl.oxpath.language import tree
from deepcrawl.results.document import Element

_MOST_SHAPES = 200
_DIGITS = re.compile(r"\d+")


class Trust:
    """Steps are known by their place in the source, so that all rows of values learn together."""

    def __init__(self) -> None:
        self.links: dict[int, bool] = {}  # whether a click there only follows its href
        self._verified: defaultdict[int, set[Hashable]] = defaultdict(set)
        self._differing: set[int] = set()
        self._arrivals: Counter[int] = Counter()

    def needs_rendering(self, act: Act, fetched: Screen, preview: Preview) -> bool:
        """Each new shape of page is compared with the browser's, and so is every 4**n-th page."""
        at = act.step.at
        self._arrivals[at] += 1
        count = self._arrivals[at]
        is_sampled = count.bit_count() == 1 and count.bit_length() % 2 == 1
        return (
            at in self._differing
            or is_sampled
            or _shape(fetched, preview) not in self._verified[at]
            or not all(self._follows_link(a, e, fetched) for a, e in preview.actions)
        )

    def compare(self, act: Act, fetched: Screen, preview: Preview, rendered: Preview) -> None:
        at = act.step.at
        if preview.content != rendered.content:
            self._differing.add(at)
        elif not preview.is_empty and len(self._verified[at]) < _MOST_SHAPES:
            self._verified[at].add(_shape(fetched, preview))

    def _follows_link(self, act: Act, element: Element, screen: Screen) -> bool:
        step = act.step
        assert isinstance(step, tree.Action)
        if step.what in ("movetohref", "movetoframe"):
            return True
        return self.links.get(step.at, False) and bool(link_of(step, element, screen.document))


def _shape(screen: Screen, preview: Preview) -> Hashable:
    scripts = screen.document.root.iter("script")
    return preview.shape, tuple(_DIGITS.sub("", script.get("src", "")) for script in scripts)
