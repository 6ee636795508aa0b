"""The papers' measures, on forms that the models were not fitted to."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean

from deepcrawl.inspection.as_json import form_json, name_of
from deepcrawl.models import GENERAL, Models
from deepcrawl.schema.forms import understand_interface
from deepcrawl.schema.model import Form, Kind, Segment
from deepcrawl.schema.trees.integration import integrate_trees
from deepcrawl.segments.segmentation import by_hmm, by_tree
from deepcrawl.training.answers import plain
from deepcrawl.training.corpus import Corpus, Example, Node, TreeLine
from deepcrawl.training.fitting import train
from deepcrawl.training.tree_distance import tree_f_score

Trial = tuple[Corpus, Models]  # forms, and the models to try on them


def cross_validation(corpus: Corpus, folds: int, *, baum_welch: int = 0) -> Iterator[Trial]:
    """Each share of the sites, with models fitted to the rest."""
    sites = corpus.sites()
    for fold in range(folds):
        held = sites[fold::folds]
        yield corpus.only(held), train(corpus.only({*sites} - {*held}), baum_welch=baum_welch)


def measure(trials: Iterable[Trial]) -> dict[str, float]:
    marks: dict[str, list[float]] = {}
    counts: Counter[str] = Counter()
    for corpus, models in trials:
        for example in corpus.trees:
            for name, mark in _tree_marks(example, models, counts):
                marks.setdefault(name, []).append(mark)
        for each in corpus.kinds:
            wanted, given = each.answer.kind, understand_interface(each.interface, models).kind
            marks.setdefault("kinds", []).append(given is wanted)
            if wanted not in (Kind.SEARCH, Kind.OTHER):
                marks.setdefault("writing forms left alone", []).append(given is not Kind.SEARCH)
            counts["search forms F"] += 2 * (given is wanted is Kind.SEARCH)
            counts["search forms F, of"] += (given is Kind.SEARCH) + (wanted is Kind.SEARCH)
    figures = {name: fmean(values) for name, values in marks.items()}
    for name in ("groups F", "search forms F"):
        if counts[f"{name}, of"]:
            figures[name] = counts[name] / counts[f"{name}, of"]
    return figures


def _tree_marks(
    example: Example[TreeLine], models: Models, counts: Counter[str]
) -> Iterator[tuple[str, float]]:
    form = understand_interface(example.interface, models)
    wanted, given = example.answer.tree, Node.model_validate(form_json(form)["tree"])
    labels = {(leaf.name, plain(leaf.label)) for leaf in given.leaves()}
    for leaf in wanted.leaves():
        yield "leaf labels", (leaf.name, plain(leaf.label)) in labels
    yield "tree structure F", tree_f_score(wanted, given, labelled=False)
    yield "tree with labels F", tree_f_score(wanted, given, labelled=True)
    counts["groups F"] += 2 * len(_groups(wanted) & _groups(given))
    counts["groups F, of"] += len(_groups(wanted)) + len(_groups(given))
    schema = integrate_trees(example.interface, models)
    general = models.segments[GENERAL]
    ways = {
        "segments": form.segments,
        "segments, tree alone": by_tree(schema),
        "segments, HMM alone": by_hmm(schema, general),
        "segments, domain's HMM alone": by_hmm(
            schema, models.segments.get(example.answer.domain, general)
        ),
    }
    for name, segments in ways.items():
        found = _conditions(form, segments)
        for each in example.answer.segments:
            operators, operands = frozenset(each.operators), frozenset(each.operands)
            yield name, (plain(each.attribute), operators, operands) in found


def _groups(tree: Node) -> set[frozenset[str]]:
    inner = (node for child in tree.children for node in child.walk() if node.children)
    return {frozenset(leaf.name for leaf in node.leaves()) for node in inner}


def _conditions(form: Form, segments: Sequence[Segment]) -> set[object]:
    name = {field.key: name_of(field) for field in form.fields}.__getitem__
    return {
        (plain(s.attribute), frozenset(map(name, s.operators)), frozenset(map(name, s.operands)))
        for s in segments
    }
