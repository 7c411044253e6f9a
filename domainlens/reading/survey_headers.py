"""The further header rows that survey tools write between the columns' names and the answers."""

import re
from collections.abc import Sequence

Texts = Sequence[str]

# Qualtrics fills these in for every response, and names them in English in any survey.
_STAMPS = {"startdate", "enddate", "recordeddate", "responseid"}
_IMPORT_ID = re.compile(r"""\{["']ImportId["']""")
# SurveyMonkey's long numbers, which Excel saves with an exponent.
_RESPONDENT = re.compile(r"\d{9,}|\d[.,]\d+E\+\d+")


def header_rows(rows: Sequence[Texts], at: int) -> range:
    """The rows of the header of which row `at` is a part. It has three at most."""
    for start in range(max(at - 1, 0), at + 1):
        if further := _further_rows(rows[start], rows[start + 1 : start + 3]):
            return range(start, start + 1 + further)
    return range(at, at + 1)


def _further_rows(names: Texts, below: Sequence[Texts]) -> int:
    if sum(map(bool, names)) == 1 < max(map(len, below), default=0):  # It is a title.
        return 0
    for count, cells in enumerate(below, start=1):
        if any(map(_IMPORT_ID.match, cells)):
            return count
    return bool(below) and (_are_questions(names, below[0]) or _are_choices(names, *below))


def _are_questions(names: Texts, cells: Texts) -> bool:
    """Qualtrics' second row, which a workbook has without the third, in the survey's language."""
    stamps = {cell for name, cell in zip(names, cells, strict=False) if _key(name) in _STAMPS}
    if names and names[0] == "V1":  # Its older exports number these columns.
        stamps.add(cells[0] if cells else "")
    is_worded = len(stamps) > 1 and all(cells) and not re.search(r"\d", "".join(stamps))
    return is_worded or not _STAMPS.isdisjoint(map(_key, stamps))


def _are_choices(names: Texts, cells: Texts, answers: Texts = ()) -> bool:
    """SurveyMonkey's second row, which has no respondent, and gives each question's choices."""
    if "Open-Ended Response" in cells:
        return True
    if not (names and cells) or _key(names[0]) != "respondentid" or cells[0]:
        return False
    has_choices = any(cell and not name for name, cell in zip(names, cells, strict=False))
    return has_choices or any(map(_RESPONDENT.fullmatch, answers[:1]))


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
