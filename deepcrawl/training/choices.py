"""A conditional logit: weights under which the right alternative of each choice scores highest."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

_STEPS, _RATE = 250, 0.08


@dataclass(frozen=True, slots=True)
class Choice[Name: Hashable]:
    alternatives: Sequence[Mapping[Name, float]]  # each one's features
    right: Sequence[bool]  # any of these is a right answer
    weight: float = 1


def fit[Name: Hashable](
    choices: Sequence[Choice[Name]], prior: Mapping[Name, float], pull: float
) -> dict[Name, float]:
    """Maximises the likelihood less `pull` / 2 times the squared distance from the prior."""
    choices = [choice for choice in choices if any(choice.right)]
    if not choices:
        return dict(prior)
    columns = {name: place for place, name in enumerate(prior)}
    alternatives = [each for choice in choices for each in choice.alternatives]
    column = np.array(
        [columns.setdefault(name, len(columns)) for each in alternatives for name in each], int
    )
    value = np.array([x for each in alternatives for x in each.values()], float)
    row = np.repeat(np.arange(len(alternatives)), [len(each) for each in alternatives])
    owner = np.repeat(np.arange(len(choices)), [len(choice.right) for choice in choices])
    right = np.array([flag for choice in choices for flag in choice.right], float)
    importance = np.array([choice.weight for choice in choices])[owner]
    centre = np.array([prior.get(name, 0.0) for name in columns])

    def gradient(weights: np.ndarray) -> np.ndarray:
        scores = np.bincount(row, weights[column] * value, len(alternatives))
        odds = np.exp(scores.clip(-60, 60))
        error = odds / np.bincount(owner, odds)[owner]
        error -= odds * right / np.bincount(owner, odds * right)[owner]
        fitted = np.bincount(column, (error * importance)[row] * value, len(columns))
        return np.asarray(fitted + pull * (weights - centre))

    # Adam, on the whole data at each step, with a rate that falls to zero.
    weights, mean, square = centre.copy(), np.zeros_like(centre), np.zeros_like(centre)
    for step in range(1, _STEPS + 1):
        slope = gradient(weights)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        weights -= _RATE * (1 - step / _STEPS) * move
    return {name: round(float(weights[place]), 2) + 0.0 for name, place in columns.items()}
