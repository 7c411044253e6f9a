"""The sentences that one summary is drawn from."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from ..processing.document import Document
from .eligibility import eligible_sentences, summary_line


class Pool:
    """The sentences of one document or of many, numbered end to end by their position."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.starts = [0, *accumulate(len(document.spans) for document in documents)]

    def __len__(self) -> int:
        return self.starts[-1]

    def locate(self, position: int) -> tuple[int, int]:
        """The number of a sentence's document, and its index there."""
        number = bisect_right(self.starts, position) - 1
        return number, position - self.starts[number]

    def sentence(self, position: int) -> tuple[Document, int]:
        number, index = self.locate(position)
        return self.documents[number], index

    def line(self, position: int) -> str:
        return summary_line(*self.sentence(position))

    @cached_property
    def eligible(self) -> list[int]:
        pairs = zip(self.starts, self.documents, strict=False)
        return [start + index for start, one in pairs for index in eligible_sentences(one)]

    @cached_property
    def owners(self) -> np.ndarray:
        """[sentences], the number of each one's document."""
        return np.repeat(np.arange(len(self.documents)), np.diff(self.starts))

    @cached_property
    def headings(self) -> np.ndarray:
        """[sentences], the position of the heading that each stands under, or -1."""
        kinds = [unit.kind for document in self.documents for unit in document.units]
        marked = [at if kind == "heading" else -1 for at, kind in enumerate(kinds)]
        nearest = np.maximum.accumulate(np.array(marked, np.int64))
        return np.where(self.owners[nearest] == self.owners, nearest, -1)
