import codecs
import json

import pytest
from corpus_helpers import HEALTH, ids, make_rows, write_table
from pyarrow import parquet


def test_csv_files_share_a_header_and_hold_no_formula(label, tmp_path, small_shards):
    odd = {"id": "007", "text": f"=1+1\n{HEALTH}", "tags": ["é"], "domain_scores.law": "mine"}
    rows = [*make_rows(30), odd, {"id": "empty", "text": ""}]
    counts = label(write_table(tmp_path / "a.jsonl", rows), "--format", "csv")
    files = sorted(label.output.glob("data/*.csv"))
    [header] = {file.read_bytes().splitlines()[0] for file in files}
    assert len(files) > 1
    assert header.startswith(codecs.BOM_UTF8 + b"id,text,tags,domain_scores.law,domain_labels,")
    assert (ids(label.rows), counts["written"]) == (ids(rows), 32)
    *_, written, empty = label.rows
    assert (written["text"], written["tags"]) == (f"'=1+1\n{HEALTH}", '["é"]')
    assert (written["domain_labels"], empty["domain_labels"]) == ("health", "")
    assert float(written["domain_scores.health"]) > 0 > float(written["new_domain_scores.law"])
    assert written["domain_scores.law"] == "mine"


def test_a_csv_row_keeps_its_sentences_as_json(label, tmp_path):
    path = write_table(tmp_path / "a.csv", make_rows(1, repeats=2))
    label(path, "--format", "csv", "--level", "sentence")
    [row] = label.rows
    assert [one["text"] for one in json.loads(row["domain_sentences"])] == [HEALTH, HEALTH]


@pytest.mark.parametrize(
    ("kind", "compression", "suffix"), [("jsonl", "zstd", ".jsonl.zst"), ("csv", "gzip", ".csv.gz")]
)
def test_compressed_text(label, tmp_path, small_shards, kind, compression, suffix):
    rows = [*make_rows(30)[::3], *make_rows(90)[1::3]]
    options = [write_table(tmp_path / "a.jsonl", rows), "--format", kind, "--keep", "health"]
    counts = label(*options, "--compression", compression)
    [file] = label.output.glob("data/*")  # The shards that kept no row have no file.
    written_at = file.stat().st_mtime_ns
    assert (file.name, ids(label.rows)) == (f"000000-000000{suffix}", ids(rows[:10]))
    assert label(*options, "--compression", compression) == counts
    assert file.stat().st_mtime_ns == written_at
    assert "differs in: compression" in label.error(*options)


def test_parquet_is_compressed_within(label, tmp_path):
    path = write_table(tmp_path / "a.jsonl", make_rows(3))
    label(path, "--format", "parquet", "--compression", "zstd")
    [file] = label.output.glob("data/*.parquet")
    assert parquet.read_metadata(file).row_group(0).column(0).compression == "ZSTD"


def test_a_mailbox_and_captions_are_labelled(label, tmp_path):
    (tmp_path / "a.mbox").write_text(f"From a Tue Apr 1 09:00:00 2031\nTo: Bo\n\n{HEALTH}\n")
    (tmp_path / "b.vtt").write_text(f"WEBVTT\n\n00:04.500 --> 00:08.000\n{HEALTH}\n")
    label(tmp_path / "a.mbox", tmp_path / "b.vtt", "--format", "parquet", "--level", "sentence")
    mail, captions = label.rows
    assert (mail["to"], mail["text"], mail["domain_labels"]) == ("Bo", HEALTH, ["health"])
    assert captions["domain_sentences"][0]["time"] == 4.5
