"""Cutting a page's tokens into query interfaces: each form, and each cluster of loose fields."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field, replace

from deepcrawl.schema.controls.dom import Dom
from deepcrawl.schema.controls.record_controls import record_controls
from deepcrawl.schema.controls.texts import Text, join_texts
from deepcrawl.schema.cues import vocabulary
from deepcrawl.schema.tokens import BUTTON_TYPES, ControlToken, FormElement, Snapshot, TextToken

Placed = tuple[int, ControlToken]  # a control and its place among the page's tokens

_LANDMARK_TAGS = frozenset({"header", "nav", "main", "aside", "footer", "dialog", "search", "body"})
_LANDMARK_ROLES = frozenset({"search", "form", "dialog", "banner", "main", "contentinfo"})
_CONTEXT_TEXTS = 3
_WIDEST_GAP = 30  # tokens between two loose controls of one interface


@dataclass(slots=True, eq=False)
class Interface:
    page: Snapshot
    dom: Dom
    form: FormElement | None
    container: int  # the element around it all
    fields: list[Placed] = field(default_factory=list)
    buttons: list[Placed] = field(default_factory=list)
    hidden: list[ControlToken] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    context: list[Text] = field(default_factory=list)  # the texts just before it
    of_records: frozenset[int] = frozenset()  # the page's controls that belong to a list's rows

    def add(self, order: int, control: ControlToken) -> None:
        if control.type == "hidden":
            self.hidden.append(control)
        elif control.type in BUTTON_TYPES:
            self.buttons.append((order, control))
        else:
            self.fields.append((order, control))


def interfaces_of(page: Snapshot) -> list[Interface]:
    """Every form in document order, then the clusters of fields that have no form."""
    if page.right_to_left:
        # The design rules hold in the mirror: one only swaps left and right.
        mirrored = (replace(token, box=token.box and token.box.mirrored()) for token in page.tokens)
        page = replace(page, tokens=tuple(mirrored))
    dom = Dom(page.elements)
    forms = [Interface(page, dom, form, form.element) for form in page.forms]
    loose: list[Placed] = []
    for order, token in enumerate(page.tokens):
        if isinstance(token, ControlToken):
            if token.form >= 0:
                forms[token.form].add(order, token)
            else:
                loose.append((order, token))
    for interface in forms:
        # Broken markup leaves a form's controls outside its element.
        inside = [control.element for _, control in interface.fields + interface.buttons]
        interface.container = dom.around([interface.container, *inside])
    interfaces = forms + _clusters(loose, page, dom)
    _share_out_texts(interfaces, page, dom)
    of_records = record_controls(page, dom)
    for interface in interfaces:
        interface.of_records = of_records
    return interfaces


def _clusters(loose: list[Placed], page: Snapshot, dom: Dom) -> list[Interface]:
    """A loose field belongs with the nearest button that sends something, within its landmark."""
    stops = {
        element
        for _, control in loose
        if control.type in BUTTON_TYPES and control.box and _sends(control)
        for element in dom.lineage(control.element)
    }
    runs: dict[int, list[list[Placed]]] = defaultdict(list)
    for order, control in loose:
        if control.type != "hidden" and control.type not in BUTTON_TYPES:
            lineage = list(dom.lineage(control.element))[1:]
            stop = next((e for e in lineage if e in stops or _is_landmark(dom, e)), 0)
            if not runs[stop] or order - runs[stop][-1][-1][0] > _WIDEST_GAP:
                runs[stop].append([])
            runs[stop][-1].append((order, control))
    clusters = []
    for stop, found in runs.items():
        for fields in found:
            if any(control.box for _, control in fields):
                inner = dom.around(control.element for _, control in fields)
                whole = stop in stops and len(found) == 1
                container = stop if whole else max(stop, dom.elements[inner].parent)
                clusters.append(Interface(page, dom, None, container, fields))
    holders = {cluster.container: cluster for cluster in clusters}
    for order, control in loose:
        if control.type == "hidden" or control.type in BUTTON_TYPES:
            owner = next(filter(None, map(holders.get, dom.lineage(control.element))), None)
            if (
                owner
                and owner.fields[0][0] - _WIDEST_GAP < order < owner.fields[-1][0] + _WIDEST_GAP
            ):
                owner.add(order, control)
    return sorted(clusters, key=lambda cluster: cluster.fields[0][0])


def _sends(button: ControlToken) -> bool:
    cues = vocabulary("kinds").within(f"{button.caption} {button.get('aria-label', 'icon')}")
    sending = {"search", "go", "login", "registration", "mailing_list", "write"}
    return "helper" not in cues and bool(cues & sending)


def _is_landmark(dom: Dom, number: int) -> bool:
    element = dom.elements[number]
    return element.tag in _LANDMARK_TAGS or element.role in _LANDMARK_ROLES


def _share_out_texts(interfaces: list[Interface], page: Snapshot, dom: Dom) -> None:
    tokens = ((n, token) for n, token in enumerate(page.tokens) if isinstance(token, TextToken))
    texts = join_texts(tokens, dom)
    owners = {order: each for each in interfaces for order, _ in each.fields}
    field_orders = sorted(owners)
    by_form = {each.form.element: each for each in interfaces if each.form}
    by_label: dict[int, Interface] = {
        label: each for each in interfaces for _, c in each.fields for label in c.labels
    }
    shares: dict[Interface, list[Text]] = defaultdict(list)
    for text in texts:
        lineage = dom.lineage(text.element)
        if owner := next((o for e in lineage if (o := by_label.get(e) or by_form.get(e))), None):
            shares[owner].append(text)
            continue
        place = bisect_left(field_orders, text.order)
        for near in {owners[order] for order in field_orders[max(0, place - 1) : place + 1]}:
            if dom.contains(near.container, text.element):
                shares[near].append(text)
    owned = {text for share in shares.values() for text in share}
    visible = [text for text in texts if text.box and text.has_words and text not in owned]
    orders = [text.order for text in visible]
    for each in interfaces:
        each.texts = shares[each]
        starts = [text.order for text in each.texts[:1]] + [n for n, _ in each.fields[:1]]
        if starts:
            place = bisect_left(orders, min(starts))
            # What stands before another form's field speaks of that form.
            earlier = bisect_left(field_orders, min(starts))
            floor = field_orders[earlier - 1] if earlier else -1
            before = visible[max(0, place - _CONTEXT_TEXTS) : place]
            each.context = [text for text in before if text.order > floor]
