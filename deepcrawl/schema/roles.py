"""Controls that do not choose rows: they sort, size or lay out results, or say how to match."""

import math
import re
from collections.abc import Sequence

from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.cues import Cues, vocabulary, words
from deepcrawl.schema.datatypes import SAMPLED_OPTIONS
from deepcrawl.schema.model import Control, DataType, Option, Role
from deepcrawl.schema.trees.field_tree import direction

_MATCHING = frozenset({"match_any", "match_part", "match_all", "match_narrow", "comparison"})
_LOGIC = frozenset({"logic_any", "logic_other"})
_WIDEST_FIRST = ("match_any", "logic_any", "match_part", "scope_widest", "match_all")
_SIGN = re.compile(r"[<>=!≠≤≥]{1,2}")
_NUMBER = re.compile(r"\d{1,6}")
_VIEWS = (("view",), ("layout",), ("mode",))
_NEIGHBOURHOOD = 2  # an operator stands this near to its operand, in fields


def set_roles(slots: Sequence[Slot]) -> None:
    """`slots` are in semantic order."""
    for slot in slots:
        slot.role = _presentation(slot) or Role.FILTER
    operands = [slot.role is Role.FILTER and _takes_a_value(slot) for slot in slots]
    typed = any(o and s.control is Control.TEXT for o, s in zip(operands, slots, strict=True))
    for place, slot in enumerate(slots):
        if slot.role is Role.FILTER and slot.control is not Control.TEXT:
            before = operands[max(0, place - _NEIGHBOURHOOD) : place]
            beside = any(before + operands[place + 1 : place + 1 + _NEIGHBOURHOOD])
            if (typed or beside) and _is_operator(slot, beside):
                make_operator(slot)
    for picker, operator, box in zip(slots, slots[1:], slots[2:], strict=False):
        if _picks_an_attribute(picker, operator, box):
            make_operator(picker)


def _picks_an_attribute(picker: Slot, operator: Slot, box: Slot) -> bool:
    """The first of a query builder's row: which attribute, how it compares, and with what."""
    if picker.control is not Control.SELECT or picker.role is not Role.FILTER:
        return False
    if operator.role is not Role.OPERATOR or operator.picks_attribute:
        return False
    in_a_row = direction(picker, operator) == direction(operator, box) == "horizontal"
    named = vocabulary("roles").within(f"{picker.label_text} {picker.names} {picker.prompt}")
    return in_a_row and box.control is Control.TEXT and "attribute_name" in named


def make_operator(slot: Slot) -> None:
    slot.role = Role.OPERATOR
    if slot.is_tick_box:
        cues = slot.cues("roles")
        narrows = cues & {"only", "match_narrow", "match_all"}
        widens = cues & {"also", "match_any", "match_part", "scope_widest"}
        slot.widest = slot.first.value if widens and not narrows else ""
        return
    offered = [(option, _option_cues(option)) for option in _sample(slot) if not option.disabled]
    slot.compares = _share([cues for _, cues in offered], {"comparison"}) >= 0.3
    slot.picks_attribute = _share([cues for _, cues in offered], _MATCHING | _LOGIC) < 0.5
    for wanted in _WIDEST_FIRST:
        for option, cues in offered:
            if wanted in cues and not cues & {"match_narrow", "only"}:
                slot.widest = option.value
                return


def matching_share(slot: Slot) -> float:
    """The share of its options that say how or where to match."""
    options = [_option_cues(option) for option in _sample(slot)]
    return _share(options, _MATCHING | {"scope", "scope_widest"})


def _takes_a_value(slot: Slot) -> bool:
    if slot.control is Control.TEXT:
        return slot.first.type not in ("password", "email", "file", "tel")
    return slot.is_choice and slot.data_type is not DataType.TEXT


def _sample(slot: Slot) -> list[Option]:
    return [option for option in slot.options[:SAMPLED_OPTIONS] if option.text or option.value]


def _option_cues(option: Option) -> Cues:
    lists, text = vocabulary("roles"), option.text or option.value
    cues = (lists.within(text) - _LOGIC) | (lists.equal(text) & _LOGIC)
    if "scope_choice" in cues and len(words(text)) <= 3:
        cues |= {"scope"}
    return cues | {"comparison"} if _SIGN.fullmatch(text) else cues


def _share(options: Sequence[Cues], wanted: Cues | set[str]) -> float:
    return sum(bool(cues & wanted) for cues in options) / max(1, len(options))


def _presentation(slot: Slot) -> Role | None:
    lists = vocabulary("roles")
    cues, name = slot.cues("roles"), lists.equal(slot.names)
    if slot.first.type in ("password", "file") or cues & {"unrelated", "challenge"}:
        return Role.UNRELATED
    if slot.control is Control.SELECT:
        cues |= lists.within(slot.prompt) & {"sort", "page_size"}
    holds_a_size = "page_size_name" in name and _NUMBER.fullmatch(slot.first.value)
    if "page_size" in cues or holds_a_size or _offers_page_sizes(slot, cues):
        return Role.PAGE_SIZE
    lays_out = "layout" in cues or ("layout_name" in name and _is_presentational(slot))
    if lays_out and not _may_be_left_open(slot):
        return Role.LAYOUT
    if slot.control is Control.TEXT:
        return None
    options = [_option_cues(option) for option in _sample(slot)]
    if (
        "sort" in cues
        or ("sort_name" in name and _may_sort(slot, options))
        or (slot.is_tick_box and _turns_the_order(slot))
    ):
        return Role.SORT
    if len(options) > 1 and _share(options, {"sort_option", "direction"}) >= 0.5:
        return Role.SORT
    whole = [lists.equal(option.text) for option in _sample(slot)]
    if len(whole) > 1 and _share(whole, {"layout_option"}) == 1 and not slot.first.multiple:
        return Role.LAYOUT
    # "Sea view" is data, unless "Compact view" stands beside it.
    views = len(whole) > 1 and all(words(o.text)[-1:] in _VIEWS for o in _sample(slot))
    return Role.LAYOUT if views and _share(options, {"layout_option"}) else None


def _may_be_left_open(slot: Slot) -> bool:
    """A size, a currency or an output that can be 'Any' is one of the rows' own."""
    opens = "everything" in vocabulary("fields").equal(slot.prompt)
    return slot.control is Control.SELECT and opens and not slot.options[0].value


def _may_sort(slot: Slot, options: Sequence[Cues]) -> bool:
    """A list labelled 'Order' or 'Direction' may be data: primates, northbound."""
    if not slot.label or _share(options, {"sort_option", "direction", "scope"}):
        return True
    lists = vocabulary("fields")
    return any(lists.within(option.text) & {"date", "money", "year"} for option in _sample(slot))


def _turns_the_order(slot: Slot) -> bool:
    lists = vocabulary("roles")
    return "direction" in lists.within(slot.label_text) | lists.equal(slot.names)


def _is_presentational(slot: Slot) -> bool:
    """A field called 'view' or 'group' may be data; one called '@group' or '_view' is not."""
    lists = vocabulary("roles")
    offers = any("layout_option" in lists.equal(option.text) for option in _sample(slot))
    return offers or not slot.names[:1].isalnum() or _takes_a_page_number(slot)


def _takes_a_page_number(slot: Slot) -> bool:
    """In a wiki's log, the box called 'page' takes a title."""
    numeric = slot.data_type is DataType.NUMBER or slot.first.value.isdecimal()
    return words(slot.names) == ("page",) and (numeric or not slot.label)


def _offers_page_sizes(slot: Slot, cues: Cues) -> bool:
    if not slot.is_choice or slot.data_type not in (DataType.NUMBER, DataType.TEXT):
        return False
    options = _sample(slot)
    sizes = [int(found.group()) for option in options if (found := _NUMBER.search(option.text))]
    if len(sizes) < max(2, len(options) - 1) or max(sizes) < 20 or len(sizes) > 12:
        return False
    offered = frozenset().union(*map(_option_cues, options))
    if "page_size" in offered:
        return True
    said = vocabulary("fields").within(slot.label_text) if slot.label else slot.cues()
    measures = slot.unit or said & {"radius", "money", "number"} or _may_be_left_open(slot)
    is_round = math.gcd(*sizes) >= 3 and max(sizes) >= 2 * min(sizes) > 0
    return is_round and not measures and "page_size_hint" in cues | offered


def _is_operator(slot: Slot, beside_operand: bool) -> bool:
    cues, lists = slot.cues("roles"), vocabulary("roles")
    if slot.is_tick_box:
        said = lists.within(slot.label_text)
        if len(words(slot.label_text)) > 8:
            return False
        if said & {"match_any", "match_all"} or "match_mode" in cues:
            return True
        return "scope" in cues and bool(cues & {"only", "also"})
    options = [_option_cues(option) for option in _sample(slot)]
    if not 2 <= len(options) <= 40 or slot.data_type is not DataType.TEXT:
        return False
    if _share(options, _MATCHING | _LOGIC) >= 0.6 and not any(map(_has_digit, _sample(slot))):
        return True
    scoped = _share(options, {"scope", "scope_widest"})
    # A list labelled "Operator" or "Field" may be data: bus companies, sciences.
    if slot.label and not scoped and not _share(options, _MATCHING | _LOGIC):
        return False
    if "operator_name" in lists.equal(" ".join(words(slot.names)[-1:])) and beside_operand:
        return True
    if slot.label and not _may_label_a_scope(slot):
        return False
    if scoped >= 0.5 or (beside_operand and scoped * len(options) >= 3):
        return True
    named = lists.equal(" ".join(words(slot.names)[-1:])) | lists.equal(slot.prompt)
    return beside_operand and ("scope_name" in named or ("scope_name" in cues and scoped > 0))


def _may_label_a_scope(slot: Slot) -> bool:
    """'Occupation' over a list of authors and publishers is data; 'Search in' is not."""
    said = vocabulary("fields").within(slot.label_text) & {"keyword", "place"}
    return bool(said or slot.cues("roles") & {"scope_name", "scope_label"})


def _has_digit(option: Option) -> bool:
    return any(map(str.isdigit, option.text))
