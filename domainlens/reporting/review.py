"""The review sheet: sentences for a person to label, with the model's guesses."""

import os
from typing import IO

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell

from ..fitting.questions import most_instructive
from ..labels.corrections import AGREES, ANSWER, GUESS, KEY, NONE, TEXT, sentence_key
from ..processing.words import has_words
from ..reading.columns import Row
from ..writing import SPREADSHEETS, check_output, replacing, write_table
from ..writing.result_rows import LABEL_SEPARATOR
from ..writing.workbooks import workbook
from .labelled import LabelledTexts, Sentence, evenly
from .sources import source_id

SHEET_ROWS = 200
# Choosing takes memory by the square of the number of sentences that it chooses from.
_MOST_CANDIDATES = 4000
# The characters that are shown on each side of a sentence.
_CONTEXT = 120
_COLUMNS = ["id", TEXT, GUESS, ANSWER, "context", KEY]
INSTRUCTIONS = (
    f"Under '{ANSWER}', write {AGREES} if the guess is right. If not, write the domain, several "
    f"with ; between them, or {NONE} for none. Rows that you leave empty are passed over."
)


def review_rows(collection: LabelledTexts, count: int) -> list[Row]:
    corrected = _distinct([one for one in collection.sentences if one.is_corrected])
    unasked = [one for one in collection.sentences if not one.is_corrected and has_words(one.words)]
    candidates = evenly(_distinct(unasked), _MOST_CANDIDATES)
    if candidates:
        scores = np.array([one.scores for one in candidates], np.float32)
        order = most_instructive(collection.directions(candidates), scores, count)
        candidates = [candidates[at] for at in order]
    return list(map(_row, candidates + corrected))


def _distinct(sentences: list[Sentence]) -> list[Sentence]:
    """A correction holds wherever its sentence stands, so one of each will do."""
    firsts: dict[str, Sentence] = {}
    for sentence in sentences:
        firsts.setdefault(sentence_key(sentence.words), sentence)
    return list(firsts.values())


def _row(sentence: Sentence) -> Row:
    document, labels = sentence.text.document, LABEL_SEPARATOR.join(sentence.labels) or NONE
    start, end = document.spans[sentence.index]
    before, after = (
        document.text[max(start - _CONTEXT, 0) : start],
        document.text[end : end + _CONTEXT],
    )
    context = " ".join(f"{before} […] {after}".split()) if has_words(before + after) else ""
    answer, key = labels if sentence.is_corrected else "", sentence_key(sentence.words)
    cells = [source_id(sentence.text.source), sentence.words, labels, answer, context, key]
    return dict(zip(_COLUMNS, cells, strict=True))


def write_review(path: str | os.PathLike[str], rows: list[Row], domains: list[str]) -> None:
    if check_output(path, SPREADSHEETS) == ".csv":
        write_table(path, rows)
        return
    with replacing(path) as stream:
        _write_workbook(stream, str(path), rows, [AGREES, NONE, *domains])


def _write_workbook(stream: IO[bytes], name: str, rows: list[Row], choices: list[str]) -> None:
    with workbook(stream, name) as book:
        styles = {TEXT: "wrapped", "context": "wrapped", ANSWER: "typed"}
        sheet, column = book.add_table("Review", _COLUMNS, rows, styles), _COLUMNS.index(ANSWER)
        sheet.write_comment(0, column, INSTRUCTIONS, {"x_scale": 2.5, "y_scale": 1.2})
        # A list that is written into the rule itself could hold only 255 characters.
        book.add_table("Choices", choices, []).hide()
        listed = {"source": f"=Choices!$A$1:{xl_rowcol_to_cell(0, len(choices) - 1, True, True)}"}
        rule = {"validate": "list", "show_error": False} | listed
        sheet.data_validation(1, column, len(rows), column, rule)
