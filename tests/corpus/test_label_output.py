import datetime
import json
import subprocess
import sys
from collections import Counter

import pyarrow
import pytest
from corpus_helpers import HEALTH, LAW, MILITARY, ids, make_rows, original_fields, write_table
from datasets import ClassLabel, Dataset
from openpyxl import Workbook
from pyarrow import parquet

from domainlens.pipelines.loading import load_pipeline

MIXED = f"{HEALTH} {HEALTH}\n\n{MILITARY} {MILITARY}\n\n{HEALTH}"


@pytest.mark.parametrize("output_format", ["jsonl", "parquet"])
@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.csv", "a.csv.gz", "a.parquet"])
def test_every_row_comes_out_as_the_pipeline_labels_it(
    label, tmp_path, small_shards, bundled_detector, name, output_format
):
    rows = make_rows(40)
    rows[3]["text"], rows[4]["text"] = "", 'Two "lines",\r\nand\u2028a café.'
    counts = label(write_table(tmp_path / name, rows), "--format", output_format)
    assert original_fields(label.rows) == rows
    assert len(list((label.output / "data").glob(f"*.{output_format}"))) > 2
    expected = bundled_detector([row["text"] for row in rows], level="document")
    for row, result in zip(label.rows, expected, strict=True):
        assert row["domain_labels"] == result["labels"]
        scores = {name: one for name, one in row["domain_scores"].items() if one is not None}
        assert scores == pytest.approx(result["scores"], abs=1e-4)
    labelled = Counter({name: one["labelled"] for name, one in counts["domains"].items()})
    assert labelled == Counter(name for result in expected for name in result["labels"])
    assert (counts["read"], counts["written"], label.rejects) == (40, 40, [])


def test_fields_that_datatrove_would_reshape_are_unchanged(label, tmp_path):
    rows = [
        {"id": 7, "text": HEALTH, "metadata": {"id": "inner", "deep": [1, None]}, "media": "x"},
        {"text": LAW + "\ud800", "metadata": '{"a": 1}', "big": 10**30, "none": None},
    ]
    label(write_table(tmp_path / "a.jsonl", rows))
    assert original_fields(label.rows) == rows


def test_parquet_shards_share_one_schema(label, tmp_path, small_shards):
    rows = [row | {"metadata": {"a": 1}, "mixed": 1, "empty": {}} for row in make_rows(30)]
    rows[-1] |= {"metadata": {"b": "late"}, "mixed": "1", "late": [1.5]}
    label(write_table(tmp_path / "a.jsonl", rows), "--format", "parquet", "--level", "word")
    first, *_, last = parquet.read_table(label.output / "data").to_pylist()
    assert (first["metadata"], last["metadata"]) == ({"a": 1, "b": None}, {"a": None, "b": "late"})
    assert (first["late"], last["late"]) == (None, [1.5])
    assert [json.loads(row["mixed"]) for row in (first, last)] == [1, "1"]
    assert "JSON text: mixed, empty" in label.stderr
    assert first["domain_sentences"][0]["words"][0]["text"] == "Doctors"


@pytest.mark.parametrize(
    ("output_format", "day", "blob"),
    [("parquet", datetime.date(2020, 1, 2), b"\xff"), ("jsonl", "2020-01-02", "/w==")],
)
def test_parquet_values_that_json_lacks(label, tmp_path, output_format, day, blob):
    rows = [{"text": HEALTH, "day": datetime.date(2020, 1, 2), "blob": b"\xff"}]
    label(write_table(tmp_path / "a.parquet", rows), "--format", output_format)
    assert original_fields(label.rows) == [{"text": HEALTH, "day": day, "blob": blob}]


def test_parquet_keeps_large_integers_among_floats(label, tmp_path):
    rows = [{"text": HEALTH, "id": one, "deep": {"n": one}} for one in (2**53 + 1, 1.5)]
    label(write_table(tmp_path / "a.jsonl", rows), "--format", "parquet")
    assert [json.loads(row["id"]) for row in label.rows] == [2**53 + 1, 1.5]
    assert json.loads(label.rows[0]["deep"]) == rows[0]["deep"]


def test_parquet_keeps_a_workbooks_numbers_blanks_and_texts(label, tmp_path):
    book = Workbook()
    for row in [["n", "text", "note"], [5, HEALTH, "none"], [None, 2024, 3]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    label(tmp_path / "a.xlsx", "--format", "parquet")
    values = [list(row.values()) for row in original_fields(label.rows)]
    assert values == [[5, HEALTH, "none"], [None, "2024", "3"]]


@pytest.mark.parametrize("output_format", ["jsonl", "parquet"])
def test_nanoseconds_are_kept(label, tmp_path, output_format):
    kinds = {
        "at": pyarrow.timestamp("ns"),
        "time": pyarrow.time64("ns"),
        "for": pyarrow.duration("ns"),
    }
    columns = {name: pyarrow.array([1_000_000_123], kind) for name, kind in kinds.items()}
    columns["times"] = pyarrow.array([[1_000_000_123]], pyarrow.list_(kinds["time"]))
    parquet.write_table(
        table := pyarrow.table({"text": [HEALTH], **columns}), tmp_path / "a.parquet"
    )
    label(tmp_path / "a.parquet", "--format", output_format)
    if output_format == "parquet":
        assert parquet.read_table(label.output / "data", columns=table.column_names) == table
    else:
        assert all("1.000000123" in str(label.rows[0][name]) for name in columns)


def test_parquet_keeps_the_names_of_classes(label, tmp_path):
    classes = ClassLabel(names=["no", "yes"])
    data = Dataset.from_dict({"text": [HEALTH], "kept": [1]}).cast_column("kept", classes)
    data.to_parquet(tmp_path / "a.parquet")
    label(tmp_path / "a.parquet", "--format", "parquet")
    labelled = Dataset.from_parquet(
        str(next((label.output / "data").iterdir())), cache_dir=tmp_path
    )
    assert (labelled.features["kept"], labelled[0]["kept"]) == (classes, 1)


def test_folders_and_globs_give_each_file_once(label, tmp_path):
    rows = make_rows(6)
    write_table(tmp_path / "a.jsonl", rows[:2])
    write_table(tmp_path / "deep" / "b.csv", rows[2:4])
    write_table(tmp_path / "deep" / "c.parquet", rows[4:])
    (tmp_path / "README.md").write_text("Not a table.")
    for _ in range(2):  # The second time, the output is among the folder's files.
        label(tmp_path, tmp_path / "**" / "*.csv")
        assert original_fields(label.rows) == rows
        assert "README.md" in label.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheet_export(label, tmp_path, encoding):
    text = "The café’s owner sued; she won €500 in court."
    path = tmp_path / "a.csv"
    path.write_bytes(f'My report\r\n\r\nid;Text \r\n007;"{text}"\r\n;\r\n'.encode(encoding))
    label(path)
    assert original_fields(label.rows) == [{"id": "007", "Text ": text}]


def test_keep_filters_documents(label, tmp_path):
    counts = label(write_table(tmp_path / "a.jsonl", make_rows(6)), "--keep", "health,military")
    assert ids(label.rows) == ["00000", "00001", "00003", "00004"]
    assert (counts["written"], counts["filtered"]) == (4, 2)
    assert counts["domains"]["law"]["labelled"] == counts["domains"]["law"]["written"] + 2


@pytest.mark.parametrize("output_format", ["jsonl", "parquet"])
def test_keep_cuts_texts_down_to_passages(label, tmp_path, output_format):
    path = write_table(tmp_path / "a.jsonl", [{"body": MIXED}, {"body": MILITARY}])
    options = ["--level", "word", "--text-column", "body", "--format", output_format]
    label(path, "--keep", "health", *options)
    [row] = label.rows
    assert row["body"] == f"{HEALTH} {HEALTH}\n\n{HEALTH}"
    assert row["domain_sentences"][-1]["original_start"] == MIXED.rindex(HEALTH)
    for sentence in row["domain_sentences"]:
        for span in (sentence, *sentence["words"]):
            assert row["body"][span["start"] : span["end"]] == span["text"]


def test_domains_from_a_file_and_a_domain_summary(label, tmp_path):
    domains = {"medicine": "Doctors, patients and disease.", "war": "Armies, troops and battles."}
    (tmp_path / "domains.json").write_text(json.dumps(domains))
    path = write_table(tmp_path / "a.jsonl", [{"text": MIXED}])
    label(path, "--domains", tmp_path / "domains.json", "--domain", "war", "--sentences", 1)
    [row] = label.rows
    assert list(row["domain_scores"]) == ["medicine", "war"]
    assert row["domain_summary"] == MILITARY


def test_a_general_summary(label, tmp_path):
    text = f"{HEALTH} {LAW} {MILITARY}"
    label(write_table(tmp_path / "a.jsonl", [{"text": text}]), "--sentences", 2)
    expected = load_pipeline("extractive-summarization", "summarizer-fast")(text, num_sentences=2)
    assert label.rows[0]["domain_summary"] == expected["summary_text"]


def test_the_terminal_shows_progress_and_counts(label, tmp_path, capsys):
    (tmp_path / "domains.json").write_text('["[bold]health", "law"]')
    path = write_table(tmp_path / "a.jsonl", make_rows(3))
    assert label.status(path, "--domains", tmp_path / "domains.json") == 0
    out, err = capsys.readouterr()
    assert "[bold]health" in out
    assert "3 rows read: 3 written, 0 filtered out, 0 rejected." in out
    assert "100%" in err


def test_help_does_not_import_torch():
    code = (
        "import sys; from domainlens_cli.main import run; "
        "sys.exit(run(['label', '--help']) or 'torch' in sys.modules)"
    )
    assert "--keep" in subprocess.check_output([sys.executable, "-c", code], text=True)
