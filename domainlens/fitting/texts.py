"""Texts as the arrays that fitting reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse


@dataclass(frozen=True)
class Texts:
    """
    Attributes:
        vectors: [texts, width], of length 1.
        terms: [texts, terms], their TF-IDF.
        word_matches: [texts, domains], how near each name's words come to words of the text.
    """

    vectors: np.ndarray
    terms: sparse.csr_array
    word_matches: np.ndarray

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        vectors, terms, matches = zip(*(vars(part).values() for part in parts), strict=True)
        return cls(np.vstack(vectors), sparse.vstack(terms, format="csr"), np.vstack(matches))

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(self.vectors[rows], self.terms[rows], self.word_matches[rows])
