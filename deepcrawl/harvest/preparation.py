"""From a form as it was sighted to the form, profile and scope that the planner is given."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from deepcrawl.discovery.sightings import Sighting
from deepcrawl.discovery.terms import accepts_terms
from deepcrawl.domains.profile import Profile, bundled_profiles
from deepcrawl.lexicon import phrases
from deepcrawl.probing.model import Values
from deepcrawl.recipe import Recipe
from deepcrawl.schema.meaning import best_profile, concepts_of
from deepcrawl.schema.model import Control, DataType, Field, Form, Group, Role

_profiles = cache(bundled_profiles)


def with_fields(form: Form, change: Callable[[Field], Field]) -> Form:
    def rebuilt(group: Group) -> Group:
        children = (rebuilt(c) if isinstance(c, Group) else change(c) for c in group.children)
        return replace(group, children=tuple(children))

    return replace(form, fields=tuple(map(change, form.fields)), tree=rebuilt(form.tree))


def recipe_for(sighting: Sighting, accept_terms: bool) -> Recipe:
    """A box that accepts terms is ticked only on the user's word, never as a probe."""
    boxes = [field for field in sighting.form.fields if accepts_terms(field)]
    form = with_fields(
        sighting.form, lambda f: replace(f, role=Role.UNRELATED) if f in boxes else f
    )
    ticks = tuple((box.key, (box.options[0].value,) if accept_terms else ()) for box in boxes)
    return Recipe(sighting.id, sighting.url, form, accept_terms, ticks)


def profile_for(sighting: Sighting, given: Profile | None) -> Profile | None:
    return given or best_profile(sighting.form, sighting.page_text, _profiles())


def seed_filters(form: Form, seed: str) -> Values:
    """The filters that the seed's address sets, as the form shows them."""
    parts = urlsplit(seed)
    pairs = parse_qsl(parts.query) + parse_qsl(parts.fragment.partition("?")[2])
    names = {field.name for field in form.fields}
    # A site may show ?origin=EWR as a row of column, operator and value.
    loose = {
        word for pair in pairs if pair[0] not in names for word in (*pair, *pair[0].split("__"))
    }
    fixed = []
    for field in form.fields:
        if field.role in (Role.FILTER, Role.OPERATOR):
            if given := tuple(value for name, value in pairs if name == field.name):
                fixed.append((field.key, given))
            elif any(field.default) and set(field.default) <= loose:
                fixed.append((field.key, field.default))
    return tuple(fixed)


def picked_boxes(form: Form, profile: Profile | None) -> set[str]:
    """The boxes that want one of their suggestions: places, and names that stand for a code."""
    concepts = concepts_of(form, profile) if profile else {}
    empty_codes = [name.lower() for name, value in form.hidden if not value]

    def wants_pick(box: Field) -> bool:
        if profile and box.key in concepts and profile.concepts[concepts[box.key]].type == "place":
            return True
        stem = (box.name or box.id).lower()[:4]
        is_keywords = phrases("links", "keyword_boxes").within(f"{box.name} {box.label or ''}")
        coded = not box.name or any(stem in code for code in empty_codes)
        return bool(empty_codes) and coded and not is_keywords

    boxes = (f for f in form.fields if f.control is Control.TEXT and f.data_type is DataType.TEXT)
    return {box.key for box in boxes if wants_pick(box)}
