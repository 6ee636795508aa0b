"""The HMM against brute force over every path."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deepcrawl.segments.hmm import Counts, Hmm

STATES, SYMBOLS = 3, 4
sequences = st.lists(st.integers(0, SYMBOLS - 1), min_size=1, max_size=5)
quick = settings(max_examples=30, derandomize=True, deadline=None, database=None)


def random_model(seed):
    random = np.random.default_rng(seed)
    shapes = (STATES, (STATES, STATES), (STATES, SYMBOLS))
    return Hmm.maximum_likelihood(Counts(*(random.random(shape) + 0.01 for shape in shapes)))


def path_score(model, path, observations):
    steps = model.transition[list(path[:-1]), list(path[1:])].sum()
    return model.prior[path[0]] + steps + model.emission[list(path), observations].sum()


def all_scores(model, observations):
    paths = product(range(STATES), repeat=len(observations))
    return {path: path_score(model, path, observations) for path in paths}


@quick
@given(st.integers(0, 99), sequences)
def test_viterbi_finds_the_best_path_and_forward_sums_them_all(seed, observations):
    model = random_model(seed)
    scores = all_scores(model, observations)
    assert scores[tuple(model.viterbi(observations))] == pytest.approx(max(scores.values()))
    total = np.logaddexp.reduce(list(scores.values()))
    assert model.log_likelihood(observations) == pytest.approx(total)


@quick
@given(st.integers(0, 99), sequences, st.integers(0, STATES - 1))
def test_viterbi_goes_through_a_known_state(seed, observations, state):
    model = random_model(seed)
    through = {p: s for p, s in all_scores(model, observations).items() if p[0] == state}
    path = tuple(model.viterbi(observations, [state]))
    assert through[path] == pytest.approx(max(through.values()))


@quick
@given(st.integers(0, 99), st.lists(sequences, min_size=1, max_size=4))
def test_baum_welch_never_lowers_the_likelihood(seed, data):
    model, tiny = random_model(seed), Counts.uniform(STATES, SYMBOLS, 1e-12)
    for _ in range(3):
        better = model.baum_welch(data, tiny, rounds=1)
        assert sum(map(better.log_likelihood, data)) >= sum(map(model.log_likelihood, data)) - 1e-6
        model = better


def test_maximum_likelihood_is_the_share_of_the_counts():
    counts = Counts.uniform(2, 2, 0).with_tagged([([0, 1, 1], [0, 1, 0]), ([0, 0], [0, 0])])
    model = Hmm.maximum_likelihood(counts)
    assert np.exp(model.transition) == pytest.approx(np.array([[0.5, 0.5], [1, 0]]))
    assert np.exp(model.emission[0]) == pytest.approx([0.75, 0.25])


def test_a_long_sequence_does_not_underflow():
    assert -np.inf < random_model(0).log_likelihood([0, 1, 2, 3] * 500) < -1000
