import gzip
import json

import pytest
from corpus_helpers import HEALTH, LAW, ids, make_rows, original_fields, write_table

from domainlens.reading.file_documents import read_documents


@pytest.mark.parametrize("sentences", [[], [0, 12], [[0, 10]], [LAW]])
def test_the_text_is_labelled_whatever_a_sentences_field_holds(label, tmp_path, sentences):
    rows = [{"text": HEALTH, "sentences": sentences}]
    label(write_table(tmp_path / "a.jsonl", rows), "--keep", "health", "--level", "sentence")
    assert original_fields(label.rows) == rows


def test_sentences_stand_in_for_a_missing_text(label, tmp_path):
    label(write_table(tmp_path / "a.jsonl", [{"sentences": [LAW, HEALTH]}]), "--level", "sentence")
    assert [one["text"] for one in label.rows[0]["domain_sentences"]] == [LAW, HEALTH]


def test_a_row_of_data_is_not_taken_for_the_header(label, command, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,body,type\n1,First,html\n2,Second,text\n3,Third,pdf\n")
    assert "row 3, which looks like data" in label.error(path)
    assert "row 3, which looks like data" in command("detect", path).error


@pytest.mark.parametrize("title", ["Report,\n", "Exported,today\n,\n"])
def test_a_title_may_stand_above_the_header(label, command, tmp_path, title):
    path = tmp_path / "a.csv"
    path.write_text(f"{title}id,text\n1,First\n")
    label(path)
    assert ids(label.rows) == ids(command("detect", path, "--json").json) == ["1"]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("empty-text.csv", 'text\nHi\n""\n\nHo\n', ["Hi", "", "Ho"]),
        ("the-word-text.csv", "text\ntext\n", ["text"]),
        ("joined.csv", "id,text\n1,Hi\nid,text\n2,Ho\n", ["Hi", "Ho"]),
        ("joined-index.csv", ",text\n0,Hi\n,text\n0,Ho\n", ["Hi", "Ho"]),
        ("joined-marks.csv", "\ufeffid,text\n1,Hi\n\ufeffid,text\n2,Ho\n", ["Hi", "Ho"]),
        ("empty-row.csv", 'id,text\n1,Hi\n""\n', ["Hi"]),
        ("text-in-title.csv", "Survey, text, 2024\n\nid;text;a;b\n1;Hi;c;d\n", ["Hi"]),
        ("joined.jsonl", '\ufeff{"text": "Hi"}\n\ufeff{"text": "Ho"}\n', ["Hi", "Ho"]),
        ("never-quotes.tsv", 'id\ttext\n1\t"Hello," he said.\n', ['"Hello," he said.']),
        ("unnamed-index.csv", "\ttext\n0\tHi, there\n", ["Hi, there"]),
        ("long-title.csv", "Report\n" + "\n" * 50 + "id,text\n1,Hi\n", ["Hi"]),
    ],
)
def test_every_command_reads_a_table_alike(label, tmp_path, name, content, texts):
    (path := tmp_path / name).write_text(content, encoding="utf-8")
    label(path)
    assert [row["text"] for row in label.rows] == texts
    assert [record.document["text"] for record in read_documents([str(path)])] == texts


def test_columns_with_no_name_are_kept(label, tmp_path):
    (path := tmp_path / "a.csv").write_text("text,column 4,,\nHi,a,b,c\n")
    label(path)
    assert original_fields(label.rows) == [
        {"text": "Hi", "column 4": "a", "": "b", "column 5": "c"}
    ]


def test_json_lines_that_are_named_json(label, command, tmp_path):
    rows = make_rows(3)
    path = write_table(tmp_path / "c4-train.json.gz", rows)
    assert ids(command("detect", path, "--json").json) == ids(rows)
    with gzip.open(path, "at") as stream:
        stream.write("{broken\n")
    label(path)
    assert (ids(label.rows), label.rejects[0]["line"]) == (ids(rows), 4)


def test_a_json_object_over_several_lines(label, tmp_path):
    (path := tmp_path / "a.json").write_text(json.dumps(make_rows(1)[0], indent=2))
    assert label(path)["written"] == 1


def test_an_earlier_jobs_output_is_not_an_input(label, command, tmp_path):
    write_table(tmp_path / "in" / "a.jsonl", make_rows(1))
    assert command("label", "in", "in/first", "--workers", 1).status == 0
    assert label("in", "--prefix", "second_")["read"] == 1
    assert "first, the output of a job" in label.stderr
    assert label("in/**/*.jsonl", "--prefix", "second_")["read"] == 1
    assert command("label", "in/first/data/*", "again", "--prefix", "third_").status == 0


@pytest.mark.parametrize("output_format", ["jsonl", "parquet"])
def test_a_folder_of_documents(label, tmp_path, output_format):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.html").write_text(f"<h1>Care</h1><p>{HEALTH}")
    (tmp_path / "in" / "b.pdf").write_text("%PDF-1.4 and nothing else")
    label(tmp_path / "in", "--level", "sentence", "--format", output_format)
    [row], [reject] = label.rows, label.rejects
    assert original_fields([row]) == [{"file": "a.html", "text": f"Care\n\n{HEALTH}"}]
    assert row["domain_sentences"][1]["section"] == "Care"
    assert "damaged" in reject["reason"]
    assert "100%" in label.stderr


def test_json_lines_named_json_may_open_with_a_bad_line(label, tmp_path):
    (path := tmp_path / "a.json").write_bytes(b'{"text": "cut\n{"text": "Caf\xe9 sued."}\n')
    assert label(path)["rejected"] == 1
    assert original_fields(label.rows) == [{"text": "Café sued."}]


def test_markup_is_noticed_below_the_first_row(label, tmp_path):
    label(write_table(tmp_path / "a.jsonl", [{"text": LAW}, {"text": "It&#39;s late."}]))
    assert "--strip-html" in label.stderr


def test_the_documents_beside_a_table_are_labelled(label, tmp_path):
    write_table(tmp_path / "in" / "a.jsonl", [{"text": LAW}])
    (tmp_path / "in" / "b.txt").write_text(HEALTH)
    label(tmp_path / "in")
    assert [row["text"] for row in label.rows] == [LAW, HEALTH]
