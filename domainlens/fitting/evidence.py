"""What is known about the labels of some texts: documents, or sentences."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

NO_BAG = -1
# What a teacher's label counts for, beside a person's.
_TEACHER_CERTAINTY = 0.3


@dataclass(frozen=True)
class Evidence:
    """
    Attributes:
        labels: [texts, domains]. A settled text's labels, and those that any other may have.
        certainty: [texts]. 1 for a text that the user labelled, and 0 for one that is not settled.
        bags: [texts]. For a sentence of a labelled document, that document's number: each of its
            labels is owed to some sentence of the bag. `NO_BAG` for any other text.
    """

    labels: np.ndarray
    certainty: np.ndarray
    bags: np.ndarray

    @property
    def settled(self) -> np.ndarray:
        return self.certainty > 0

    @property
    def free(self) -> np.ndarray:
        """The texts of which nothing is known."""
        return ~self.settled & (self.bags == NO_BAG)

    @property
    def examples(self) -> np.ndarray:
        """[texts, domains], how much each text counts as an example of each domain."""
        return self.labels * self.certainty[:, None]

    def taught(self, guesses: np.ndarray) -> Self:
        """Settle the first texts by a teacher's `guesses`, where the user has not."""
        labels, certainty = self.labels.copy(), self.certainty.copy()
        open_rows = np.flatnonzero(~self.settled[: len(guesses)])
        labels[open_rows] *= guesses[open_rows]
        certainty[open_rows] = _TEACHER_CERTAINTY
        return replace(self, labels=labels, certainty=certainty)
