"""Cut the lines of a CSV or TSV file into records, so that a stray quote swallows no rows."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple


class Split(NamedTuple):
    """A record's first line number, text and cells. A malformed one has a reason for cells."""

    line: int
    raw: str
    cells: list[str] | str


@dataclass(frozen=True)
class Splitter:
    """
    Attributes:
        longest: The most characters that a record may have.
        width: The header's number of cells, once that is known.
        may_never_quote: A quote may be just a character, as in many TSV files.
        is_spaced: A space follows each delimiter, as in a table that was typed.
    """

    delimiter: str
    longest: int
    width: int | None = None
    may_never_quote: bool = False
    is_spaced: bool = True

    def split(self, lines: Iterable[str], number: int = 1) -> Iterator[Split]:
        """`number` is that of the first line."""
        source, again = iter(lines), ""
        while line := again or next(source, ""):
            taken: list[str] = []
            cells = self._cells(taken_up_to(chain([line], source), self.longest, taken))
            if len(taken) > 1 and self._ran_on(taken, is_malformed=isinstance(cells, str)):
                *rows, again = taken  # The last may open a quoted cell of its own.
                yield from (self._alone(at, row) for at, row in enumerate(rows, start=number))
                number += len(rows)
                continue
            raw, again = "".join(taken), ""
            if len(raw) > self.longest:
                yield Split(number, raw, "The record is too long.")
                number += _pass_over_the_rest(raw, source)
            elif isinstance(cells, str) and len(taken) == 1:
                yield self._alone(number, raw)
            else:
                yield Split(number, raw, cells)
            number += len(taken)

    def _cells(self, lines: Iterable[str]) -> list[str] | str:
        try:
            reader = csv.reader(
                lines, delimiter=self.delimiter, skipinitialspace=self.is_spaced, strict=True
            )
            return next(reader, [])
        except csv.Error as error:
            return f"A quote is out of place ({error}). In a quoted cell, double each quote."

    def _alone(self, number: int, line: str) -> Split:
        cells = self._cells([line])
        if isinstance(cells, str) and self.may_never_quote:
            cells = line.rstrip("\r\n").split(self.delimiter)
        return Split(number, line, cells)

    def _ran_on(self, lines: list[str], is_malformed: bool) -> bool:
        """Whether what a quote encloses is rows, as wide as the header, and not one cell's text."""
        text = "".join(lines)
        if '""' in text and (not is_malformed or len(text) > self.longest):  # Its writer quotes.
            return False
        # In a table of one column, any text is as wide as the header.
        may_be_rows = self.may_never_quote and self.width != 1 and self._is_whole_row(lines[0])
        if not (is_malformed or may_be_rows):
            return False
        below = [line for line in lines[1:] if line.strip()]
        whole = sum(map(self._is_whole_row, below))
        return 2 * whole > len(below) if below else is_malformed

    def _is_whole_row(self, line: str) -> bool:
        cells = self._alone(0, line).cells
        return len(line.split(self.delimiter) if isinstance(cells, str) else cells) == self.width


def taken_up_to(lines: Iterable[str], room: int, taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        if (room := room - len(line)) < 0:
            return
        yield line


def _pass_over_the_rest(raw: str, source: Iterator[str]) -> int:
    """The rest of a record that is too long must not be read as rows. Returns its lines."""
    quotes, has_ended, count = raw.count('"'), raw.endswith(("\n", "\r")), 0
    while (quotes % 2 or not has_ended) and (rest := next(source, "")):
        quotes, count = quotes + rest.count('"'), count + has_ended
        has_ended = rest.endswith(("\n", "\r"))
    return count
