"""Documents with their right answers, labels or summaries, for training and evaluation."""

import copy
import logging
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Self

from ..errors import DomainLensWarning, InputError
from ..processing.document import as_document, is_single_document
from ..processing.sentences import plain
from ..processing.words import has_words
from ..reading.columns import Row, as_text, repeat_name
from ..reading.training_data import Data, Rows
from .cells import LabelReader
from .label_column import HUB_LABELS, LABELS, LabelColumn

logger = logging.getLogger(__name__)

_LABEL_FIELDS = (LABELS, "sentence_labels", HUB_LABELS)


class ReferenceRows:
    """The usable rows of some data. The others are counted, and reported once."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.skipped: Counter[str] | None = None

    def validation_split(self) -> Self | None:
        """The data's own validation split, if it has one."""
        if not self.rows.validation_parts:
            return None
        other = copy.copy(self)
        other.rows, other.skipped = copy.copy(self.rows), None
        other.rows.parts = self.rows.validation_parts
        return other

    def __iter__(self) -> Iterator[Row]:
        skipped: Counter[str] = Counter()
        number = 0
        for where, row in self.rows.placed():
            number += 1
            document, answer = self._document(row, where), self._answer(row, where)
            if document and answer:
                yield document | answer
            else:
                skipped[self.rows.required[1][0] if document else "text"] += 1
        reasons = " and ".join(f"{count} with no {field}" for field, count in skipped.items())
        if skipped.total() == number:
            raise InputError(f"{self.rows.name} has no usable rows: {reasons}.")
        if skipped and self.skipped is None:
            logger.warning("%s: of %d rows, left out %s.", self.rows.name, number, reasons)
        self.skipped = skipped

    def _answer(self, row: Row, where: str) -> Row | None:
        raise NotImplementedError

    @staticmethod
    def _document(row: Row, where: str) -> Row | None:
        sentences = row.get("sentences")
        if not is_single_document(sentences) and sentences is not None:
            sentences = [as_text(sentence, where) for sentence in sentences]
            return {"sentences": sentences} if any(map(has_words, sentences)) else None
        text = as_text(row.get("text"), where)
        return {"text": text} if has_words(text) else None


class LabelledRows(ReferenceRows):
    """Rows with `labels` and `sentence_labels`.

    Labels are `None` where they are not known, and an empty list for "none of these". A row that
    labels none of its sentences has no `sentence_labels`.

    Args:
        needs_labels: Whether a row with no labels of either kind is left out.
    """

    def __init__(
        self,
        data: Data,
        labels: LabelReader,
        text_column: str = "text",
        labels_column: str = "labels",
        encoding: str | None = None,
        split: str = "train",
        needs_labels: bool = True,
    ) -> None:
        columns = {name: name for name in ("sentences", "sentence_labels")}
        columns |= {"text": text_column, LABELS: labels_column}
        columns[HUB_LABELS] = HUB_LABELS if labels_column == LABELS else labels_column
        required = [("text", "sentences"), *([_LABEL_FIELDS] if needs_labels else [])]
        super().__init__(Rows(data, columns, required, split, encoding))
        self.labels, self.needs_labels = LabelColumn(self.rows, labels, needs_labels), needs_labels

    def __iter__(self) -> Iterator[Row]:
        is_first, kinds = self.skipped is None, set[frozenset[str]]()
        for row in super().__iter__():
            if row[LABELS] and len(kinds) < 2:
                kinds.add(frozenset(row[LABELS]))
            yield row
        if kinds == {frozenset("01")}:
            raise InputError(
                f"{self.rows.name} has two flags for labels, each 0 or 1. Name their two "
                "domains, in order, with --domains FILE or domains=."
            )
        if is_first and self.rows.has(repeat_name(LABELS, 1)) and self.missing_labels():
            logger.warning("No labels are read. %s", self.missing_labels())

    def missing_labels(self) -> InputError | None:
        """Once the rows have been read, the error for their having no column of labels."""
        return self.rows.missing(_LABEL_FIELDS)

    def check_known(self, domains: Collection[str]) -> None:
        """Refuse labels that are all strange to a model, which could only score 0 on them."""
        found = {label for row in self for label in labels_in(row)}
        unknown, known = sorted(found.difference(domains)), ", ".join(islice(domains, 30))
        message = (
            f"{self.rows.name} has labels that match no domain: the model does not know "
            f"{', '.join(unknown[:10])}. It knows {known}."
        )
        if unknown and len(unknown) == len(found):
            raise InputError(message)
        if unknown:
            warnings.warn(message, DomainLensWarning, stacklevel=2)

    def _answer(self, row: Row, where: str) -> Row | None:
        cells, sentences = row.get("sentence_labels", ""), row.get("sentences", "")
        try:
            labels = self.labels(row)
            by_sentence = [] if is_single_document(cells) else list(map(self.labels.read, cells))
        except InputError as error:
            if str(error).startswith(self.rows.name):  # It is of a row that was read ahead.
                raise
            raise InputError(f"{where}: {error}") from error
        if by_sentence and (is_single_document(sentences) or len(by_sentence) != len(sentences)):
            raise InputError(f"{where} must have one of 'sentences' for each of 'sentence_labels'.")
        by_sentence = [] if all(one is None for one in by_sentence) else by_sentence
        if not labels and any(by_sentence):  # An empty list is then only a table's filler.
            labels = None
        if labels is None and not by_sentence and self.needs_labels:
            return None
        return {"labels": labels, "sentence_labels": by_sentence}


def labels_in(row: Row) -> list[str]:
    """Those of a labelled row as a whole, and of its sentences."""
    cells = filter(None, [row["labels"], *row["sentence_labels"]])
    return list(dict.fromkeys(chain.from_iterable(cells)))


def document_labels(row: Row) -> list[str] | None:
    """A document has its sentences' labels too, and just those if all its sentences have them."""
    cells = row["sentence_labels"]
    is_known = row["labels"] is not None or (cells and None not in cells)
    return labels_in(row) if is_known else None


class SummaryRows(ReferenceRows):
    """Rows with a `summary`, a sentence a line, and a `source`, which may be `None`."""

    def __init__(
        self,
        data: Data,
        text_column: str = "text",
        summary_column: str = "summary",
        source_column: str = "source",
        encoding: str | None = None,
        split: str = "train",
    ) -> None:
        columns = {"sentences": "sentences", "text": text_column}
        columns |= {"summary": summary_column, "source": source_column}
        super().__init__(
            Rows(data, columns, [("text", "sentences"), ("summary",)], split, encoding)
        )

    def _answer(self, row: Row, where: str) -> Row | None:
        summary = summary_lines(row.get("summary"), where)
        source = as_text(row.get("source"), where) or None
        return {"summary": summary, "source": source} if has_words(summary) else None


def summary_lines(cell: object, where: str) -> str:
    """A summary, or a list of its parts, with a sentence a line, as ROUGE-Lsum needs it."""
    lines = cell if isinstance(cell, Iterable) and not is_single_document(cell) else [cell]
    text = plain("\n".join(as_text(line, where) for line in lines))
    return "\n".join(one for line in text.split("\n") for one in as_document(line).sentences)
