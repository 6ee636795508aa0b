"""A court's docket, all postbacks. The session, not the address, says which case is open."""

import time
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from random import Random
from uuid import uuid4

from deepcrawl.demo.sample import Paged, Sample
from deepcrawl.demo.server import Request, Response

_NAMES = (
    "Abara",
    "Brandt",
    "Castillo",
    "Devlin",
    "Eze",
    "Fontaine",
    "Gupta",
    "Holm",
    "Ito",
    "Joyce",
)
_FILINGS = ("Complaint", "Answer", "Motion to dismiss", "Notice of hearing", "Reply", "Judgment")
_CASES_A_PAGE, _FILINGS_A_PAGE = 10, 4


@dataclass(frozen=True, slots=True)
class Case:
    number: str
    kind: str
    judge: str
    claim: str
    parties: tuple[tuple[str, str], ...]  # name and role
    filings: tuple[tuple[str, str], ...]  # day and title
    documents: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"{self.parties[0][0]} v. {self.parties[1][0]}"

    def document(self, name: str) -> bytes:
        return f"%PDF-1.4\n% {self.number}: {name}\n%%EOF\n".encode()


class Assize(Sample):
    name = "assize"
    domain = None
    shows = "postbacks to each case's tabs, tables and documents, for -a details=true -a files=pdf"
    kinds = ("Civil", "Family", "Probate")

    def __init__(self, today: date) -> None:
        super().__init__(today)
        self._open: dict[str, Case] = {}  # by session

    @cached_property
    def cases(self) -> list[Case]:
        chance = Random(self.name)
        cases = []
        for number in range(1, 14):
            roles = ("Plaintiff", "Defendant", "Witness")[: chance.randint(2, 3)]
            filed = date(2024, 1, 1) + timedelta(chance.randrange(300))
            days = (str(filed + timedelta(9 * step)) for step in range(chance.randint(1, 6)))
            filings = tuple(zip(days, _FILINGS, strict=False))
            cases.append(
                Case(
                    f"CV-2024-{number:05}",
                    chance.choice(self.kinds),
                    f"Hon. {chance.choice(_NAMES)}",
                    f"${chance.randrange(500, 90_000):,}.00",
                    tuple(zip(chance.sample(_NAMES, 3), roles, strict=False)),
                    filings,
                    tuple(title for _, title in filings[:2]),
                )
            )
        return cases

    def rows(self) -> list[set[str]]:
        return [{case.number} for case in self.cases]

    def page_home(self, request: Request) -> Response:
        asked, session = request.values, request.cookie("session")
        if request.method == "GET" or not session:
            cookie = {"Set-Cookie": f"session={session or uuid4().hex}; Path=/"}
            return Response(self.render("assize.html", asked={}), headers=cookie)
        found = [
            case
            for case in self.cases
            if asked.get("party", "").lower() in case.title.lower()
            and asked.get("kind", "") in ("", case.kind)
        ]
        command, _, number = asked.get("__EVENTARGUMENT", "").partition("$")
        shown = Paged(found, request.number("__VIEWSTATE", 1), _CASES_A_PAGE)
        if command == "Delete":
            return self.write(request)
        if command == "Select":
            self._open[session] = shown.rows[int(number)]
            time.sleep(0.003)  # long enough for a parallel request to open another case
            return Response.redirect("/case")
        page = Paged(found, int(number) if command == "Page" else 1, _CASES_A_PAGE)
        return Response(self.render("assize.html", asked=asked, page=page))

    def page_case(self, request: Request) -> Response:
        if (case := self._open.get(request.cookie("session"))) is None:
            return Response("<h1>Your session has expired. Please log in again.</h1>")
        target = request.values.get("__EVENTTARGET") or "tabs"
        command, _, number = (request.values.get("__EVENTARGUMENT") or "Summary").partition("$")
        if command in ("Edit", "Order"):
            return self.write(request)
        if target == "documents":
            name = case.documents[int(number)]
            disposition = f'attachment; filename="{name}.pdf"'
            headers = {"Content-Type": "application/pdf", "Content-Disposition": disposition}
            return Response(case.document(name), headers=headers)
        tab = command if target == "tabs" else "Filings"
        page = Paged(case.filings, int(number or 1), _FILINGS_A_PAGE)
        return Response(self.render("assize_case.html", case=case, tab=tab, page=page))
