"""What users of transformers, and of the libraries around it, expect to work."""

import json
import shutil
from collections import namedtuple
from pathlib import Path

import numpy as np
import pandas
import pytest
import torch
from huggingface_hub import ModelCard
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from toys import HEALTH, LAW, MIXED, labelled_documents, python
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast, pipeline
from transformers.pipelines.pt_utils import KeyDataset

import domainlens
from domainlens import DetNetConfig, InputError, SummarizerProcessor

FAST = domainlens.checkpoint("detnet-fast")
DOMAINS = {"wards": "Hospitals, doctors and patients.", "courts": "", "<b>|": ""}


def test_a_configs_labels_are_its_domains():
    config = AutoConfig.from_pretrained(FAST, num_labels=7)
    assert config.id2label == dict(enumerate(config.domains))
    assert (config.label2id["law"], config.num_labels) == (3, 7)
    config.domains = ["a", "b", "c"]
    assert (config.label2id, config.num_labels) == ({"a": 0, "b": 1, "c": 2}, 3)
    assert DetNetConfig(id2label={"1": "b", "0": "a"}, num_labels=2).domains == ["a", "b"]


@pytest.mark.parametrize("given", [{"num_labels": 2}, {"id2label": {0: "a", 1: "b"}}])
def test_labels_that_disagree_with_the_domains_are_refused(given):
    with pytest.raises(InputError, match="disagrees with the 7 domains"):
        AutoModel.from_pretrained(FAST, **given)
    with pytest.raises(InputError, match="disagrees with the 3 domains"):
        DetNetConfig(domains=["a", "b", "c"], num_labels=2)


def test_placeholder_labels_in_an_older_config_give_way(tmp_path):
    fields = json.loads(Path(FAST, "config.json").read_text())
    fields |= {"id2label": {"0": "LABEL_0"}, "label2id": {"LABEL_0": 0}}
    (tmp_path / "config.json").write_text(json.dumps(fields))
    assert AutoConfig.from_pretrained(tmp_path).id2label[3] == "law"


@pytest.mark.parametrize("name", ["domains", "candidate_labels"])
def test_a_saved_pipeline_keeps_its_domains(tmp_path, detect, name):
    own = pipeline("domain-detection", detect.model, **{name: DOMAINS})
    own.save_pretrained(tmp_path / "a")
    pipeline("domain-detection", str(tmp_path / "a")).save_pretrained(tmp_path / "b")
    loaded = pipeline("domain-detection", str(tmp_path / "b"))
    assert loaded(MIXED, level="word") == own(MIXED, level="word")
    assert list(loaded(LAW)["scores"]) == list(DOMAINS)
    assert list(loaded(LAW, domains=["sport"])["scores"]) == ["sport"]
    assert "law" in detect(LAW)["scores"]  # It shares the model that was saved.

    card = ModelCard.load(tmp_path / "b" / "README.md")
    assert card.data.eval_results is None
    assert card.data.license == "cc-by-sa-4.0"
    assert "| &#60;b&#62;&#124; |" in card.text
    assert "| military |" not in card.text
    assert b"model-index" in detect.model.companion_files["README.md"]


def test_every_command_uses_a_saved_pipelines_domains(command, summarize_domain):
    pipeline("domain-summarization", FAST, domains=DOMAINS).save_pretrained("model")
    Path("a.jsonl").write_text(json.dumps({"text": HEALTH, "labels": ["wards"]}))
    assert command("detect", "a.jsonl", "--model", "model", "--json").json[0]["labels"] == ["wards"]
    assert command("evaluate", "model", "a.jsonl", "--json").json[0]["documents"]["macro_f1"] == 100
    expected = summarize_domain(MIXED, domain="courts", domains=DOMAINS)
    assert pipeline("domain-summarization", "model")(MIXED, domain="courts") == expected


def test_a_key_dataset_is_read_lazily(detect):
    results = detect(KeyDataset([{"body": LAW}, {"body": HEALTH}, {}], "body"))
    assert next(results)["labels"] == ["law"]
    whole = detect(KeyDataset([{"body": LAW}, {"body": HEALTH}], "body"))
    assert [one["labels"] for one in whole] == [["law"], ["health"]]


# They can be iterated over, as LangChain's and spaCy's documents can.
@pytest.mark.parametrize("field", ["page_content", "text"])
def test_objects_with_a_text_are_documents(detect, summarize, field):
    made = namedtuple("Made", ["id", field])
    assert detect(made(1, MIXED)) == detect(MIXED)
    assert detect([made(1, LAW), made(2, HEALTH)]) == detect([LAW, HEALTH])
    assert detect({"sentences": [made(1, LAW)]}) == detect({"sentences": [LAW]})
    assert summarize({"texts": [made(1, MIXED)]}) == summarize({"texts": [MIXED]})


def test_a_dataframe_is_its_rows_and_a_series_its_texts(tmp_path, detect, summarize):
    table = pandas.DataFrame({"id": [7, 8], "text": [LAW, HEALTH]})
    assert detect(table) == detect(table["text"]) == detect([LAW, HEALTH])
    assert summarize({"texts": table}) == summarize({"texts": [LAW, HEALTH]})
    assert detect.processor(table)["input_ids"].equal(detect.processor([LAW, HEALTH])["input_ids"])
    result = domainlens.train_detector(table["text"], tmp_path, domains=["law", "medicine"])
    assert result.findings["law"].share == 0.5


@pytest.mark.slow
def test_our_pipeline_knows_the_bundled_names_and_says_nothing():
    script = f"""
import os
os.dup2(1, 2)
import domainlens
domainlens.pipeline("domain-summarization")({MIXED!r}, domain="law")
print(domainlens.pipeline("domain-detection", model="detnet-topics", top_k=1)({HEALTH!r})["labels"])
"""
    assert python("-c", script, env={"HF_HUB_DISABLE_PROGRESS_BARS": "0"}) == "['health']\n"


def test_our_pipeline_infers_a_task_and_lists_its_choices(detect):
    assert domainlens.pipeline(model="summarizer-fast").task == "extractive-summarization"
    assert domainlens.pipeline(model=detect.model).task == "domain-detection"
    with pytest.raises(InputError, match=r"no model at 'detnet-fats'.*detnet-topics"):
        domainlens.pipeline("domain-detection", "detnet-fats")
    with pytest.raises(InputError, match="Unknown task 'summarization'"):
        domainlens.pipeline("summarization")


@pytest.mark.parametrize("name", ["detect", "summarize"])
def test_a_command_takes_a_device(command, name):
    Path("a.txt").write_text(MIXED)
    assert command(name, "a.txt", "--device", "cpu", "--json").json
    assert "Choose from: cpu" in command(name, "a.txt", "--device", "cuda:99").error


@pytest.mark.parametrize(
    ("model", "trainer", "splitter", "decoder"),
    [
        (models.BPE, trainers.BpeTrainer, pre_tokenizers.ByteLevel(False), decoders.ByteLevel),
        (models.BPE, trainers.BpeTrainer, pre_tokenizers.Metaspace(), decoders.Metaspace),
        (
            models.WordPiece,
            trainers.WordPieceTrainer,
            pre_tokenizers.Whitespace(),
            decoders.WordPiece,
        ),
    ],
    ids=["roberta", "sentencepiece", "bert"],
)
def test_a_summarizer_counts_words_under_any_tokenizer(model, trainer, splitter, decoder):
    sentences = ["Unbelievable hippopotamuses (outnumber) xylophone salesmen.", "Astonishing news"]
    backend = Tokenizer(model())
    backend.pre_tokenizer, backend.decoder = splitter, decoder()
    backend.train_from_iterator(sentences, trainer(vocab_size=40, special_tokens=["[UNK]"]))
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, unk_token="[UNK]")
    processor = SummarizerProcessor(tokenizer)
    inputs = processor({"sentences": sentences * 2}, return_tensors="np")
    lengths = inputs["sentence_lengths"]
    openings = processor.word_openings(inputs["input_ids"], lengths)
    assert lengths[0] > 10
    assert [part.sum() for part in np.split(openings, lengths.cumsum()[:-1])] == [5, 2, 5, 2]


@pytest.mark.parametrize("preset", ["fast", "accurate"])
def test_a_local_encoder_is_never_said_to_need_the_network(tmp_path, tiny_encoder, preset):
    def train(encoder):
        domainlens.train_detector(labelled_documents(8), tmp_path, preset=preset, encoder=encoder)

    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    torch.save(AutoModel.from_pretrained(folder).state_dict(), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(OSError, match=r"only \.bin weights.*save_pretrained") as refusal:
        train(folder)
    with pytest.raises(OSError, match="There is no encoder at"):
        train(tmp_path / "absent")
    exec("import transformers; " + str(refusal.value).split(": ")[-1])
    train(folder)
