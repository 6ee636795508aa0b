"""Fitting the weights for labels, headings and kinds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from deepcrawl.discovery.kinds.buttons import search_button
from deepcrawl.discovery.kinds.evidence import evidence
from deepcrawl.models import Models, Weights, load_models, priors
from deepcrawl.schema.controls.interfaces import Interface
from deepcrawl.schema.controls.slots import Slot, slots_of
from deepcrawl.schema.labelling.label_evidence import LabelEvidence, Pairing
from deepcrawl.schema.labelling.labels import settle
from deepcrawl.schema.model import Kind
from deepcrawl.schema.trees.integration import integrate_trees
from deepcrawl.training.answers import says, wanted_labels
from deepcrawl.training.choices import Choice, fit
from deepcrawl.training.corpus import Corpus
from deepcrawl.training.segment_fitting import fit_segments

_LABELS_PULL, _HEADINGS_PULL, _KINDS_PULL = 5.0, 3.0, 1.0
_MARKED_WEIGHT = 0.2  # of an example that a page's own <label> supplies
_SITES_FOR_A_WORD = 3
_SMALLEST_KIND_WEIGHT = 0.05


def train(corpus: Corpus, *, baum_welch: int = 0) -> Models:
    """A model for which the corpus has no labels stays as shipped."""
    models = load_models()
    if corpus.trees:
        models = replace(models, labels=_fit_labels(corpus))
        models = replace(models, headings=_fit_headings(corpus, models))
        models = replace(models, segments=fit_segments(corpus, models, baum_welch))
    return replace(models, kinds=_fit_kinds(corpus, models)) if corpus.kinds else models


def _fit_labels(corpus: Corpus) -> Weights:
    prior: Weights = priors()["labels"]
    choices = []
    for example in corpus.trees:
        slots = slots_of(example.interface)
        found = _pairings(example.interface, slots, prior)
        for slot, labels in wanted_labels(example.answer.tree, slots).items():
            right = [any(says(each.text, label) for label in labels) for each in found[slot]]
            alternatives = [each.features for each in found[slot]]
            choices.append(Choice([*alternatives, {}], [*right, not any(right)]))
    for each in corpus.kinds:
        choices += _choices_from_markup(each.interface, prior)
    return fit(choices, prior, _LABELS_PULL)


def _choices_from_markup(interface: Interface, prior: Weights) -> Iterator[Choice[str]]:
    """With its <label> ties hidden, a form teaches what its layout alone would say."""
    slots = slots_of(interface)
    answers = {slot: slot.marked[0] for slot in slots if slot.marked and slot.marked[0].box}
    for slot in answers:
        slot.marked = []
    found = _pairings(interface, slots, prior) if answers else {}
    for slot, text in answers.items():
        pairings = found.get(slot, [])
        alternatives = [
            {name: x for name, x in each.features.items() if "<label>" not in name}
            for each in pairings
        ]
        yield Choice(alternatives, [each.text is text for each in pairings], _MARKED_WEIGHT)


def _pairings(interface: Interface, slots: list[Slot], prior: Weights) -> dict[Slot, list[Pairing]]:
    pairings = LabelEvidence(interface, slots).pairings()
    settle(pairings, prior)  # fills in how far each agrees with the form's other labels
    found = defaultdict(list)
    for pairing in pairings:
        found[pairing.slot].append(pairing)
    return found


def _fit_headings(corpus: Corpus, models: Models) -> Weights:
    choices = []
    for example in corpus.trees:
        schema, answer = integrate_trees(example.interface, models), example.answer
        labels = [node.label for node in answer.tree.walk() if node.children]
        for heading in schema.text_tree.candidates:
            right = any(says(heading.text, label) for label in labels)
            # Labelled trees leave out the form's title and the headings of single fields.
            if right or (heading.start > 0 and heading.reach - heading.start > 1):
                choices.append(Choice([heading.features, {}], [right, not right]))
    return fit(choices, priors()["headings"], _HEADINGS_PULL)


def _fit_kinds(corpus: Corpus, models: Models) -> dict[Kind, Weights]:
    schemas = [integrate_trees(example.interface, models) for example in corpus.kinds]
    found = [sorted(evidence(schema, search_button(schema))) for schema in schemas]
    seen = {(e.site, name) for e, names in zip(corpus.kinds, found, strict=True) for name in names}
    sites = Counter(name for _, name in seen)
    choices = []
    for example, names in zip(corpus.kinds, found, strict=True):
        kept = [name for name in names if " word: " not in name or sites[name] >= _SITES_FOR_A_WORD]
        alternatives = [{(kind, name): 1.0 for name in kept} for kind in Kind]
        choices.append(Choice(alternatives, [kind is example.answer.kind for kind in Kind]))
    prior = {
        (Kind(kind), name): weight
        for kind, table in priors()["kinds"].items()
        for name, weight in table.items()
    }
    weights: dict[Kind, Weights] = {kind: {} for kind in Kind}
    for (kind, name), weight in fit(choices, prior, _KINDS_PULL).items():
        if abs(weight) >= _SMALLEST_KIND_WEIGHT:
            weights[kind][name] = weight
    return weights
