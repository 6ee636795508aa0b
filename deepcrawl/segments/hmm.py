"""A first-order hidden Markov model, λ = (A, B, π), in log space."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Tagged = tuple[Sequence[int], Sequence[int]]  # observations, and the state behind each

_logsumexp = np.logaddexp.reduce


class Counts(NamedTuple):
    """How often each start, transition and emission was seen, or is expected."""

    starts: Floats
    transitions: Floats
    emissions: Floats

    @classmethod
    def uniform(cls, states: int, symbols: int, each: float) -> Counts:
        shapes = (states, (states, states), (states, symbols))
        return cls(*(np.full(shape, each, dtype=np.float64) for shape in shapes))

    def scaled(self, factor: float) -> Counts:
        return Counts(*(counts * factor for counts in self))

    def with_tagged(self, sequences: Iterable[Tagged]) -> Counts:
        total = self.scaled(1)
        for observations, states in sequences:
            if len(states):
                total.starts[states[0]] += 1
                np.add.at(total.transitions, (list(states[:-1]), list(states[1:])), 1)
                np.add.at(total.emissions, (list(states), list(observations)), 1)
        return total


@dataclass(frozen=True, slots=True, eq=False)
class Hmm:
    prior: Floats  # log π, by state
    transition: Floats  # log A, from state to state
    emission: Floats  # log B, by state and symbol

    @classmethod
    def maximum_likelihood(cls, counts: Counts) -> Hmm:
        with np.errstate(divide="ignore"):
            return cls(*(np.log(each / each.sum(axis=-1, keepdims=True)) for each in counts))

    def viterbi(self, observations: Sequence[int], known: Sequence[int | None] = ()) -> list[int]:
        """The likeliest states. Where `known` names a state, the path goes through it."""
        if not observations:
            return []
        emitted = self.emission[:, observations].T.copy()
        for time, state in enumerate(known):
            if state is not None:
                emitted[time] = -np.inf
                emitted[time, state] = 0
        best = self.prior + emitted[0]
        came_from = []
        for row in emitted[1:]:
            steps = best[:, None] + self.transition
            came_from.append(steps.argmax(axis=0))
            best = steps.max(axis=0) + row
        path = [int(best.argmax())]
        for sources in reversed(came_from):
            path.append(int(sources[path[-1]]))
        return path[::-1]

    def log_likelihood(self, observations: Sequence[int]) -> float:
        return float(_logsumexp(self._forward(observations)[-1])) if observations else 0.0

    def baum_welch(self, sequences: Sequence[Sequence[int]], base: Counts, rounds: int) -> Hmm:
        """Re-estimate from untagged sequences. `base` is added to each round's expected counts."""
        model = self
        for _ in range(rounds):
            counts = base.scaled(1)
            for observations in filter(None, sequences):
                model._add_expected(observations, counts)
            model = Hmm.maximum_likelihood(counts)
        return model

    def _add_expected(self, observations: Sequence[int], counts: Counts) -> None:
        alpha, beta = self._forward(observations), self._backward(observations)
        likelihood = _logsumexp(alpha[-1])
        gamma = np.exp(alpha + beta - likelihood)
        ahead = self.emission[:, observations].T[1:] + beta[1:]
        xi = np.exp(alpha[:-1, :, None] + self.transition + ahead[:, None, :] - likelihood)
        counts.starts[:] += gamma[0]
        counts.transitions[:] += xi.sum(axis=0)
        np.add.at(counts.emissions.T, list(observations), gamma)

    def _forward(self, observations: Sequence[int]) -> Floats:
        alpha = self.emission[:, observations].T.copy()
        alpha[0] += self.prior
        for time in range(1, len(alpha)):
            alpha[time] += _logsumexp(alpha[time - 1][:, None] + self.transition, axis=0)
        return alpha

    def _backward(self, observations: Sequence[int]) -> Floats:
        beta = np.zeros((len(observations), len(self.prior)))
        for time in range(len(beta) - 2, -1, -1):
            ahead = self.emission[:, observations[time + 1]] + beta[time + 1]
            beta[time] = _logsumexp(self.transition + ahead, axis=1)
        return beta
