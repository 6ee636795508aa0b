"""What fields mean: the concepts of a profile that they ask for, and the profile that fits."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

from deepcrawl.domains.profile import Concept, Profile
from deepcrawl.schema.cues import Vocabulary, vocabulary, words
from deepcrawl.schema.datatypes import DATE_PARTS, SAMPLED_OPTIONS
from deepcrawl.schema.model import Control, DataType, Field, Form, Group, Role

_QUANTITIES = frozenset({DataType.NUMBER, DataType.MONEY, DataType.YEAR})
_DATES = DATE_PARTS | {DataType.DATE}
# What a phrase counts for, by where it stands.
_LABEL, _NAME, _PROMPT, _GROUP, _OPTIONS = 3.0, 2.0, 2.0, 2.0, 3.0
_ENOUGH = 1.5
_ENOUGH_FOR_A_PROFILE = 3.2
_PAGE_TEXT_READ = 20_000


def concepts_of(form: Form, profile: Profile) -> dict[str, str]:
    """Field key to concept name. The ends of a range and the parts of a date share a concept."""
    headings = dict(_headings(form.tree, ""))
    found = {}
    for field in form.fields:
        if field.concept in profile.concepts:
            found[field.key] = field.concept
        elif field.role is Role.FILTER:
            heading = headings.get(field.key, "")
            scores = {name: _score(field, heading, c) for name, c in profile.concepts.items()}
            best = max(scores, key=scores.__getitem__, default=None)
            if best and scores[best] >= _ENOUGH:
                found[field.key] = best
    for low, high in pairwise(form.fields):  # "Price from [ ] to [ ]"
        if (low.bound, high.bound) == ("low", "high") and low.key in found:
            found.setdefault(high.key, found[low.key])
    return found


def best_profile(form: Form, page_text: str, profiles: Iterable[Profile]) -> Profile | None:
    """The profile whose own concepts the form asks for and whose words the page uses, if any."""
    profiles = list(profiles)
    text = f"{form.title} {form.action} {page_text[:_PAGE_TEXT_READ]}"
    asked = [_fields_by_concept(form, profile) for profile in profiles]

    # The page's words alone decide only for a form of one box, which has nothing else to show.
    most = 4 if sum(field.role is Role.FILTER for field in form.fields) == 1 else 3

    def fit(place: int) -> float:
        # A field that several subjects explain, such as a price or a place, tells little.
        shares = (
            max(
                1 / sum(any(key in keys for keys in other.values()) for other in asked)
                for key in keys
            )
            for keys in asked[place].values()
        )
        of_form = sum(share**2 for share in shares)
        of_page = min(most, len(_phrases(profiles[place].words).within(text)))
        return (of_form + of_page) if of_page or of_form >= 3 else 0

    best = max(range(len(profiles)), key=fit, default=None)
    return profiles[best] if best is not None and fit(best) >= _ENOUGH_FOR_A_PROFILE else None


def _fields_by_concept(form: Form, profile: Profile) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    # A range of dates is what a register of past filings asks for, whatever its subject.
    periods = {
        field.key
        for field in form.fields
        if field.bound and field.data_type in _DATES - _QUANTITIES
    }
    for key, concept in concepts_of(form, profile).items():
        if key not in periods:
            found.setdefault(concept, set()).add(key)
    return found


def _headings(group: Group, nearest: str) -> Iterator[tuple[str, str]]:
    for child in group.children:
        if isinstance(child, Group):
            yield from _headings(child, group.label or nearest)
        else:
            yield child.key, group.label or nearest


@lru_cache(maxsize=512)
def _phrases(phrases: tuple[str, ...]) -> Vocabulary:
    return Vocabulary({phrase: [phrase] for phrase in phrases})


def _match(concept: Concept, text: str) -> float:
    """Up to 1, by how much of the text the concept's longest phrase covers."""
    lists = vocabulary("fields")
    found = _phrases(concept.words).within(text)
    count = len([word for word in words(text) if word.isalpha()])
    # "To" and "de" say something only where little else stands.
    lengths = [len(words(p)) for p in found if count <= 2 or "connector" not in lists.equal(p)]
    return 0.75 + 0.25 * min(1, max(lengths) / max(1, count)) if lengths else 0


def _score(field: Field, heading: str, concept: Concept) -> float:
    if not _type_fits(field, heading, concept):
        return 0
    label = field.label or ""
    prompt = field.options[0].text if field.control is Control.SELECT and field.options else ""
    # A heading speaks for a field only if the field's own label says little: "From", "Month".
    vague = {"opener", "connector", "low", "high", "day", "month", "year", "unit"}
    speaks = not words(label) or vocabulary("fields").equal(label) & vague
    return (
        _LABEL * _match(concept, label)
        + _NAME * _match(concept, field.name.rpartition("$")[2] or field.id)
        + _PROMPT * _match(concept, f"{prompt} {field.placeholder}")
        + _GROUP * bool(speaks) * _match(concept, heading or field.hint)
        + _OPTIONS * _offers_its_values(field, concept)
    )


def _type_fits(field: Field, heading: str, concept: Concept) -> bool:
    if field.data_type is DataType.BOOLEAN:
        return concept.fixed and concept.type == "text"
    if concept.type == "date":
        typed = field.control is Control.TEXT and field.data_type is DataType.TEXT
        return field.data_type in _DATES or typed
    if concept.type == "number":
        return field.data_type in _QUANTITIES or field.data_type is DataType.TEXT
    if field.data_type in _DATES | {DataType.TIME, DataType.MONEY} or field.bound:
        return False
    if concept.type == "place":
        about = vocabulary("fields").within(heading) & {"money", "year", "date", "number"}
        return not about and field.control is not Control.RADIO
    return True


def _offers_its_values(field: Field, concept: Concept) -> float:
    known = concept.prefer + (concept.values if concept.type == "text" else ())
    if not known or len(field.options) < 2:
        return 0
    lists, options = _phrases(known), field.options[:SAMPLED_OPTIONS]
    hits = sum(bool(lists.equal(option.text)) for option in options)
    return 1 if hits >= 3 or (hits and concept.prefer and len(options) <= 4) else 0
