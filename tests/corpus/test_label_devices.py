import pytest
import torch
from corpus_helpers import make_rows, write_table

from domainlens.corpus import DomainLabeler


def test_a_step_takes_no_gpu_unless_told_to():
    assert DomainLabeler()._detector.device.type == "cpu"


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_a_missing_gpu_is_named(label, tmp_path):
    path = write_table(tmp_path / "a.csv", make_rows(1))
    assert "no GPU" in label.error(path, "--device", "cuda")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("workers", [1, 2])
def test_workers_on_a_gpu(label, tmp_path, workers):
    path = write_table(tmp_path / "a.jsonl", make_rows(3))
    label(path, "--device", "cuda", "--dtype", "float16", "--workers", workers)
    assert [row["domain_labels"][0] for row in label.rows] == ["health", "military", "law"]
