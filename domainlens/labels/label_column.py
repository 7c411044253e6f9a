"""A table's labels, where it takes the whole column to tell what a cell means."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from ..errors import InputError
from ..processing.document import is_single_document
from ..reading.columns import Row, cell_in, find_column
from .cells import UNLABELLED, LabelReader

logger = logging.getLogger(__name__)

LABELS, HUB_LABELS = "labels", "label"


class LabelColumn:
    """Reads each row's `labels` or, where that is its name, its `label`.

    Args:
        rows: All of the rows. They are read ahead only if a cell cannot be told without them.
        is_needed: The task cannot do without labels, so `label` is read whatever it holds.
    """

    def __init__(self, rows: Iterable[Row], reader: LabelReader, is_needed: bool = False) -> None:
        self.rows, self.reader, self.is_needed = rows, reader, is_needed

    def __call__(self, row: Row) -> list[str] | None:
        """`None` for a row that is not labelled, and no names for "none of these"."""
        is_hubs = find_column(row, HUB_LABELS) and not find_column(row, LABELS)
        return self.read(cell_in(row, HUB_LABELS if is_hubs and self._reads_label else LABELS))

    def read(self, cell: object) -> list[str] | None:
        names = self.reader(cell)
        return self.reader(cell) if names and UNLABELLED in names and self._has_words else names

    @cached_property
    def _has_words(self) -> bool:
        """Whether any label is more than a number. Finding one teaches the reader what -1 is."""
        for cell in self._cells():
            self.reader(cell)
            if self.reader.has_words:
                return True
        return False

    def _cells(self) -> Iterator[object]:
        for row in self.rows:
            yield cell_in(row, LABELS if find_column(row, LABELS) else HUB_LABELS)
            if not is_single_document(cells := row.get("sentence_labels", "")):
                yield from cells

    @cached_property
    def _reads_label(self) -> bool:
        """Many datasets have a `label` for another task, such as the tone of a review."""
        if self.is_needed or not self.reader.known:
            return True
        for row in self.rows:
            with suppress(InputError):
                if self.reader.names_a_known(cell_in(row, HUB_LABELS)):
                    return True
        logger.warning(
            "The column 'label' names none of the domains, so it is not read. "
            "To learn from it: --labels-column label."
        )
        return False
