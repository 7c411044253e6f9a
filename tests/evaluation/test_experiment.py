import json

import pytest
from toys import labelled_documents

from domainlens.datasets_scripts.synthetic import Synthetic
from domainlens.errors import InputError

from paper_tools.experiment import read_split, remembered


def test_a_split_is_all_of_its_own_files(tmp_path):
    for name in ("test-0", "test-1", "test_unseen", "test-sentences"):
        row = {"id": name, "text": "The cow left. The barn fell. It rained."}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(row))
    assert [row["id"] for row in read_split(tmp_path, "test")] == ["test-0", "test-1"]
    [row] = read_split(tmp_path, "test-unseen", max_sentences=2)
    assert row["text"] == "The cow left.\nThe barn fell."
    with pytest.raises(InputError, match="no 'train' split"):
        read_split(tmp_path, "train")


def test_a_built_corpus_is_read(tmp_path):
    rows = [json.dumps(row | {"lead": row["text"]}) for row in labelled_documents(20)]
    (tmp_path / "articles.jsonl").write_text("\n".join(rows))
    Synthetic(tmp_path / "articles.jsonl", documents=5).save(tmp_path / "built")
    rows = read_split(tmp_path / "built", "test")
    assert len(rows) == 5
    assert all(len(row["sentences"]) == len(row["sentence_labels"]) for row in rows)


def test_work_is_redone_only_for_other_inputs(tmp_path):
    stem = tmp_path / "runs" / "labels"
    assert remembered(stem, {"seed": 0}, lambda: "first") == "first"
    assert remembered(stem, {"seed": 0}, lambda: "second") == "first"
    assert remembered(stem, {"seed": 1}, lambda: "third") == "third"
