"""Damage, a full disk and odd text cost the user a line of explanation at most."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from datasets import config
from safetensors import SafetensorError
from toys import TINY_DETECTOR, labelled_documents
from transformers import AutoModel, AutoProcessor, pipeline

import domainlens
from domainlens import DomainLensWarning, InputError, train_detector
from domainlens.encoders.feature_cache import FeatureCache
from domainlens.metrics.rouge import rouge
from domainlens.processing.tokenised import tokenised
from domainlens.sharing import output_folder
from domainlens.training.example_cache import cached_examples

TEXT = "The firm's profits suffered from inflation."
OPTIONS = {"preset": "paper-star", "epochs": 1, "save_steps": 1, **TINY_DETECTOR}


def cut_in_half(path):
    content = path.read_bytes()
    path.unlink()  # It may still be mapped.
    path.write_bytes(content[: len(content) // 2])


@pytest.mark.parametrize(
    "name", ["tokenizer.json", "model.safetensors", "README.md", "config.json"]
)
@pytest.mark.parametrize("resume", [False, True])
def test_training_replaces_no_file_of_the_users(tmp_path, name, resume):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name}, which training would replace.*--overwrite"):
        train_detector(labelled_documents(12), tmp_path, resume=resume, **OPTIONS)
    assert (tmp_path / name).read_text() == "mine"


def test_a_damaged_optimizer_file_is_named(tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):  # noqa: PT012
        patch.setattr(output_folder.OutputFolder, "finish", None)
        train_detector(labelled_documents(24), tmp_path, **OPTIONS)
    cut_in_half(next(tmp_path.glob("checkpoints/*/optimizer.safetensors")))
    with pytest.raises(InputError, match=r"step-\d+ is damaged.*--overwrite"):
        train_detector(labelled_documents(24), tmp_path, resume=True, **OPTIONS)


def test_a_full_disk_is_one_line(command, monkeypatch):
    def fail(*args, **kwargs):
        raise SafetensorError("I/O error: No space left on device (os error 28)")

    monkeypatch.setattr(AutoModel, "from_pretrained", fail)
    Path("a.txt").write_text(TEXT)
    assert "Free some" in command("detect", "a.txt").error


@pytest.mark.parametrize("damage", [Path.unlink, cut_in_half])
def test_a_checkpoint_without_its_tokenizer_is_refused(command, damage):
    folder = shutil.copytree(domainlens.checkpoint("detnet-fast"), "model")
    damage(Path(folder, "tokenizer.json"))
    Path("a.txt").write_text(TEXT)
    assert "tokenizer of model is missing" in command("detect", "a.txt", "--model", folder).error
    with pytest.raises(OSError, match="missing or damaged"):
        pipeline("domain-detection", folder)


def test_damaged_caches_are_made_again(tmp_path, monkeypatch, tiny_encoder):
    rows = labelled_documents(12)
    train_detector(rows, tmp_path / "model", preset="accurate", encoder=tiny_encoder)
    processor = AutoProcessor.from_pretrained(tmp_path / "model")
    features = FeatureCache(AutoModel.from_pretrained(tmp_path / "model").get_word_encoder())
    features.folder = tmp_path / "cache"
    features.folder.mkdir()
    monkeypatch.setattr(config, "HF_DATASETS_CACHE", features.folder)

    def read():
        examples = cached_examples(
            rows, lambda row: tokenised([row["text"]], processor), {}, processor, 0
        )
        return features.read(list(examples))

    expected = read()
    for path in [*features.folder.rglob("*.arrow"), *features.folder.glob("*.npy")]:
        cut_in_half(path)
    assert read().equal(expected)


def test_tokens_are_limited_where_each_takes_much_memory(detect, summarize, monkeypatch):
    monkeypatch.setattr("domainlens.pipelines.summary_base._MOST_TOKENS", 50)
    monkeypatch.setattr("domainlens.pipelines.domain_detection._MOST_TOKENS_BY_WORD", 50)
    text = "a@#$%" * 11
    for refuse in (summarize, partial(detect, level="word")):
        with pytest.raises(InputError, match="limit of 50 tokens"):
            refuse(text)
        assert refuse(text, max_characters=20_000_000)["sentences"]
    assert detect(text)["sentences"]


def test_a_quotation_is_labelled_in_parts_and_summarized_whole(detect, summarize):
    quotation = "The witness said: “I left the depot at six. The gate was open.”"
    labelled = detect(text := f"{quotation} {TEXT}")["sentences"]
    summary = summarize(text, num_sentences=2)
    assert [(one["index"], one["text"]) for one in summary["sentences"]] == [
        (0, quotation),
        (2, TEXT),
    ]
    assert (len(labelled), len(summary["scores"]), labelled[2]["text"]) == (3, 3, TEXT)


def test_ligatures_are_read_as_their_letters(detect):
    printed = TEXT.replace("fi", "ﬁ").replace("fl", "ﬂ")
    [found], [expected] = (detect(text, level="word")["sentences"] for text in (printed, TEXT))
    assert [word["scores"] for word in found["words"]] == [w["scores"] for w in expected["words"]]
    assert found["words"][2]["text"] == "proﬁts"


def test_a_files_name_is_not_taken_for_text_in_silence(detect):
    with pytest.warns(DomainLensWarning, match="read_document"):
        detect("reports/2024.pdf")


def test_rouge_keeps_accented_letters():
    assert rouge("schön", "sch n")["rouge1"] == rouge("été", "ôté")["rouge1"] == 0
    assert rouge("Cafe\u0301 courts", "café court")["rouge2"] == 100


def test_a_reference_is_scored_by_its_sentences_however_its_lines_break(command):
    text = "The ferry stops in March, and people fear high prices. The council meets."
    reports = []
    for joint in " \n":
        summary = f"People fear high prices.{joint}The ferry stops in March."
        Path("a.jsonl").write_text(json.dumps({"text": text, "summary": summary}))
        reports.append(command("evaluate", "summarizer-fast", "a.jsonl", "--json").json)
    assert reports[0] == reports[1]


@pytest.mark.slow
def test_output_in_a_narrow_encoding():
    command = [sys.executable, "-m", "domainlens_cli", "detect", "-"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.check_output(command, input=f"{TEXT} 医".encode(), env=environment)
    assert b"\\u533b" in output
