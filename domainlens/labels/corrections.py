"""The review sheet, as it comes back with a person's corrections."""

import hashlib
import logging
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import cast

from ..errors import InputError
from ..processing.document import as_document, members_of
from ..processing.words import terms
from ..reading.columns import Row, as_text, cell_in, find_column
from ..reading.files import Reading, Source, check_exists
from ..reading.tables import is_table, placed_rows
from .cells import LabelReader, loose_key

logger = logging.getLogger(__name__)

TEXT, GUESS, ANSWER, KEY = "text", "guess", "correct", "key"
NONE, AGREES = "-", "ok"

# A file, or its rows.
Sheet = str | os.PathLike[str] | Iterable[Row]


def sentence_key(sentence: str) -> str:
    """Names a sentence by its words, in a form that no spreadsheet takes for a number or a date."""
    return "s" + hashlib.blake2s(" ".join(terms(sentence)).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Correction:
    labels: list[str]
    place: str


class Corrections(dict[str, Correction]):
    """By the key of the sentence, which is corrected wherever it stands."""

    def labels_of(self, sentences: Iterable[str]) -> list[list[str] | None]:
        found = (self.get(sentence_key(sentence)) for sentence in sentences)
        return [one.labels if one else None for one in found]

    def check_found(self, sentences: Iterable[str]) -> None:
        """A few may be missing from data that has changed. Most are missing from other data."""
        found = self.keys() & map(sentence_key, sentences)
        if missing := [one.place for key, one in self.items() if key not in found]:
            message = (
                f"{missing[0]}: this sentence is not in the data. "
                f"Missing in all: {len(missing)} of {len(self)} corrected."
            )
            if len(missing) >= len(found):
                raise InputError(f"{message} Was the sheet made from other data?")
            logger.warning("%s They are left out.", message)

    def applied(self, rows: Iterable[Row], language: str | None) -> "_Corrected":
        """Labelled rows, with these labels on their sentences."""
        self.check_found(one for row in rows for one in _sentences(row, language))
        return _Corrected(rows, self, language)


@dataclass(frozen=True)
class _Corrected:
    rows: Iterable[Row]
    corrections: Corrections
    language: str | None

    def __iter__(self) -> Iterator[Row]:
        for row in self.rows:
            sentences = _sentences(row, self.language)
            cells = self.corrections.labels_of(sentences)
            if all(cell is None for cell in cells):
                yield row
                continue
            for at, earlier in enumerate(row["sentence_labels"]):
                cells[at] = earlier if cells[at] is None else cells[at]
            # A document of one sentence is that sentence.
            labels, cells = (cells[0], []) if len(cells) == 1 else (row["labels"], cells)
            yield {"sentences": sentences, "labels": labels, "sentence_labels": cells}


def _sentences(row: Row, language: str | None) -> list[str]:
    return as_document(row, language=language).sentences


def read_corrections(
    sheets: Corrections | Sheet | Iterable[Sheet], domains: Collection[str]
) -> Corrections:
    """What is filled in, of a sheet's file, its rows as dicts, or files of which the last wins."""
    if isinstance(sheets, Corrections):
        return sheets
    if isinstance(sheets, str | os.PathLike):
        sheets = [sheets]
    items = list(members_of(sheets))
    files = [item for item in items if isinstance(item, str | os.PathLike)]
    corrections = Corrections()
    for sheet in files if len(files) == len(items) else [cast(list[Row], items)]:
        corrections |= _in_sheet(sheet, domains)
    if not corrections:
        logger.warning("Nothing is filled in under %r, so there are no corrections.", ANSWER)
    return corrections


def answered_labels(row: Row, read: LabelReader) -> list[str] | None:
    """What a row's answer stands for: its guess, where it agrees with that."""
    answer = cell_in(row, ANSWER)
    if loose_key(str(answer)) == AGREES and not read.names_a_known(AGREES):
        answer = cell_in(row, GUESS)
    labels = read(answer)
    if not set(labels or ()) <= set(read.known):  # People put commas between names too.
        labels = read(str(answer).replace(",", read.separator))
    return labels


def _in_sheet(sheet: Sheet, domains: Collection[str]) -> dict[str, Correction]:
    read, found = LabelReader(domains), dict[str, Correction]()
    for place, row in filled_rows(sheet):
        labels = answered_labels(row, read)
        if labels is None:
            raise InputError(f"{place} has no label. Write a domain, or {NONE!r} for none.")
        if unknown := [name for name in labels if name not in domains]:
            raise InputError(
                f"{place}: {unknown[0]!r} is not a domain. Add it to the domains, write "
                f"{NONE!r} for none, or choose from: {', '.join(islice(domains, 30))}."
            )
        key, text = (as_text(cell_in(row, name), place).strip() for name in (KEY, TEXT))
        if not key and not text:
            raise InputError(f"{place} has an answer, but no {TEXT!r} or {KEY!r} for it.")
        earlier = found.setdefault(key or sentence_key(text), Correction(labels, place))
        if set(earlier.labels) != set(labels):
            raise InputError(f"{place} gives the sentence of {earlier.place} other labels.")
    return found


def filled_rows(sheet: Sheet) -> Iterator[tuple[str, Row]]:
    """Each row that has an answer, after its place."""
    for place, row in _sheet_rows(sheet):
        if not isinstance(row, Mapping) or not find_column(row, ANSWER):
            raise InputError(
                f"{place} has no column {ANSWER!r}. Make a review sheet with report --review."
            )
        answer = cell_in(row, ANSWER)
        if isinstance(answer, list) or as_text(answer, place).strip():
            yield place, dict(row)


def _sheet_rows(sheet: Sheet) -> Iterator[tuple[str, Row]]:
    if not isinstance(sheet, str | os.PathLike):
        yield from ((f"The corrections, row {at}", row) for at, row in enumerate(sheet, start=1))
        return
    check_exists(name := os.fspath(sheet))
    if not is_table(name):
        raise InputError(f"{name} is not a table. Save the review sheet as .xlsx or .csv.")
    # People hide the rows that they have done, and the columns that they do not need.
    yield from placed_rows(Source(name, Reading(TEXT), reads_hidden=True), [TEXT, ANSWER])
