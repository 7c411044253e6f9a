"""`transformers.Trainer`, with our collator."""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from datasets import Dataset
from toys import (
    BUSINESS,
    HEALTH,
    LAW,
    MILITARY,
    STORY,
    TINY_DETECTOR,
    TINY_SUMMARIZER,
    labelled_documents,
    summarized_documents,
)
from transformers import Trainer, TrainingArguments

import domainlens
from domainlens import DataCollator, InputError

AS_BUNDLED = {"farm": "business", "sea": "military", "space": "law"}


def collator_of(pipe, **options):
    return DataCollator(pipe.processor, pipe.model.config, **options)


def trainer_of(pipe, folder, rows=None, **options):
    options = {"remove_unused_columns": False, "use_cpu": True, "disable_tqdm": True} | options
    arguments = TrainingArguments(folder, learning_rate=5e-3, **options)
    return Trainer(pipe.model, arguments, collator_of(pipe), train_dataset=rows, eval_dataset=rows)


def start_from(kind, folder, encoder):
    """A pipeline, and rows to teach it."""
    once = {"validations": 0, "epochs": 1}
    if "summarizer" in kind:
        rows = summarized_documents(30)
    else:
        rows = labelled_documents(30)
        rows = [row | {"labels": [AS_BUNDLED[one] for one in row["labels"]]} for row in rows]
    if kind == "fitted":
        domainlens.train_detector(rows[:3], folder, domains=[*AS_BUNDLED.values()])
    elif kind == "fitted-hub":
        options = {"preset": "accurate", "encoder": encoder}
        domainlens.train_detector(rows[:3], folder, domains=[*AS_BUNDLED.values()], **options)
    elif kind == "paper":
        domainlens.train_detector(rows, folder, preset="paper-star", **once | TINY_DETECTOR)
    elif kind == "paper-summarizer":
        domainlens.train_summarizer(rows, folder, preset="paper-tag", **once | TINY_SUMMARIZER)
    else:
        folder = kind
    return domainlens.pipeline(model=folder, device="cpu"), rows


@pytest.mark.parametrize(
    "kind", ["detnet-fast", "fitted", "fitted-hub", "paper", "summarizer-fast", "paper-summarizer"]
)
def test_it_lowers_the_loss_and_saves_what_a_pipeline_loads(tmp_path, tiny_encoder, kind):
    pipe, rows = start_from(kind, tmp_path / "start", tiny_encoder)
    text, options = rows[0]["text"], {"save_strategy": "no", "num_train_epochs": 4}
    untuned = pipe(text)["scores"]
    trainer = trainer_of(pipe, tmp_path / "tuned", Dataset.from_list(rows), **options)
    before = trainer.evaluate()["eval_loss"]
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < 0.95 * before
    trainer.save_model()
    loaded = domainlens.pipeline(model=tmp_path / "tuned", device="cpu")
    assert loaded(text)["scores"] == pytest.approx(pipe(text)["scores"], abs=1e-5)
    assert loaded(text)["scores"] != pytest.approx(untuned, abs=1e-3)
    assert "model-index" not in (tmp_path / "tuned" / "README.md").read_text()


def test_a_fitted_models_loss_vanishes_where_it_is_sure_and_right(tmp_path, tiny_encoder):
    pipe, _ = start_from("fitted", tmp_path, tiny_encoder)
    for scorer in (pipe.model.sentence_scorer, pipe.model.document_scorer):
        scorer.of_vectors.bias.data.sub_(30)
    assert pipe.model(**collator_of(pipe)([{"text": STORY, "labels": []}])).loss < 0.01


def test_a_new_model_is_saved_with_its_processor_and_resumes(tmp_path, detect):
    config = domainlens.DetNetConfig(
        domains=[*AS_BUNDLED], vocab_size=len(detect.processor.tokenizer), **TINY_DETECTOR
    )
    model = domainlens.DetNetForDomainDetection(config)
    pipe = domainlens.pipeline(model=model, processor=detect.processor, device="cpu")
    trainer = trainer_of(pipe, tmp_path, labelled_documents(16), save_steps=2)
    trainer.train()
    unbroken = domainlens.pipeline(model=tmp_path / "checkpoint-6")(LAW)["scores"]
    trainer.train(resume_from_checkpoint=tmp_path / "checkpoint-2")
    model.eval()
    assert pipe(LAW)["scores"] == pytest.approx(unbroken, abs=1e-5)


def test_predictions_keep_every_sentence_of_a_short_last_batch(tmp_path, detect, summarize):
    texts = [LAW, "", f"{LAW} {HEALTH}", STORY]
    rows = [{"text": text} for text in texts]
    options = {"per_device_eval_batch_size": 3}
    documents, sentences = trainer_of(detect, tmp_path, **options).predict(rows).predictions
    logits = trainer_of(summarize, tmp_path, **options).predict(rows).predictions
    assert (sentences[..., 0] != -100).sum(1).tolist() == [1, 0, 2, 7]
    assert (logits != -100).sum(1).tolist() == [1, 0, 2, 7]
    story = detect(STORY)
    assert documents[3] == pytest.approx([*story["scores"].values()], abs=1e-5)
    assert sentences[3, 6] == pytest.approx([*story["sentences"][6]["scores"].values()], abs=1e-5)
    assert 1 / (1 + np.exp(-logits[3])) == pytest.approx(summarize(STORY)["scores"], abs=1e-5)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        *(({"labels": cell}, [0, 0, 1, 1, 0, 0, 0]) for cell in (["law", "health"], "Law; health")),
        *(({"labels": cell}, [0, 0, 1, 1, 0, 0, 0]) for cell in ([2, 3], [0, 0, 1.0, 1, 0, 0, 0])),
        *(({"label": cell}, [0, 0, 0, 1, 0, 0, 0]) for cell in (3, "law", torch.tensor(3))),
        *(({"labels": cell}, [0] * 7) for cell in ([], "-")),
        *(({"labels": cell}, [-100] * 7) for cell in (None, "", float("nan"), -1)),
    ],
)
def test_labels_are_read_as_people_write_them(detect, answer, expected):
    assert collator_of(detect)([{"text": LAW, **answer}])["labels"].tolist() == [expected]


def test_sentences_keep_their_own_labels(detect, summarize):
    sentences = [LAW, HEALTH, BUSINESS]
    rows = [{"sentences": sentences, "sentence_labels": ["law", None, []]}, {"text": LAW}]
    batch = collator_of(detect)(rows)
    assert batch["sentence_labels"][..., 3].tolist() == [[1, -100, 0], [-100] * 3]
    assert (batch["labels"] == -100).all()
    rows = [{"sentences": sentences, "labels": [0, 1, 1]}, {"text": LAW, "summary": LAW}]
    assert collator_of(summarize, max_sentences=2)(rows)["labels"].tolist() == [[0, 1], [1, -100]]


def test_mistakes_are_named(tmp_path, detect, summarize):
    rows = [{"text": LAW, "labels": ["law"]}]
    with pytest.raises(InputError, match="remove_unused_columns=False"):
        trainer_of(detect, tmp_path, rows, remove_unused_columns=True).evaluate()
    for label in ("sport", 7):
        with pytest.raises(InputError, match=f"Unknown label '{label}'. Choose from: business"):
            collator_of(detect)([{"text": LAW, "labels": label}])
    with pytest.raises(InputError, match="one of 'sentences' for each of 'labels'"):
        collator_of(summarize)([{"sentences": [LAW], "labels": [0, 1]}])
    with pytest.raises(InputError, match="needs a 'summary'"):
        collator_of(summarize)([{"text": LAW, "summary": None}])
    with pytest.raises(InputError, match="DataCollator takes the processor of its model"):
        DataCollator(detect.processor.tokenizer, detect.model.config)


def test_the_example_runs(tmp_path, monkeypatch, capsys):
    rows = [{"text": MILITARY, "labels": ["military"]}] * 5
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    arguments = ["detnet-fast", str(tmp_path / "a.jsonl"), "--output", str(tmp_path / "tuned")]
    monkeypatch.setattr(sys, "argv", ["fine_tune.py", *arguments])
    runpy.run_path(Path(__file__).parents[2] / "examples/fine_tune.py")
    printed = capsys.readouterr().out
    assert printed.count("'eval_loss'") == 4
    assert printed.endswith("['military']\n")
