import subprocess
import sys

import pytest
from corpus_helpers import HEALTH, MILITARY, ids, make_rows, read_rows, write_table
from datatrove.data import Document
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import JsonlReader
from datatrove.pipeline.writers import JsonlWriter

from domainlens import InputError
from domainlens.corpus import DomainLabeler

LONG = HEALTH * 10


def test_the_step_in_a_datatrove_pipeline(tmp_path):
    write_table(tmp_path / "in" / "a.jsonl", [*make_rows(6), {"id": "long", "text": LONG}])
    rejects = JsonlWriter(str(tmp_path / "rejects"), compression=None)
    steps = [
        JsonlReader(str(tmp_path / "in")),
        DomainLabeler(keep="health", max_characters=200, rejects_writer=rejects),
        JsonlWriter(str(tmp_path / "out"), compression=None),
    ]
    stats = LocalPipelineExecutor(steps, logging_dir=str(tmp_path / "logs")).run().stats[1]
    rows = read_rows(tmp_path / "out")
    assert ids(rows) == ["00000", "00003"]
    assert rows[0]["metadata"]["domain_labels"][0] == "health"
    [reject] = read_rows(tmp_path / "rejects")
    assert "200 characters" in reject["metadata"]["reject_reason"]
    assert [stats[name].total for name in ("forwarded", "dropped", "rejected")] == [2, 4, 1]


def test_a_refused_document_is_never_dropped_silently():
    with pytest.raises(InputError, match="'long' was refused"):
        list(DomainLabeler(max_characters=200)([Document(LONG, "long")]))


def test_the_step_keeps_passages():
    step = DomainLabeler(level="sentence", keep=["military"], prefix="topic_")
    [document] = step([Document(f"{HEALTH} {MILITARY}", "1", metadata={"url": "u"})])
    assert document.text == MILITARY
    assert list(document.metadata) == ["url", "topic_labels", "topic_scores", "topic_sentences"]


def test_keep_tests_the_score_and_not_the_fallback_label():
    step = DomainLabeler(keep="law")
    result = {"labels": ["law"], "scores": {"law": -0.2, "health": -0.9}}
    assert not step._filtered({"text": "Hm."}, result).kept


def test_an_unknown_argument_is_refused():
    with pytest.raises(InputError, match="Unknown argument 'levl'"):
        DomainLabeler(levl="sentence")


@pytest.mark.slow
def test_the_package_does_not_import_datatrove():
    code = "import sys, domainlens; sys.exit('datatrove' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_keep_follows_the_competition_among_given_domains():
    domains, rows = ["antibiotics for an infection", "hospital"], [{"text": HEALTH}]
    [plain] = DomainLabeler(domains=domains, threshold=0).label(rows)
    best, second = plain.labels
    assert DomainLabeler(domains=domains, keep=best).label(rows)[0].kept
    assert not DomainLabeler(domains=domains, keep=second).label(rows)[0].kept
    assert DomainLabeler(domains=domains, keep=second, threshold=0).label(rows)[0].kept
