"""A page together with the way to bring it back into a browser."""

from dataclasses import dataclass, replace
from html import escape

from deepcrawl.navigation.page import HttpPage
from deepcrawl.navigation.visit import Visit
from deepcrawl.oxpath.browsing.deeds import Deed
from deepcrawl.oxpath.evaluation.comments import parse_with_comments
from deepcrawl.oxpath.evaluation.view import View
from deepcrawl.submission.exchange import Exchange


@dataclass(eq=False, kw_only=True)
class Screen(View):
    visit: Visit
    source: Exchange  # the last whole document: showing it again asks the site for nothing
    deeds: tuple[Deed, ...] = ()  # done in that document since
    scripted: bool

    @classmethod
    def of(cls, page: HttpPage) -> Screen:
        if "html" not in page.exchange.content_type and "xml" not in page.exchange.content_type:
            text = f"<pre>\n{escape(page.html)}</pre>"  # as a browser shows text and JSON
            page = HttpPage(page.visit, replace(page.exchange, text=text), page.path)
        document = parse_with_comments(page.html, page.url)
        return cls(document, visit=page.visit, source=page.exchange, scripted=page.scripted)

    @property
    def rendered(self) -> bool:
        return self.looks is not None
