"""Fitting the two-layer HMM: a general one, and one for each domain where that measures better."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from deepcrawl.models import GENERAL, Models
from deepcrawl.schema.model import Kind
from deepcrawl.schema.trees.integration import Schema, integrate_trees
from deepcrawl.segments.components import components_of, conditions_of, states_of, symbol_of
from deepcrawl.segments.hmm import Counts, Hmm
from deepcrawl.segments.layers import Position, Symbol, Tag, TwoLayerHmm
from deepcrawl.training.answers import labelled_conditions
from deepcrawl.training.corpus import Corpus, Example, TreeLine

_SMOOTHING = 0.1
_OTHER_DOMAINS = 0.1  # what a form of another domain counts for in a domain's model
_SITES_FOR_A_DOMAIN = 5
_GAIN_FOR_A_DOMAIN = 3  # segments; less is noise


@dataclass(frozen=True, slots=True)
class _Sequence:
    example: Example[TreeLine]
    schema: Schema
    symbols: list[Symbol]
    tags: list[Tag]
    positions: list[Position]


def fit_segments(corpus: Corpus, models: Models, baum_welch: int) -> dict[str, TwoLayerHmm]:
    """`baum_welch` rounds adapt the general T-HMM to the search forms that have no tree."""
    sequences = [_sequence(example, models) for example in corpus.trees]
    fitted = {GENERAL: _fit(sequences)}
    if baum_welch:
        tagged = {each.interface for each in corpus.trees}
        searches = (e.interface for e in corpus.kinds if e.answer.kind is Kind.SEARCH)
        untagged = [_symbols(integrate_trees(i, models)) for i in searches if i not in tagged]
        t_hmm = fitted[GENERAL].t_hmm.baum_welch(untagged, _counts(sequences)[0], baum_welch)
        fitted[GENERAL] = TwoLayerHmm(t_hmm, fitted[GENERAL].s_hmm)
    sites = defaultdict(set)
    for example in corpus.trees:
        sites[example.answer.domain].add(example.site)
    for domain in sorted(sites.keys() - {"", "other"}):
        if len(sites[domain]) >= _SITES_FOR_A_DOMAIN:
            gain = sum(_gain(sequences, domain, site) for site in sites[domain])
            if gain >= _GAIN_FOR_A_DOMAIN:
                fitted[domain] = _fit(sequences, domain)
    return fitted


def _symbols(schema: Schema) -> list[Symbol]:
    return [symbol_of(each) for each in components_of(schema.interface, schema.slots)]


def _sequence(example: Example[TreeLine], models: Models) -> _Sequence:
    schema = integrate_trees(example.interface, models)
    components = components_of(schema.interface, schema.slots)
    conditions = labelled_conditions(example.answer.segments, schema.slots, schema.interface.texts)
    return _Sequence(example, schema, _symbols(schema), *states_of(components, conditions))


def _counts(sequences: Sequence[_Sequence], domain: str | None = None) -> tuple[Counts, Counts]:
    t_counts = Counts.uniform(len(Tag), len(Symbol), _SMOOTHING)
    s_counts = Counts.uniform(len(Position), len(Tag), _SMOOTHING)
    if domain:
        t_counts, s_counts = (each.scaled(_OTHER_DOMAINS) for each in _counts(sequences))
        sequences = [each for each in sequences if each.example.answer.domain == domain]
    return (
        t_counts.with_tagged((each.symbols, each.tags) for each in sequences),
        s_counts.with_tagged((each.tags, each.positions) for each in sequences),
    )


def _fit(sequences: Sequence[_Sequence], domain: str | None = None) -> TwoLayerHmm:
    return TwoLayerHmm(*map(Hmm.maximum_likelihood, _counts(sequences, domain)))


def _gain(sequences: Sequence[_Sequence], domain: str, site: str) -> int:
    """How many more of a site's segments the domain's model finds, when both leave the site out."""
    others = [each for each in sequences if each.example.site != site]
    own, general = _fit(others, domain), _fit(others)
    return sum(
        _found(each, own) - _found(each, general)
        for each in sequences
        if each.example.site == site and each.example.answer.domain == domain
    )


def _found(sequence: _Sequence, model: TwoLayerHmm) -> int:
    components = components_of(sequence.schema.interface, sequence.schema.slots)
    tags = model.tag(sequence.symbols)
    wanted, given = (
        {
            (c.attribute, tuple(c.slots), frozenset(c.operators))
            for c in conditions_of(components, *s)
        }
        for s in ((sequence.tags, sequence.positions), (tags, model.cut(tags)))
    )
    return len(wanted & given)
