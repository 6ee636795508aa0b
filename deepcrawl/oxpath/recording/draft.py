"""The wrapper that is being recorded."""

from dataclasses import dataclass, field
from typing import Any

from deepcrawl.errors import InputError
from deepcrawl.lexicon import fold
from deepcrawl.oxpath.authoring.examples import ExamplePage
from deepcrawl.oxpath.authoring.pagers import action_for
from deepcrawl.oxpath.authoring.paths import is_quotable, selected
from deepcrawl.oxpath.authoring.spelling import assembled, identifier, loading, paging
from deepcrawl.oxpath.browsing.deeds import clicked, label_of
from deepcrawl.oxpath.evaluation.offline import extracted_from
from deepcrawl.oxpath.evaluation.view import View
from deepcrawl.oxpath.language.printer import quoted
from deepcrawl.oxpath.recording import choices
from deepcrawl.oxpath.recording.choices import Choice
from deepcrawl.oxpath.wrapper import Wrapper
from deepcrawl.results.document import Element
from deepcrawl.results.paging.controls import caption
from deepcrawl.results.reader import ResultReader
from deepcrawl.results.text import shown


@dataclass(eq=False)
class Part:
    kind: str  # "action", "next", "record" or "value"
    choices: list[Choice]
    chosen: int = 0
    name: str = ""  # of the marker, or of the variable that stands for the text
    label: str = ""  # what a person would call an action's element
    event: str = ""  # an action's keyword; none if it types or chooses `text`
    text: str | None = None  # None: a password, which is never recorded

    @property
    def choice(self) -> Choice:
        return self.choices[self.chosen]

    @property
    def needs_name(self) -> bool:
        if self.kind in ("record", "value"):
            return True
        return not self.event and (self.text is None or not is_quotable(self.text))


@dataclass
class Draft:
    url: str
    parts: list[Part] = field(default_factory=list)
    grows: bool = False  # the next step adds to the list, so only its last state is read

    def of_kind(self, *kinds: str) -> list[Part]:
        return [part for kind in kinds for part in self.parts if part.kind == kind]

    def act(self, element: Element, view: View, event: str, text: str | None) -> None:
        is_field = element.tag in ("input", "select", "textarea") and event != "click"
        label = caption(element)
        if is_field:
            label = (element.tag == "input" and label_of(element)) or element.get("name", "")
        offered = choices.for_action(element, view)
        self.parts.append(Part("action", offered, label=label[:60], event=event))
        self.retype(text)

    def retype(self, text: str | None) -> None:
        """The latest action's box holds another text now."""
        part = self.of_kind("action")[-1]
        part.text = text
        if part.needs_name and not part.name:
            self.rename(part, "password" if text is None else fold(part.label))

    def rename(self, part: Part, name: str) -> None:
        taken = {other.name for other in self.of_kind(part.kind) if other is not part}
        part.name = identifier(name, taken) if name.strip() or part.needs_name else ""

    def point(self, kind: str, element: Element, view: View) -> None:
        if kind == "value":
            self._point_at_value(element, view)
            return
        if kind == "record":
            known = [elements for elements, _ in _read(view).records]
            part = Part(kind, choices.for_record(element, view, known), name="record")
        else:
            control = clicked(element)
            part = Part(kind, choices.for_next(control, view), event=action_for(control, view))
        self.parts = [*(other for other in self.parts if other.kind != kind), part]

    def records(self, view: View) -> list[Element]:
        return [
            node for part in self.of_kind("record") for node in selected(part.choice.path, view)
        ]

    def matches(self, view: View) -> dict[str, list[Element]]:
        """What to highlight on the page."""
        records, actions = self.records(view), self.of_kind("action")
        paths = {"action": [] if records else actions, "next": self.of_kind("next")}
        found = {
            k: [n for p in parts for n in selected(p.choice.path, view)]
            for k, parts in paths.items()
        }
        values = self.of_kind("value")
        cells = [n for r in records for part in values for n in selected(part.choice.path, view, r)]
        return found | {"record": records, "value": cells}

    def preview(self, view: View) -> list[dict[str, Any]]:
        if not self.of_kind("record"):
            return []
        marked = Wrapper(assembled(self._record(), self._values()))
        return [record.cells() for record in extracted_from(marked.tree, view)]

    def __str__(self) -> str:
        steps = [loading(self.url)]
        for part in self.of_kind("action"):
            what = part.event or (f"${part.name}" if part.name else quoted(part.text or ""))
            steps.append(f"{part.choice.path}/{{{what} /}}")
        last = "[last()]" * self.grows
        steps += [paging(part.choice.path, part.event, last) for part in self.of_kind("next")]
        record = self._record()
        return assembled([*steps, *record], self._values() if record else ())

    def _record(self) -> list[str]:
        return [f"{part.choice.path}:<{part.name}>" for part in self.of_kind("record")]

    def _values(self) -> list[str]:
        return [f"[? {p.choice.path}:<{p.name}={p.choice.value}>]" for p in self.of_kind("value")]

    def _point_at_value(self, element: Element, view: View) -> None:
        records, line = self.records(view), (element, *element.iterancestors())
        # A record may go on in the siblings after its first element.
        before = (e for node in line for e in node.itersiblings("*", preceding=True))
        record = next((node for node in (*line, *before) if node in records), None)
        offered = [] if record is None else choices.for_value(element, view, record, records)
        if not offered:
            raise InputError(
                "That is outside the records. Point at a record first, then inside it."
            )
        rows = (row for own, row in _read(view).records if record in own)
        names = [name for row in rows for name, cell in row.items() if cell == shown(element)]
        part = Part("value", offered)
        self.rename(part, next(iter([*names, *element.get("class", "").split()]), ""))
        self.parts.append(part)


def _read(view: View) -> ExamplePage:
    return ExamplePage.read(ResultReader(), view.html, view.document.url, view)
