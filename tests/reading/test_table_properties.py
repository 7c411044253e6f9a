"""Whatever is written into a table is what comes out of it, and damage is only ever an error."""

import csv
import io
import json
from contextlib import suppress

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from domainlens import InputError
from domainlens.reading.files import Source
from domainlens.reading.tables import read_records

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
cells = st.text("ab é医\"',;|\n{}[]\\", max_size=12)
tables = st.lists(st.tuples(cells, cells), min_size=1, max_size=6)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def records(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_records(Source(str(folder / name)), ["text"]))

    return records


def as_rows(table):
    return [{"id": str(at), "text": text, "note": note} for at, (text, note) in enumerate(table)]


@seeded
@given(tables, st.sampled_from(",;\t|"), st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_a_delimited_table_comes_back_with_its_row_numbers(read, table, delimiter, quoting):
    rows, text = as_rows(table), io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter, quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    records = read("a.csv", text.getvalue())
    assert [(one.position.number, one.parse()) for one in records] == list(enumerate(rows, start=2))


@seeded
@given(st.lists(st.from_regex(r'"?a[ab ,]{0,4}("b)?"?', fullmatch=True), min_size=1, max_size=8))
def test_a_tsv_that_never_quotes_has_a_row_for_each_line(read, texts):
    lines = "".join(f"{at}\t{text}\n" for at, text in enumerate(texts))
    rows = [one.parse() for one in read("a.tsv", f"id\ttext\n{lines}")]
    assert [row["text"].strip('"') for row in rows] == [text.strip('"') for text in texts]


@seeded
@given(tables, st.sampled_from([None, 0, 2]), st.booleans())
def test_json_comes_back_in_every_layout(read, table, indent, is_ascii):
    rows = as_rows(table)
    lines = "\n".join(json.dumps(row, ensure_ascii=is_ascii) for row in rows)
    whole = [json.dumps(one, indent=indent, ensure_ascii=is_ascii) for one in (rows, {"a": rows})]
    for name, content in [("a.jsonl", lines), *(("a.json", one) for one in (lines, *whole))]:
        assert [one.parse() for one in read(name, content)] == rows


@settings(seeded, max_examples=20)
@given(tables, st.sets(st.integers(0, 5)), st.integers(0, 3), st.integers(0, 3))
def test_a_sheet_gives_the_rows_that_are_in_view(read, table, hidden, top, left):
    rows, content = as_rows([(f"a{text}", f"b{note}") for text, note in table]), io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row(top, left, list(rows[0]))
        for at, row in enumerate(rows):
            sheet.write_row(top + 1 + at, left, list(row.values()))
            sheet.set_row(top + 1 + at, options={"hidden": at in hidden})
    found = [(one.position.number, one.parse()) for one in read("a.xlsx", content.getvalue())]
    assert found == [(top + 2 + at, row) for at, row in enumerate(rows) if at not in hidden]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.json", "a.jsonl"])
@seeded
@given(
    st.lists(
        st.sampled_from([b"text", b'"text"', b"\xff", *(bytes([c]) for c in b'",;\t\n\r\0{}[]:1')])
    )
)
def test_any_bytes_give_rows_or_an_input_error(read, name, pieces):
    with suppress(InputError):
        for record in read(name, b"".join(pieces)):
            assert isinstance(record.parse(), dict)
