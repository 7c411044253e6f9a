"""The regressions that `fit_weights.py` fits. In each, every set counts the same."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from domainlens.summaries.weights import Features

PENALTY = 2e-4

# The features of one text's sentences or of one question, and which are right.
Example = tuple[Features, np.ndarray]
Sets = Sequence[Sequence[Example]]
# From a set's logits, to its loss and that loss's gradient.
Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]


def any_is_first(examples: Sequence[Example]) -> Loss:
    """A conditional logit, for the chance that the first sentence is one of the right ones."""
    right, sizes, starts = _packed(examples)

    def loss(logits: np.ndarray) -> tuple[float, np.ndarray]:
        chances = _softmax(logits, sizes, starts)
        hit = np.add.reduceat(chances * right, starts)
        return -np.log(hit).mean(), chances * (1 - right / hit.repeat(sizes)) / len(sizes)

    return loss


def all_come_first(examples: Sequence[Example]) -> Loss:
    """A conditional logit, for the chance of each right sentence."""
    right, sizes, starts = _packed(examples)
    shares = right / np.add.reduceat(right, starts).repeat(sizes)

    def loss(logits: np.ndarray) -> tuple[float, np.ndarray]:
        chances = _softmax(logits, sizes, starts)
        return -shares @ np.log(chances) / len(sizes), (chances - shares) / len(sizes)

    return loss


def yes_or_no(examples: Sequence[Example]) -> Loss:
    """A logistic regression, in which the two classes count the same."""
    is_yes = np.array([label for _, label in examples], bool)
    signs, weights = 2.0 * is_yes - 1, 0.5 / np.where(is_yes, is_yes.sum(), (~is_yes).sum())
    return lambda logits: (
        -weights @ log_expit(signs * logits),
        -weights * signs * expit(-signs * logits),
    )


def fit(objective: Callable[[Sequence[Example]], Loss], sets: Sets) -> dict[str, float]:
    names = list(sets[0][0][0])
    designs = [
        np.column_stack([np.hstack([one[name] for one, _ in examples]) for name in names])
        for examples in sets
    ]
    losses = [*map(objective, sets)]

    def total(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = PENALTY * weights @ weights, 2 * PENALTY * weights
        for design, loss in zip(designs, losses, strict=True):
            own, by_logit = loss(design @ weights)
            value, gradient = value + own / len(sets), gradient + by_logit @ design / len(sets)
        return value, gradient

    weights = minimize(total, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def _packed(examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    sizes = np.array([len(right) for _, right in examples])
    return np.hstack([right for _, right in examples]).astype(float), sizes, sizes.cumsum() - sizes


def _softmax(logits: np.ndarray, sizes: np.ndarray, starts: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - np.maximum.reduceat(logits, starts).repeat(sizes))
    return odds / np.add.reduceat(odds, starts).repeat(sizes)
