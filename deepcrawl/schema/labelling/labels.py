"""Assigning labels to fields: one text for one field (Rule 2), alike in a form (Rules 5 and 7)."""

from collections import Counter
from collections.abc import Mapping, Sequence

from deepcrawl.models import score
from deepcrawl.schema.controls.interfaces import Interface
from deepcrawl.schema.controls.slots import Slot
from deepcrawl.schema.controls.texts import Text
from deepcrawl.schema.labelling.label_evidence import LabelEvidence, Pairing

_MOST_ROUNDS = 3


def assign_labels(
    interface: Interface, slots: Sequence[Slot], weights: Mapping[str, float]
) -> None:
    for pairing in settle(LabelEvidence(interface, slots).pairings(), weights).values():
        pairing.slot.label, pairing.slot.side = pairing.text, pairing.side
    _label_unseen(interface, slots)


def settle(pairings: Sequence[Pairing], weights: Mapping[str, float]) -> dict[Slot, Pairing]:
    """Choose, let the choices vote on style and orientation, and choose again until none moves."""
    chosen = _choose(pairings, weights)
    for _ in range(_MOST_ROUNDS):
        _add_agreement(pairings, chosen)
        before, chosen = chosen, _choose(pairings, weights)
        if all(chosen.get(slot) is before.get(slot) for slot in chosen.keys() | before.keys()):
            break
    return chosen


def _choose(pairings: Sequence[Pairing], weights: Mapping[str, float]) -> dict[Slot, Pairing]:
    """The best pairs first. A score below zero loses to having no label."""
    scores = [score(weights, pairing.features) for pairing in pairings]
    chosen: dict[Slot, Pairing] = {}
    used = set()
    for place in sorted(range(len(scores)), key=scores.__getitem__, reverse=True):
        pairing = pairings[place]
        if scores[place] > 0 and pairing.slot not in chosen and pairing.text not in used:
            chosen[pairing.slot] = pairing
            used.add(pairing.text)
    return chosen


def _add_agreement(pairings: Sequence[Pairing], chosen: Mapping[Slot, Pairing]) -> None:
    # Tick boxes have a convention of their own, so they neither vote nor follow.
    voters = {slot: each for slot, each in chosen.items() if not slot.is_tick_box}
    styles = Counter(each.text.style for each in voters.values())
    sides = Counter(each.side for each in voters.values())
    fields = len({pairing.slot for pairing in pairings if not pairing.slot.is_tick_box})
    owners = {each.text: slot for slot, each in chosen.items()}
    for pairing in pairings:
        pairing.features["chosen by another field"] = float(
            owners.get(pairing.text, pairing.slot) is not pairing.slot
        )
        if pairing.slot.is_tick_box:
            continue
        own = voters.get(pairing.slot)
        others = len(voters) - bool(own)
        pairing.features["no other field has a label"] = float(not others and fields > 2)
        style = styles[pairing.text.style] - bool(own and own.text.style == pairing.text.style)
        side = sides[pairing.side] - bool(own and own.side == pairing.side)
        pairing.features["rule 5: same style"] = (2 * style - others) / (others + 1)
        pairing.features["rule 7: same orientation"] = (2 * side - others) / (others + 1)


def _label_unseen(interface: Interface, slots: Sequence[Slot]) -> None:
    """A field in a closed panel has no geometry: its markup, else its neighbour in the source."""
    if all(slot.box for slot in slots):
        return
    taken = {text for slot in slots for text in (*slot.marked, *slot.option_texts)}
    texts = [text for text in interface.texts if not text.box and text.has_words]
    stream: list[Text | Slot] = [*texts, *slots]
    stream.sort(key=lambda entry: entry.order)
    for place, slot in enumerate(stream):
        if not isinstance(slot, Slot) or slot.box:
            continue
        beside = place + 1 if slot.is_tick_box else place - 1
        text = stream[beside] if 0 <= beside < len(stream) else None
        if slot.marked:
            slot.label = slot.marked[0]
        elif text and not isinstance(text, Slot) and text not in taken:
            slot.label = text
            taken.add(text)
