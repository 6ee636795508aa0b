"""What a form's buttons do, which one searches, and which fields belong to the others."""

from collections import Counter

from deepcrawl.schema.cues import Cues, vocabulary, words
from deepcrawl.schema.model import Role
from deepcrawl.schema.tokens import ControlToken
from deepcrawl.schema.trees.integration import Schema

WRITING = frozenset({"login", "registration", "recovery", "mailing_list", "order", "write"})
_NEVER_SEARCHES = WRITING | {"export", "helper", "code"}
UNSAFE_METHODS = frozenset({"PUT", "PATCH", "DELETE"})
# Lists whose words mean something only at a certain place in a text.
POSITIONAL = frozenset(
    {"conjunction", "determiner", "acts", "shows", "finds", "new", "edits", "rewrites"}
    | {"command", "lookups", "unnamed", "item_key"}
)
_MAGNIFIERS = frozenset("🔍🔎⌕")
_LONGEST_CAPTION = 30  # of a link or scripted button that may be the search button


def button_cues(button: ControlToken) -> Cues:
    """By what a person reads on it; by its markup only where that says nothing."""
    lists = vocabulary("kinds")
    read = lists.within(button.caption) or lists.within(button.get("aria-label", "title"))
    sent_to = lists.within(button.get("formaction").rpartition("/")[2])
    if sent_to & {"changes", "export"}:
        return read | sent_to | {"write"}
    if button.get("method") in UNSAFE_METHODS:
        return read | {"write"}
    if "unnamed" in lists.equal(button.caption):
        read = frozenset({"go"})
    if not _MAGNIFIERS.isdisjoint(button.caption) and not read:
        return frozenset({"search"})
    caption, verb = words(button.caption), opening(button.caption)
    # The verb decides: "Find post offices", "View archive" and "Job post search" change nothing.
    if not _does_more(button, read):
        if "finds" in verb or ("finds" in _end(caption) and not verb & _NEVER_SEARCHES):
            return read - WRITING - {"booking", "contact"}
        if "shows" in verb:
            return read - {"write"} | {"go", "shows"}
    if "acts" in verb and len(caption) > 1 and ("search" in read or "send" not in verb):
        return read | {"write"}
    read -= POSITIONAL
    if read - {"go", "send", "refreshes"}:
        return read
    source = button.get("src").rpartition("/")[2]
    value = button.value * (button.value != button.caption)
    named = lists.within(f"{button.name.rpartition('$')[2]} {value} {source}")
    styled = lists.within(button.get("id", "class", "icon"))
    # Classes are reused for their looks: only the plainest words in them are believed.
    believed = {"search", "go", "changes"} | (set() if "go" in read else {"helper"})
    markup = (named - POSITIONAL) | (styled & believed)
    if "search" in markup and "changes" not in markup:
        markup -= WRITING
    return read | markup | ({"write"} if "changes" in markup else set())


def opening(text: str) -> Cues:
    """The lists that have the text's first word, or its first two."""
    lists, first = vocabulary("kinds"), words(text)[:2]
    return lists.equal(" ".join(first[:1])) | lists.equal(" ".join(first))


def _end(caption: tuple[str, ...]) -> Cues:
    """The lists of the noun that ends a name, as in "Store search", but not "Store this search"."""
    lists = vocabulary("kinds")
    is_object = any("determiner" in lists.equal(word) for word in caption)
    return frozenset() if is_object else lists.equal(" ".join(caption[-1:]))


def _does_more(button: ControlToken, read: Cues) -> bool:
    return bool(read & {"changes", "conjunction"}) or "&" in button.caption


def is_submit(button: ControlToken) -> bool:
    return button.type in ("submit", "image")


def search_button(schema: Schema) -> ControlToken | None:
    """The likeliest button to run the search, and never one that may do something else."""
    filters = [slot for slot in schema.slots if slot.role is Role.FILTER] or schema.slots
    dom = schema.interface.dom
    fields_in = Counter(element for slot in filters for element in dom.lineage(slot.element))
    ranked = []
    for order, button in schema.interface.buttons:
        cues = button_cues(button)
        if button.type == "reset" or cues & _NEVER_SEARCHES:
            continue
        if not _says_so(button, cues) and (button.disabled or not is_submit(button)):
            continue
        served = next(filter(None, map(fields_in.get, dom.lineage(button.element))), 0)
        follows = bool(filters) and order > filters[0].order
        rank = (
            is_submit(button) or ("search" in cues and bool(button.box) and follows),
            bool(button.box),
            "search" in cues,
            button.type != "link",
            "go" in cues,
            served,
            is_submit(button),
            follows,
            -order,
        )
        ranked.append((rank, button))
    return max(ranked, key=lambda entry: entry[0])[1] if ranked else None


def _says_so(button: ControlToken, cues: Cues) -> bool:
    """A scripted button can do anything, so 'Show' will do and 'Show details' will not."""
    lists = vocabulary("kinds")
    if "search" in cues:
        read = "search" in lists.within(button.caption) or not words(button.caption)
        return (read or "go" in cues) and len(button.caption) <= _LONGEST_CAPTION
    return "go" in lists.equal(button.caption or button.get("aria-label", "title"))


def set_apart(schema: Schema, button: ControlToken) -> None:
    """One <form> may wrap a whole page. Fields that sit with a writing button are that button's."""
    if "search" not in button_cues(button):
        return
    dom = schema.interface.dom
    with_search = set(dom.lineage(button.element))
    with_others = {
        element
        for _, other in schema.interface.buttons
        if other.box and other.type != "link" and button_cues(other) & (WRITING | {"send"})
        for element in dom.lineage(other.element)
    } - with_search
    apart = {slot for slot in schema.slots if not with_others.isdisjoint(dom.lineage(slot.element))}
    left = [slot for slot in schema.slots if slot.role is Role.FILTER and slot not in apart]
    # With a single box left, the page is about the other form, and this is only its site search.
    if len(left) > 1 or (left and len(apart) == 1):
        for slot in apart:
            slot.role, slot.apart = Role.UNRELATED, True
