"""Documents with their right answers, labels or summaries, for training and evaluation."""

import copy
import logging
import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Any, Self

from ..errors import DomainLensWarning, InputError
from ..processing.document import as_document, is_single_document
from ..processing.sentences import plain
from ..processing.words import has_words
from ..reading.columns import Row, as_text
from ..reading.training_data import Rows
from .cells import LabelReader

logger = logging.getLogger(__name__)

_LABEL_FIELDS = ("labels", "sentence_labels")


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
        for number, row in enumerate(self.rows, start=1):
            document = self._document(row, f"{self.rows.name}, row {number}")
            answer = self._answer(row, f"{self.rows.name}, row {number}")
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
        data: Any,
        labels: LabelReader,
        text_column: str = "text",
        labels_column: str = "labels",
        encoding: str | None = None,
        split: str = "train",
        needs_labels: bool = True,
    ) -> None:
        columns = {name: name for name in ("sentences", "sentence_labels")}
        columns |= {"text": text_column, "labels": labels_column}
        required = [("text", "sentences"), *([_LABEL_FIELDS] if needs_labels else [])]
        super().__init__(Rows(data, columns, required, split, encoding))
        self.labels, self.needs_labels = labels, needs_labels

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
        cells: Any = row.get("sentence_labels")
        by_sentence = [] if is_single_document(cells) else [self.labels(one) for one in cells]
        sentences: Any = row.get("sentences")
        if by_sentence and (is_single_document(sentences) or len(by_sentence) != len(sentences)):
            raise InputError(f"{where} must have one of 'sentences' for each of 'sentence_labels'.")
        by_sentence = [] if all(one is None for one in by_sentence) else by_sentence
        labels = self.labels(row.get("labels"))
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
        data: Any,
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


def summary_lines(cell: Any, where: str) -> str:
    """A summary, or a list of its parts, with a sentence a line, as ROUGE-Lsum needs it."""
    lines: Iterable[Any] = [cell] if is_single_document(cell) else cell
    text = plain("\n".join(as_text(line, where) for line in lines))
    return "\n".join(one for line in text.split("\n") for one in as_document(line).sentences)
