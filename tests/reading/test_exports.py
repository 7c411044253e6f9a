"""Tables as survey tools, help desks and spreadsheets really write them."""

import csv
import json
import zipfile

import pytest
from openpyxl import Workbook

from domainlens import InputError
from domainlens.labels.corrections import read_corrections
from domainlens.reading.file_documents import read_documents
from domainlens.reading.files import Reading

ANSWERS = ["Open on Sundays.", "", "Mend the lift."]
QUALTRICS = [
    ["StartDate", "Progress", "ResponseId", "Q1", "Q2"],
    ["Start Date", "Progress", "Response ID", "Consent\n" * 80, "What should change?"],
    [json.dumps({"ImportId": name}) for name in ("startDate", "progress", "_recordId", "a", "b")],
    *([f"2030-05-0{at + 1}", "100", f"R_{at}", "Yes", text] for at, text in enumerate(ANSWERS)),
]
IN_FRENCH = ["Date de début", "Progression", "ID de réponse", "Consentement", "Que changer ?"]
MONKEY = [
    ["Respondent ID", "How do you travel?", "", "", "Why?", "Anything else?"],
    ["", "Bus", "Tram", "Other (please specify)", "Open-Ended Response", "Open-Ended Response"],
    *([f"11{at}", "Bus", "Tram", text, "Habit", text] for at, text in enumerate(ANSWERS)),
]


def save(path, rows):
    if path.suffix == ".xlsx":
        workbook(rows).save(path)
        return path
    with path.open(
        "w", newline="", encoding="utf-16" if path.suffix == ".tsv" else "utf-8"
    ) as file:
        csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(rows)
    return path


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def read(path, column="text"):
    return list(read_documents([str(path)], Reading(column)))


def texts(path, column="text"):
    return [one.document["text"] for one in read(path, column)]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
@pytest.mark.parametrize(
    ("rows", "column"),
    [
        (QUALTRICS, "Q2"),
        (QUALTRICS, "What should change?"),
        (QUALTRICS[:2] + QUALTRICS[3:], "Q2"),
        (QUALTRICS[:1] + QUALTRICS[2:], "Q2"),
        (QUALTRICS[:1] + QUALTRICS[3:], "Q2"),
        ([QUALTRICS[0], IN_FRENCH, *QUALTRICS[3:]], "Q2"),
        ([row[3:] for row in QUALTRICS], "Q2"),
        ([["Spring survey"], [], *QUALTRICS], "Q2"),
        (MONKEY, "Anything else?"),
        (MONKEY, "Other (please specify)"),
        ([row[:4] for row in MONKEY], "Other (please specify)"),
        (
            [
                ["respondent_id", "Pourquoi ?"],
                ["", "Réponse ouverte"],
                *(["1.18E+11", one] for one in ANSWERS),
            ],
            "Pourquoi ?",
        ),
        (MONKEY[:1] + MONKEY[2:], "Anything else?"),
    ],
)
def test_a_surveys_further_header_rows_are_not_answers(tmp_path, name, rows, column):
    found = read(save(tmp_path / name, rows), column)
    assert [one.document["text"] for one in found] == ANSWERS
    assert found[-1].title.endswith(f"{name}, row {len(rows)}")
    assert found[-1].place["row"] == 2


@pytest.mark.parametrize(
    "rows",
    [
        [["Start date", "End date", "text"], ["unknown", "unknown", "Hi"]],
        [["Respondent ID", "Bus", "text"], ["", "Bus", "Hi"]],
        [["Export"], ["Start Date", "Response ID", "text"], ["2030-05-01", "R_a", "Hi"]],
    ],
)
def test_a_first_row_with_gaps_is_still_data(tmp_path, rows):
    assert texts(save(tmp_path / "a.csv", rows)) == ["Hi"]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_repeated_columns_are_numbered(tmp_path, name):
    rows = [["Summary", "Comment", "Comment (1)", "Comment "], ["Slow", "Yes", "Odd", "No"]]
    [found] = read(path := save(tmp_path / name, rows), "Summary")
    assert list(found.row) == ["Summary", "Comment (2)", "Comment (1)", "Comment (3)"]
    assert list(found.row.values()) == rows[1]
    assert texts(path, "Comment (3)") == ["No"]
    with pytest.raises(InputError, match="two columns called 'Comment'"):
        read(path, "Comment")


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda rows: {"count": 3, "results": rows, "links": ["a"]},
        lambda rows: {"data": {"page": 1, "items": rows}},
        lambda rows: {"users": [{"name": "Ann"}] * 5, "tickets": rows},
    ],
)
def test_json_rows_under_a_key(tmp_path, wrap, indent):
    content = wrap([{"text": text} for text in ANSWERS])
    (tmp_path / "a.json").write_text(json.dumps(content, indent=indent) + "\n")
    assert texts(tmp_path / "a.json") == ANSWERS


def test_json_with_two_lists_of_rows_is_refused(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({key: [{"text": "Hi"}] for key in ("a", "b")}))
    with pytest.raises(InputError, match="rows under both 'a' and 'b'"):
        read(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (['1\t"Good', "2\tPoor", '3\tA 7"', "4\tFair"], ['"Good', "Poor", 'A 7"', "Fair"]),
        (['1\t"Good', "2\tPoor", '3\t"Fair'], ['"Good', "Poor", '"Fair']),
        (['1\t"Good', '2\t"Two', 'lines"', "3\tFair"], ['"Good', "Two\nlines", "Fair"]),
        (['1\t"Say ""a""', '2\tand b"'], ['Say "a"\n2\tand b']),
    ],
)
def test_a_quote_in_a_tsv_swallows_no_rows(tmp_path, lines, expected):
    (tmp_path / "a.tsv").write_text("\n".join(["id\ttext", *lines]))
    assert texts(tmp_path / "a.tsv") == expected


@pytest.mark.parametrize("header", ["id, text", '"id", "text"'])
def test_a_space_after_each_delimiter(tmp_path, header):
    (tmp_path / "a.csv").write_text(f'{header}\n1, Hi\n2, "Ho, ho"\n')
    assert texts(tmp_path / "a.csv") == ["Hi", "Ho, ho"]


def test_a_line_of_totals_is_pointed_out(tmp_path, caplog):
    assert texts(save(tmp_path / "a.csv", [["id", "text"], [1, "Hi"], ["Total", ""]])) == ["Hi", ""]
    assert "no text, such as row 3" in caplog.text


def test_a_quote_over_lines_of_one_column_is_pointed_out(tmp_path, caplog):
    (tmp_path / "a.tsv").write_text('text\nFair\n"Good\nA 7"\n')
    assert texts(tmp_path / "a.tsv") == ["Fair", "Good\nA 7"]
    assert "row 3: quotes enclose several lines" in caplog.text


def test_a_row_has_its_spreadsheets_number(command, tmp_path):
    (tmp_path / "a.csv").write_text('sep=;\nid;text\n;"Two\nlines."\n\n;Third.\n')
    assert [one.position.number for one in read(tmp_path / "a.csv")] == [2, 4]
    assert [one["row"] for one in command("detect", "a.csv", "--json").json] == [0, 1]
    for arguments in (["detect", "--level", "sentence"], ["summarize", "--together"]):
        assert command(*arguments, "a.csv", "--output", "out.csv").status == 0
        assert {one.row["row"] for one in read(tmp_path / "out.csv")} <= {"2", "4"}
    assert command("report", "a.csv", "--output", "out.json").status == 0
    ids = [one["id"] for one in json.loads((tmp_path / "out.json").read_text())["texts"]]
    assert ids == ["a.csv, row 2", "a.csv, row 4"]


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_not_read(tmp_path, caplog, state):
    book = workbook([["text"], ["Shown"]])
    raw = book.create_sheet("Raw")
    raw["A1"], raw["B1"], raw["A2"], raw.sheet_state = "text", "phone", "Secret", state
    book.save(tmp_path / "a.xlsx")
    [found] = read(tmp_path / "a.xlsx")
    assert (found.document["text"], str(found.position)) == ("Shown", "sheet 'Sheet', row 2")
    assert "'Raw' is hidden" in caplog.text
    with pytest.raises(InputError, match=r"no column 'phone', only 'text'\."):
        read(tmp_path / "a.xlsx", "phone")


def test_hidden_rows_and_columns_are_not_read_but_filtered_rows_are(tmp_path, caplog):
    book = workbook([[None, "name", "text"], [None, "Ann", "One"], [None, "Bo", "Two"]])
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[2].hidden = True
    book.save(path := tmp_path / "a.xlsx")
    assert [(one.row, one.position.number) for one in read(path)] == [({"text": "Two"}, 3)]
    assert "hidden columns, left out: 1" in caplog.text
    assert "hidden rows, left out: 1" in caplog.text
    assert texts(path, "name") == ["Bo"]
    book.active.auto_filter.ref = "B1:C3"
    book.active.auto_filter.add_filter_column(1, ["Two"])
    book.save(path)
    assert texts(path) == ["One", "Two"]


def test_a_review_sheet_keeps_the_answers_that_are_out_of_view(tmp_path):
    book = workbook([["text", "correct", "key"], ["Hi", "a", "s1"]])
    book.active.column_dimensions["C"].hidden = book.active.row_dimensions[2].hidden = True
    book.save(tmp_path / "a.xlsx")
    assert list(read_corrections(tmp_path / "a.xlsx", ["a"])) == ["s1"]


def test_a_strict_workbook(tmp_path):
    book = workbook([["id", "text"], [7, "Shown"], [8, "Secret"]])
    book.active["A2"].number_format, book.active.row_dimensions[3].hidden = "000", True
    book.save(tmp_path / "usual.xlsx")
    usual, strict = zipfile.ZipFile(tmp_path / "usual.xlsx"), tmp_path / "strict.xlsx"
    with usual, zipfile.ZipFile(strict, "w") as archive:
        for name in usual.namelist():
            content = usual.read(name).decode()
            for kind in ("spreadsheetml", "officeDocument"):
                old = f"schemas.openxmlformats.org/{kind}/2006"
                content = content.replace(old, f"purl.oclc.org/ooxml/{kind}")
            archive.writestr(name, content)
    assert [one.row for one in read(strict)] == [{"id": "007", "text": "Shown"}]


def test_an_open_document_workbook(tmp_path):
    rows = {"text": "visible", "One": "visible", "Secret": "collapse", "Two": "filter"}
    table = "".join(
        f'<table:table-row table:visibility="{state}"><table:table-cell office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
        for text, state in rows.items()
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="A">{table}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert texts(tmp_path / "a.ods") == ["One", "Two"]


@pytest.mark.parametrize(
    ("text", "is_markup"), [("It&#39;s", True), ("B &amp; B", True), ("R&D; Q&As; B & B", False)]
)
def test_entities_are_noticed_as_markup(tmp_path, caplog, text, is_markup):
    read(save(tmp_path / "a.csv", [["text"], [text]]))
    assert ("--strip-html" in caplog.text) == is_markup
