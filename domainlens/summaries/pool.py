"""The sentences that one summary is drawn from."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import accumulate

import numpy as np

from ..processing.document import Document
from .eligibility import answering_sentences, eligible_sentences, summary_line
from .passages import is_a_reply
from .sections import in_apparatus
from .tables import TableRow, table_rows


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
        """A sentence as a summary shows it."""
        row = self.row(position)
        return row.line if row else summary_line(*self.sentence(position))

    def row(self, position: int) -> TableRow | None:
        number, index = self.locate(position)
        return self._rows_of(number).get(index)

    @cached_property
    def _rows_of(self) -> Callable[[int], dict[int, TableRow]]:
        """A summary of many texts shows lines of only a few."""
        documents = self.documents
        return cache(lambda number: table_rows(documents[number]))

    @property
    def _all_rows(self) -> Iterable[dict[int, TableRow]]:
        return map(self._rows_of, range(len(self.documents)))

    @cached_property
    def eligible(self) -> list[int]:
        return self._positions(map(eligible_sentences, self.documents))

    @cached_property
    def body(self) -> list[int]:
        """The eligible sentences of the documents proper: no cover, thanks or dissent."""
        is_apart = np.concatenate([*map(in_apparatus, self.documents)])
        return [position for position in self.eligible if not is_apart[position]] or self.eligible

    @cached_property
    def answerable(self) -> list[int]:
        return self._positions(map(answering_sentences, self.documents, self._all_rows))

    @cached_property
    def asked(self) -> list[int]:
        """The questions that the next sentence replies to."""
        return [at - 1 for at in self.answerable if is_a_reply(*self.sentence(at))]

    def _positions(self, by_document: Iterable[list[int]]) -> list[int]:
        pairs = zip(self.starts, by_document, strict=False)
        return [start + index for start, indices in pairs for index in indices]

    @cached_property
    def owners(self) -> np.ndarray:
        """[sentences], the number of each one's document."""
        return np.repeat(np.arange(len(self.documents)), np.diff(self.starts))

    @cached_property
    def follows(self) -> np.ndarray:
        """[sentences], whether the sentence before is of the same document."""
        return np.diff(self.owners, prepend=-1) == 0

    @cached_property
    def opens_section(self) -> np.ndarray:
        """[sentences], whether each is the first under its heading that may answer a question."""
        positions, opens = np.array(self.answerable), np.zeros(len(self), bool)
        opens[positions[np.unique(self.headings[positions], return_index=True)[1]]] = True
        return opens

    @cached_property
    def headings(self) -> np.ndarray:
        """[sentences], the position of the heading that each stands under, or -1."""
        headings = self._positions(map(_headings, self.documents, self._all_rows))
        marked = np.full(len(self), -1)
        marked[headings] = headings
        nearest = np.maximum.accumulate(marked)
        return np.where(self.owners[nearest] == self.owners, nearest, -1)


def _headings(document: Document, rows: Mapping[int, TableRow]) -> list[int]:
    """A key figure and its label may be set in a heading's type, but head nothing."""
    shown = {*rows, *(row.label for row in rows.values())}
    units = enumerate(document.units)
    return [index for index, unit in units if unit.kind == "heading" and index not in shown]
