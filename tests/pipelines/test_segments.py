import csv
from pathlib import Path

import numpy as np
import pytest
from toys import HEALTH, LAW

from domainlens.labels.segments import segment_edges
from domainlens.processing.document import as_document

CARE = f"{HEALTH} Nurses gave the vaccine. It was raining. Surgeons treated the disease."
TRIAL = f"{LAW} The jury heard the witness. The prosecutor appealed the verdict."
TEXT = f"{CARE}\n\nThe trial\n\n{TRIAL}"


@pytest.mark.parametrize("level", ["document", "sentence"])
def test_segments_are_runs_of_whole_sentences(detect, level):
    segments = detect(TEXT, segments=True, level=level)["segments"]
    assert [(one["text"], one["labels"]) for one in segments] == [
        (CARE, ["health"]),
        (f"The trial\n\n{TRIAL}", ["law"]),
    ]
    assert [TEXT[one["start"] : one["end"]] for one in segments] == [s["text"] for s in segments]


def test_a_text_on_one_subject_is_one_segment_and_an_empty_one_has_none(detect):
    results = detect([CARE, LAW, f"{LAW} " * 9, ""], segments=True)
    assert [len(result["segments"]) for result in results] == [1, 1, 1, 0]
    assert "segments" not in detect(CARE)


@pytest.mark.parametrize("paragraph", [10, 11])
def test_a_cut_that_could_fall_either_way_falls_at_a_paragraph(paragraph):
    document = as_document(f"{LAW} " * paragraph + "\n\n" + f"{LAW} " * (21 - paragraph))
    scores = np.array([[0.8], [0.4]] * 5 + [[0.0]] + [[-0.4], [-0.8]] * 5)
    assert segment_edges(document, scores) == [0, paragraph, 21]


def test_a_run_may_be_longer_than_the_search_looks_back():
    scores = np.random.default_rng(0).normal(np.repeat([0.4, -0.4], 700), 0.1, (3, 1400)).T
    assert segment_edges(as_document(f"{LAW} " * 1400), scores) == [0, 700, 1400]


def test_the_command_shows_and_writes_segments(command):
    Path("a.txt").write_text(TEXT)
    assert "[law]\nThe trial" in command("detect", "a.txt", "--segments").out
    assert command("detect", "a.txt", "--segments", "--output", "b.csv").status == 0
    rows = csv.DictReader(Path("b.csv").read_text(encoding="utf-8-sig").splitlines(keepends=True))
    assert [row["domain_labels"] for row in rows] == ["health", "law"]
