"""From a snapshot to the page's forms, understood."""

from collections.abc import Mapping

from deepcrawl.discovery.kinds.buttons import search_button, set_apart
from deepcrawl.discovery.kinds.judgement import kind_of
from deepcrawl.models import GENERAL, Models, default_models
from deepcrawl.schema.controls.interfaces import Interface, interfaces_of
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import tidy
from deepcrawl.schema.cues import vocabulary
from deepcrawl.schema.fields import field_of, on_page, stars_mean_required
from deepcrawl.schema.model import Button, Field, Form, Group
from deepcrawl.schema.tokens import ControlToken, Snapshot
from deepcrawl.schema.trees.integration import Schema, integrate_trees
from deepcrawl.segments.segmentation import by_both

_TITLE_LENGTH = 60


def understand(
    snapshot: Snapshot, models: Models | None = None, domain: str | None = None
) -> list[Form]:
    """Every form of the page, hidden ones too, then each cluster of fields that has no <form>."""
    models = models or default_models()
    return [understand_interface(each, models, domain) for each in interfaces_of(snapshot)]


def understand_interface(interface: Interface, models: Models, domain: str | None = None) -> Form:
    schema = integrate_trees(interface, models)
    segments = by_both(schema, models.segments.get(domain or GENERAL) or models.segments[GENERAL])
    page, element = interface.page, interface.form
    if button := search_button(schema):
        set_apart(schema, button)
    stars = stars_mean_required(interface)
    fields = {
        slot: field_of(slot, page.right_to_left, stars) for slot in schema.slots + schema.unseen
    }
    kind, reason = kind_of(schema, button, models.kinds)
    return Form(
        index=element.index if element else None,
        xpath=element.xpath if element else next(iter(fields.values())).xpath,
        action=element.action if element and element.written_action else page.url,
        method=element.method if element else "GET",
        fields=tuple(fields.values()),
        hidden=tuple((c.name, c.value) for c in interface.hidden if c.name and not c.disabled),
        tree=_tree(schema, fields),
        title=_title(schema, button.caption if button else ""),
        kind=kind,
        reason=reason,
        search_button=_button(button) if button else None,
        language=page.language,
        segments=tuple(segments),
    )


def _button(control: ControlToken) -> Button:
    return Button(control.xpath, control.caption, control.name, control.value)


def _tree(schema: Schema, fields: Mapping[Slot, Field]) -> Group:
    waiting, mirrored = list(schema.groups)[::-1], schema.interface.page.right_to_left

    def children(start: int, end: int) -> tuple[Group | Field, ...]:
        found: list[Group | Field] = []
        while start < end:
            if waiting and waiting[-1].start == start:
                span = waiting.pop()
                label = tidy(span.label.text) if span.label else None
                box = on_page(span.label.box, mirrored) if span.label else None
                found.append(Group(label, children(span.start, span.end), box))
                start = span.end
            else:
                found.append(fields[schema.slots[start]])
                start += 1
        return tuple(found)

    top = children(0, len(schema.slots))
    # A group of everything is the root.
    return top[0] if len(top) == 1 and isinstance(top[0], Group) else Group(None, top)


def _title(schema: Schema, caption: str) -> str:
    interface, own = schema.interface, schema.title
    before = [text for text in interface.context if not text.text.startswith("(")]
    titles = [
        own.text
        if own and (own.heading or "search" in vocabulary("kinds").within(own.text))
        else "",
        interface.form.title if interface.form else "",
        *(text.text for text in before[-1:] if text.heading),
        ", ".join(filter(None, (tidy(slot.label_text) for slot in schema.slots[:3]))),
        caption,
        interface.page.title,
    ]
    title = next(filter(None, map(tidy, titles)), "")
    return title if len(title) <= _TITLE_LENGTH else f"{title[: _TITLE_LENGTH - 1]}…"
