import logging
import random
import warnings

import pandas as pd
import pytest
import torch
from datasets import ClassLabel, Dataset
from huggingface_hub import ModelCard
from safetensors.torch import load_file
from toys import TINY_DETECTOR, VOCABULARIES, labelled_documents, sentence
from transformers import AutoConfig, pipeline

from domainlens import InputError, train_detector
from domainlens.labels.cells import LabelReader
from domainlens.training.objectives.document_labels import DetectionObjective

PAPER = {"preset": "paper-star", "epochs": 1, "validations": 0, **TINY_DETECTOR}
QUICK = {"epochs": 1, "min_steps": 2, "validations": 0}


def weights(folder):
    return load_file(folder / "model.safetensors")


def same(first, second):
    return all(torch.equal(first[name], second[name]) for name in first)


def few(names=("farm", "sea", "space")):
    rng = random.Random(0)
    pairs = zip(VOCABULARIES, names, strict=True)
    return [
        {"text": sentence(topic, rng), "labels": name} for topic, name in pairs for _ in range(8)
    ]


@pytest.mark.parametrize("context", [{"sentence_layers": 0}, {"mixed_documents": 2}], ids=str)
def test_a_tiny_model_learns_sentence_labels_from_document_labels(tmp_path, context):
    options = PAPER | {"epochs": 4, "learning_rate": 5e-3} | context
    train_detector(labelled_documents(400), tmp_path, **options)
    rng = random.Random(1)
    pairs = [rng.sample(sorted(VOCABULARIES), 2) * 2 for _ in range(50)]
    documents = [{"sentences": [sentence(topic, rng) for topic in topics]} for topics in pairs]
    results = pipeline("domain-detection", model=tmp_path)(documents)
    right = sum(
        one["labels"][0] == topic
        for result, topics in zip(results, pairs, strict=True)
        for one, topic in zip(result["sentences"], topics, strict=True)
    )
    # A model that knew only each document's two labels would get 100 of the 200.
    assert right > 160


def test_gradient_descent_learns_from_sentence_labels(tmp_path):
    rng = random.Random(0)
    orders = [rng.sample(sorted(VOCABULARIES), 3) for _ in range(150)]
    rows = [
        {"sentences": [sentence(topic, rng) for topic in order], "sentence_labels": order}
        for order in orders
    ]
    options = PAPER | {"epochs": 4, "learning_rate": 5e-3, "validations": 1}
    # Every document has every label, which alone would score 50 on its sentences.
    assert train_detector(rows[:120], tmp_path, validation=rows[120:], **options).score > 70


def test_a_seed_reproduces_a_run(tmp_path):
    for name, seed in [("first", 1), ("again", 1), ("other", 2)]:
        train_detector(labelled_documents(32), tmp_path / name, seed=seed, **PAPER)
    assert same(weights(tmp_path / "first"), weights(tmp_path / "again"))
    assert not same(weights(tmp_path / "first"), weights(tmp_path / "other"))


def test_the_best_checkpoint_is_kept(tmp_path, monkeypatch):
    rows = labelled_documents(16)
    scores = iter([10.0, 90.0, 20.0, 0.0])
    monkeypatch.setattr(DetectionObjective, "score", lambda *_: next(scores))
    options = PAPER | {"validation": rows, "epochs": 3, "validations": 3}
    result = train_detector(rows, tmp_path / "three", **options)
    train_detector(rows, tmp_path / "two", **options | {"epochs": 2, "validations": 1})
    assert (result.score, result.history) == (90, [(1, 10), (2, 90), (3, 20)])
    assert same(weights(tmp_path / "three"), weights(tmp_path / "two"))


@pytest.mark.parametrize("names", [("farm", "sea", "space"), (7, 8, 9)], ids=["names", "numbers"])
def test_eight_examples_a_domain_are_enough(tmp_path, names):
    result = train_detector(few(names), tmp_path)
    assert result.measured_on == "4-fold cross-validation of 24 documents"
    assert result.score > 90
    unseen = ["Cattle graze in the fields.", "The boat left the port.", "Astronauts reached Mars."]
    found = pipeline("domain-detection", model=tmp_path)(unseen)
    assert [one["labels"] for one in found] == [[str(name)] for name in names]


@pytest.mark.parametrize("options", [{}, {"epochs": 1, "min_steps": 2}], ids=["fit", "descent"])
def test_enough_data_holds_out_its_own_validation_set(tmp_path, options):
    result = train_detector(labelled_documents(200), tmp_path, **options)
    assert result.measured_on == "20 validation documents"


def test_definitions_are_used(tmp_path):
    rows = few(("a", "b", "c"))
    domains = {"a": "Farms, cattle, dairies and cheese.", "b": "Ships at sea.", "c": "Outer space."}
    train_detector(rows, tmp_path / "with", domains=domains, **QUICK)
    train_detector(rows, tmp_path / "without", **QUICK)
    scores = [
        pipeline("domain-detection", model=tmp_path / name)("Cheese from a dairy.")["scores"]["a"]
        for name in ("with", "without")
    ]
    assert scores[0] > scores[1] + 0.1
    assert AutoConfig.from_pretrained(tmp_path / "with").definitions == domains


def test_every_way_to_write_labels_gives_the_same_run(tmp_path):
    rows = [row | {"labels": sorted(row["labels"])} for row in labelled_documents(16)]
    joined = pd.DataFrame([row | {"labels": "; ".join(row["labels"])} for row in rows])
    joined.to_csv(tmp_path / "joined.csv")
    pd.DataFrame(rows).to_csv(tmp_path / "lists.csv")
    classes = Dataset.from_list(rows)
    classes = classes.cast_column("labels", [ClassLabel(names=["space", "farm", "sea"])])
    classes.to_parquet(tmp_path / "classes.parquet")
    train_detector(rows, tmp_path / "expected", **PAPER)
    files = [tmp_path / name for name in ("joined.csv", "lists.csv", "classes.parquet")]
    for data in [joined, classes, *files]:
        train_detector(data, tmp_path / "found", overwrite=True, **PAPER)
        assert same(weights(tmp_path / "expected"), weights(tmp_path / "found"))
        assert AutoConfig.from_pretrained(tmp_path / "found").domains == ["farm", "sea", "space"]


def test_a_full_stop_or_wide_letters_make_no_new_label():
    read = LabelReader(["No", "No."])
    cells = ["sea", "Sea.", "\uff53\uff45\uff41", "U.S.", "u.s.", "no.", "no"]
    assert [read(cell)[0] for cell in cells] == ["sea", "sea", "sea", "U.S.", "U.S.", "No.", "No"]


def test_names_are_kept_as_written_and_near_twins_are_merged(tmp_path, caplog):
    rows = few(("Arts, Culture", "Sea", "sea "))
    with caplog.at_level(logging.WARNING):
        train_detector(rows, tmp_path / "kept", **QUICK)
    assert AutoConfig.from_pretrained(tmp_path / "kept").domains == ["Arts, Culture", "Sea"]
    assert "'sea' is read as 'Sea'" in caplog.text
    train_detector(rows, tmp_path / "split", label_separator=",", **QUICK)
    assert AutoConfig.from_pretrained(tmp_path / "split").domains == ["Arts", "Culture", "Sea"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([*few(), {"text": "Hi.", "labels": "rare"}], QUICK, "have one: 'rare'"),
        (few()[:8], {}, "two domains or more"),
        ([{"text": "Hi.", "topic": "a"}], {}, "no column 'labels', only 'text', 'topic'"),
        ([], {}, "no rows"),
        (few(), {"domains": {"moon": "Rocks."}} | QUICK, "'moon' is defined"),
        ([{"text": "Hi."}], {}, "no labels and no domains.*--domains.*label some rows"),
        ([{"text": "Hi."}], {"domains": ["a", "b"], "labels_column": "tag"}, "no column 'tag'"),
        (few(), {"validation": few(("x", "y", "z"))}, "match no domain.*x, y, z"),
        (few(), {"teacher": "fast", "epochs": 2}, "epochs needs gradient descent"),
        (few(), {"teacher": "./nowhere"}, "teacher './nowhere'"),
        ([*few(), {"text": "Hi.", "labels": "-"}], {"exhaustive": True}, "none of these"),
        (few(), {"preset": "slow"}, "fast, accurate"),
        (few(), {"epoch": 3}, "'epoch'.*epochs"),
        (few(), {"trackers": ["abacus"]}, "'abacus' is not installed"),
        (few(), {"epochs": 0}, "epochs must be at least 1"),
        (few(), {"epochs": "many"}, "epochs"),
        (few(), {"hidden_size": "wide"}, "hidden_size"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, rows, options, message):
    with pytest.raises(InputError, match=message):
        train_detector(rows, tmp_path / "model", **options)
    assert not (tmp_path / "model").exists()


def test_a_model_is_not_overwritten_unasked(tmp_path):
    train_detector(few(), tmp_path, **QUICK)
    before = weights(tmp_path)
    for options in ({}, {"resume": True}):
        with pytest.raises(InputError, match="--overwrite"):
            train_detector(few(), tmp_path, seed=5, **QUICK | options)
    assert same(before, weights(tmp_path))


@pytest.mark.parametrize("options", [{}, {"preset": "paper-1h", "epochs": 1, **TINY_DETECTOR}])
@pytest.mark.parametrize("levels", ["documents", "sentences", "mean of documents and sentences"])
def test_a_score_is_named_for_what_was_labelled(tmp_path, options, levels):
    answers = {"labels": ["sea"]} if "documents" in levels else {}
    answers |= {"sentence_labels": [["sea"], None]} if "sentences" in levels else {}
    validation = [{"sentences": ["A ship.", "A cow."], **answers}]
    with warnings.catch_warnings(action="ignore"):  # One row cannot beat its commonest label.
        result = train_detector(labelled_documents(16), tmp_path, validation=validation, **options)
    card = ModelCard.load(tmp_path / "README.md")
    assert result.score_name == card.data.eval_results[0].metric_name == f"Macro-F1 ({levels})"
    assert f"{result.score_name} {result.score:.2f}, on 1 " in card.text
