import gzip
import json

import pytest
from corpus_helpers import HEALTH, LAW, ids, make_rows, original_fields, write_table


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


def test_an_empty_text_in_a_table_of_one_column(label, tmp_path):
    rows = [{"text": HEALTH}, {"text": ""}, {"text": LAW}]
    label(write_table(tmp_path / "a.csv", rows))
    assert original_fields(label.rows) == rows


def test_a_tsv_file_that_never_quotes(label, tmp_path):
    path = tmp_path / "a.tsv"
    path.write_text('id\ttext\n1\t"Hello," he said.\n')
    label(path)
    assert original_fields(label.rows) == [{"id": "1", "text": '"Hello," he said.'}]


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
