"""Each domain's direction: its name, moved toward its examples and the texts that it attracts."""

from dataclasses import dataclass

import numpy as np

from .evidence import Evidence
from .geometry import unit

# A name counts for this many examples, and so do all the texts that are only guessed to be its.
_NAME_WORTH, _GUESSES_WORTH = 6.0, 6.0
# With this many guessed texts, they have half of that worth.
_FEW_GUESSES = 2.0


@dataclass(frozen=True)
class Prototypes:
    """
    Attributes:
        sums: [domains, width], a domain's name plus its texts, each times its `pull`.
        pull: [texts, domains].
    """

    sums: np.ndarray
    pull: np.ndarray

    @property
    def directions(self) -> np.ndarray:
        return unit(self.sums)

    def left_out_cosines(self, vectors: np.ndarray) -> np.ndarray:
        """[texts, domains], each text against the directions as they would be without it."""
        products, pull = vectors @ self.sums.T, self.pull
        squares = np.square(self.sums).sum(axis=1) - 2 * pull * products + np.square(pull)
        return (products - pull) / np.sqrt(squares.clip(min=1e-4))


def prototypes(
    vectors: np.ndarray, names: np.ndarray, evidence: Evidence, shares: np.ndarray | None = None
) -> Prototypes:
    """`shares` is [texts, domains], how far each text is guessed to be in each domain."""
    examples = evidence.examples
    pull = _at_length(examples, vectors, examples.sum(axis=0))
    if shares is not None:
        guesses = shares * ~evidence.settled[:, None]
        mass = guesses.sum(axis=0)
        # With no name to hold it, and an example or two, guesses could carry a domain anywhere.
        anchor = np.linalg.norm(names, axis=1) + examples.sum(axis=0) / _NAME_WORTH
        worth = _GUESSES_WORTH * anchor.clip(max=1) ** 2 * mass / (mass + _FEW_GUESSES)
        pull += _at_length(guesses, vectors, worth)
    return Prototypes(_NAME_WORTH * names + pull.T @ vectors, pull)


def _at_length(weights: np.ndarray, vectors: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Scale each domain's weights so that its weighted sum of `vectors` has its length."""
    return weights * (lengths / np.linalg.norm(weights.T @ vectors, axis=1).clip(min=1e-6))
