"""CSV and TSV, as a stream that outlives a malformed record."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from ...errors import InputError
from ..columns import Row, find_column, missing_column
from ..files import Source, file_type
from ..headers import HEADER_WITHIN_ROWS, Header, check_not_data, filled_cells, is_header
from ..records import Record, line_record, refusal

_DELIMITERS = ",;\t|"


def records(source: Source, columns: Sequence[str]) -> Iterator[Record]:
    """Each record is numbered by its first line."""
    longest, lines = source.reading.longest_record, source.lines()
    csv.field_size_limit(max(min(longest, 2**31 - 1), csv.field_size_limit()))
    top: list[str] = []
    list(_taken_up_to(islice(lines, HEADER_WITHIN_ROWS), longest, top))
    if not any(line.strip(f"{_DELIMITERS} \r\n\ufeff") for line in chain(top, lines)):
        return
    top[0] = top[0].removeprefix("\ufeff")
    header_line, delimiter, names = _find_header(top, source, columns)
    for other in _DELIMITERS:  # A cell's own commas may have made its row look like a header.
        *above, cells = csv.reader(top[:header_line], delimiter=other)
        if len(cells) > 1:
            check_not_data(above, cells, columns[0], source.name)
    above = list(csv.reader(top[: header_line - 1], delimiter=delimiter))
    header = Header(names, above, columns[0], source.name)
    needed = find_column(names, columns[0])
    fewest = names.index(needed) + 1 if needed else 0
    may_never_quote = delimiter == "\t" and '"' not in top[header_line - 1]
    for number, raw, split in _split(chain(top, lines), delimiter, longest, may_never_quote):
        if number <= header_line:
            continue
        if isinstance(split, str):
            yield line_record(number, raw, refusal(split), source.reading)
        # A table of one column spells an empty text with quotes, to tell it from an empty line.
        elif header.is_data(split) or (len(names) == 1 and raw.strip() == '""'):
            yield line_record(number, raw, partial(_row, header, fewest, split), source.reading)


def _split(
    lines: Iterable[str], delimiter: str, longest: int, may_never_quote: bool = False
) -> Iterator[tuple[int, str, list[str] | str]]:
    """Each record's first line number, text and cells. A malformed one has a reason for cells."""
    source, last = iter(lines), 0
    for line in source:
        taken: list[str] = []
        cells: list[str] | str
        try:
            wanted = _taken_up_to(chain([line], source), longest, taken)
            cells = next(csv.reader(wanted, delimiter=delimiter, strict=True), [])
        except csv.Error as error:
            cells = (
                f"A quote is out of place by line {last + len(taken)} ({error}). "
                "In a quoted cell, double each quote."
            )
            is_cut_short = "end of data" in str(error)
            if may_never_quote and len(taken) == 1 and not is_cut_short:
                cells = line.rstrip("\r\n").split(delimiter)
        raw = "".join(taken)
        yield last + 1, raw, cells if len(raw) <= longest else "The record is too long."
        last += len(taken)
        if len(raw) > longest:  # The rest of it must not be read as rows.
            quotes, has_ended = raw.count('"'), raw.endswith(("\n", "\r"))
            while (quotes % 2 or not has_ended) and (rest := next(source, "")):
                quotes, last = quotes + rest.count('"'), last + has_ended
                has_ended = rest.endswith(("\n", "\r"))


def _taken_up_to(lines: Iterable[str], room: int, taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        if (room := room - len(line)) < 0:
            return
        yield line


def _find_header(
    top: list[str], source: Source, columns: Sequence[str]
) -> tuple[int, str, list[str]]:
    """The line, delimiter and cells of the first record that names a wanted column."""
    usual = "," if file_type(source.name) == ".csv" else "\t"
    headers, openings = [], []
    for delimiter in sorted(_DELIMITERS, key=usual.__ne__):
        split = _split(top, delimiter, source.reading.longest_record)
        filled = [(at, cells) for at, _, cells in split if filled_cells(cells)]
        openings += filled[:1]
        # Under a wrong delimiter, a line inside a quoted cell would pass for a header of one name.
        fewest = 1 if delimiter == usual else 2
        headers += [
            (at, delimiter, cells)
            for at, cells in filled
            if isinstance(cells, list) and len(cells) >= fewest and is_header(cells, columns)
        ][:1]
    if headers:
        first, *later = sorted(headers, key=lambda header: (header[0], -len(header[2])))
        for header in later:  # A title may name the column too, if only empty lines follow it.
            between = top[first[0] : header[0] - 1]
            if between and not "".join(between).strip(f"{_DELIMITERS} \r\n"):
                return header if len(header[2]) > len(first[2]) else first
        return first
    if tidy := [cells for _, cells in openings if isinstance(cells, list)]:
        widest = max(tidy, key=len)
        raise missing_column(source.name, columns[0], widest, "--text-column")
    line, reason = openings[0] if openings else (len(top), "There is still no header.")
    raise InputError(f"{source.name}, line {line}: {reason}")


def _row(header: Header, fewest: int, cells: list[str]) -> Row:
    if len(cells) < fewest:
        raise InputError("The row ends before its text column.")
    return header.row(cells)
