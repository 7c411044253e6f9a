"""The review sheet, as it comes back with a person's corrections."""

import hashlib
import logging
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice
from typing import cast

from ..errors import InputError
from ..processing.document import as_document, members_of
from ..processing.words import has_words, terms
from ..reading.columns import Row, as_text, cell_in, find_column
from ..reading.files import Reading, Source, check_exists
from ..reading.tables import is_table, placed_rows
from .cells import LabelReader, loose_key

logger = logging.getLogger(__name__)

TEXT, GUESS, ANSWER, KEY = "text", "guess", "correct", "key"
NONE, AGREES = "-", "ok"
_BEFORE_DRAW = "-"

# A file, or its rows.
Sheet = str | os.PathLike[str] | Iterable[Row]


def sentence_key(sentence: str) -> str:
    """Names a sentence by its words, in a form that no spreadsheet takes for a number or a date."""
    return "s" + hashlib.blake2s(" ".join(terms(sentence)).encode(), digest_size=6).hexdigest()


def text_key(sentences: Iterable[str]) -> str:
    """The same for a whole text. A text of one sentence is that sentence."""
    return sentence_key(" ".join(sentences))


def drawn_key(key: str, draw: int | None) -> str:
    """A sheet's cell. It holds a row's place in the sample too, so that sorting loses nothing."""
    return key if draw is None else f"{key}{_BEFORE_DRAW}{draw}"


@dataclass(frozen=True)
class Correction:
    """
    Attributes:
        text: As the sheet has it.
        draw: Its place in a report's random sample, from 1. `None` for a row that was picked.
    """

    labels: list[str]
    place: str
    text: str
    draw: int | None


class Corrections(dict[str, Correction]):
    """By the key of a sentence or of a whole text, which is corrected wherever it stands."""

    def labels_of(self, sentences: Iterable[str]) -> list[list[str] | None]:
        found = (self.get(sentence_key(sentence)) for sentence in sentences)
        return [one.labels if one else None for one in found]

    def labels_of_text(self, sentences: Iterable[str]) -> list[str] | None:
        return found.labels if (found := self.get(text_key(sentences))) else None

    def applied(self, rows: Iterable[Row], language: str | None) -> "_Corrected":
        """Labelled rows with these labels, and then a row for each that is about another text."""
        others = dict(self)
        for sentences in (_sentences(row, language) for row in rows):
            for key in (text_key(sentences), *map(sentence_key, sentences)):
                others.pop(key, None)
        whole = [one for key, one in others.items() if _is_intact(key, one)]
        if whole:
            logger.warning(
                "Of %d corrected rows, %d are not among these texts. They teach all the same.",
                len(self),
                len(whole),
            )
        if lost := [one.place for key, one in others.items() if not _is_intact(key, one)]:
            logger.warning(
                "%s is not among these texts, and its %r was changed, so it is left out. "
                "Such rows: %d.",
                *(lost[0], TEXT, len(lost)),
            )
        return _Corrected(rows, self, whole, language)


@dataclass(frozen=True)
class _Corrected:
    rows: Iterable[Row]
    corrections: Corrections
    others: list[Correction]
    language: str | None

    def __iter__(self) -> Iterator[Row]:
        yield from map(self._corrected, self.rows)
        for one in self.others:
            yield {"text": one.text, "labels": one.labels, "sentence_labels": []}

    def _corrected(self, row: Row) -> Row:
        sentences = _sentences(row, self.language)
        if (labels := self.corrections.labels_of_text(sentences)) is not None:
            row = {"sentences": sentences, "labels": labels, "sentence_labels": []}
        cells = self.corrections.labels_of(sentences)
        if len(cells) == 1 or all(cell is None for cell in cells):
            return row
        for at, earlier in enumerate(row["sentence_labels"]):
            cells[at] = earlier if cells[at] is None else cells[at]
        return {"sentences": sentences, "labels": row["labels"], "sentence_labels": cells}


def _is_intact(key: str, correction: Correction) -> bool:
    """A spreadsheet may have taken its text for a formula, or cut it short."""
    return has_words(correction.text) and sentence_key(correction.text) == key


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
        for key, one in _in_sheet(sheet, domains).items():
            # A second thought on a row of the sample leaves it in the sample.
            corrections[key] = replace(one, draw=one.draw or corrections.get(key, one).draw)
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
        key, _, draw = key.partition(_BEFORE_DRAW)
        correction = Correction(labels, place, text, int(draw) if draw.isdecimal() else None)
        earlier = found.setdefault(key or sentence_key(text), correction)
        if set(earlier.labels) != set(labels):
            raise InputError(f"{place} gives the text of {earlier.place} other labels.")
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
