"""Trains every objective, under a launcher or alone: `ranks.py OUTPUT ACCUMULATION ENCODER`."""

import json
import os
import sys
from pathlib import Path

import torch
from toys import TINY_DETECTOR, TINY_SUMMARIZER, labelled_documents, summarized_documents

from domainlens import train_detector, train_summarizer
from domainlens.sharing import hub
from domainlens.training.objectives.document_labels import DetectionObjective
from domainlens.training.objectives.oracle_labels import SummarizationObjective

output, accumulation, encoder = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
report = {"validated": set(), "uploads": 0, "scores": {}}


def counting(score):
    return lambda self, found: report["validated"].add(len(found)) or score(self, found)


for objective in (DetectionObjective, SummarizationObjective):
    objective.score = counting(objective.score)
hub.check_login = lambda *_: None
hub.upload = lambda *_, **__: report.update(uploads=report["uploads"] + 1)

# 37 documents do not divide among batches or ranks, and one is far longer than the others.
labelled, summarized = labelled_documents(37), summarized_documents(37)
for rows in (labelled, summarized):
    rows[0]["text"] = " ".join([rows[0]["text"]] * 40)
common = {"epochs": 2, "min_steps": 0, "batch_size": 8, "validations": 1, "dropout": 0.0}
common |= {"gradient_accumulation": accumulation, "learning_rate": 1e-3, "push_to_hub": "a/b"}
detector = common | TINY_DETECTOR | {"batch_norm": False, "validation": labelled[:7]}
summarizer = common | TINY_SUMMARIZER | {"validation": summarized[:7]}
runs = {
    "star": (train_detector, labelled, detector | {"preset": "paper-star"}),
    "fast": (train_detector, labelled, detector | {"preset": "fast"}),
    "tag": (train_summarizer, summarized, summarizer | {"preset": "paper-tag"}),
    "meta": (train_summarizer, summarized, summarizer | {"preset": "paper-meta"}),
    "tuned": (
        train_summarizer,
        summarized,
        summarizer | {"preset": "fine-tuned", "encoder": encoder},
    ),
}
for name, (train, rows, options) in runs.items():
    report["scores"][name] = train(rows, output / name, **options).score

report["ranks"] = torch.distributed.get_world_size() if torch.distributed.is_initialized() else 1
report["validated"] = sorted(report["validated"])
(output / f"rank-{os.environ.get('RANK', 0)}.json").write_text(json.dumps(report))
