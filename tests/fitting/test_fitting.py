"""Fitting a detector to whatever a user has."""

import csv
import json
import logging
import random
import re
import shutil
from itertools import chain
from pathlib import Path

import pytest
import torch
from toys import HEALTH, LAW, VOCABULARIES, python, sentence
from transformers import AutoConfig, AutoModel, AutoTokenizer, pipeline

from domainlens import DomainLensWarning, InputError, train_detector
from domainlens.fitting import sample

EXAMPLES = Path(__file__).parents[2] / "examples"
NAMES = sorted(VOCABULARIES)
UNSEEN = {
    "farm": "The cow and the sheep stood by the barn.",
    "sea": "A ship dropped anchor in the harbour.",
    "space": "The rocket reached its orbit around the moon.",
}
OFF_TOPIC = "Her lawyer filed the tax return on Tuesday."


def texts(count=40, topics=NAMES, seed=0):
    rng = random.Random(seed)
    return [{"text": sentence(topic, rng)} for topic in topics for _ in range(count)]


def fitted(folder, rows, **options):
    train_detector(rows, folder, **options)
    return pipeline("domain-detection", model=folder)


def labels_of(detect, *inputs):
    return [result["labels"] for result in detect(list(inputs or UNSEEN.values()))]


def test_names_and_unlabelled_text_are_enough(tmp_path):
    result = train_detector(texts(), tmp_path, domains=NAMES)
    assert (result.score, result.measured_on) == (None, "")
    assert "model-index" not in (tmp_path / "README.md").read_text()
    for name, finding in result.findings.items():
        assert finding.share == pytest.approx(1 / 3, abs=0.05)
        assert set(finding.words[:5]) < set(VOCABULARIES[name])
    detect = pipeline("domain-detection", model=tmp_path)
    assert labels_of(detect) == [[name] for name in NAMES]
    nothing = detect(OFF_TOPIC)
    assert (nothing["labels"], nothing["sentences"][0]["labels"]) == ([], [])
    assert max(nothing["scores"].values()) < 0
    words = detect("The whale was in the barn", level="word")["sentences"][0]["words"]
    assert [word["labels"] for word in words] == [[], ["sea"], [], [], [], ["farm"]]
    assert detect(HEALTH, domains=["medicine", "music"])["labels"] == ["medicine"]
    summarize = pipeline("domain-summarization", model=tmp_path)
    assert summarize(" ".join(UNSEEN.values()), domain="sea")["summary_text"] == UNSEEN["sea"]


def test_bare_texts_are_rows(tmp_path):
    expected = train_detector(texts(), tmp_path / "a", domains=NAMES).findings
    bare = [row["text"] for row in texts()]
    assert train_detector([*bare, None], tmp_path / "b", domains=NAMES).findings == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"card": {"licence": "mit"}}, "Unknown card field 'licence'"),
        ({"card": "Mine."}, "card must be a dict"),
        ({"validation": 0.2}, "a dataset or rows, not 0.2"),
        ({"teacher": "summarizer-fast"}, "is a summarizer"),
        ({"name_templates": []}, "needs at least one"),
        ({"trackers": "tensorboard"}, "must be a list"),
        ({"output_dir": EXAMPLES / "cafe.csv" / "model"}, "cafe.csv is a file"),
    ],
)
def test_a_mistake_in_the_options_is_named(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        train_detector(texts(), domains=NAMES, **{"output_dir": tmp_path} | options)


def test_an_exhaustive_model_labels_everything(tmp_path):
    result = fitted(tmp_path, texts(), domains=NAMES, exhaustive=True)(OFF_TOPIC)
    assert len(result["labels"]) == len(result["sentences"][0]["labels"]) == 1


@pytest.mark.parametrize("names", [["sea"], ["farm", "sea"]])
def test_a_topic_that_is_not_named_gets_no_label(tmp_path, names):
    detect = fitted(tmp_path, texts(), domains=names)
    assert labels_of(detect) == [[name] if name in names else [] for name in NAMES]


def test_one_example_or_none_is_fine(tmp_path):
    rows = [*texts(), {"text": "Wheat, a plough and a tractor.", "labels": "x1"}]
    detect = fitted(tmp_path, rows, domains=["sea", "space"])
    assert labels_of(detect) == [["x1"], ["sea"], ["space"]]


@pytest.mark.parametrize("naming", ["{name}", "c{at}"])
def test_one_example_of_each_and_nothing_else_gives_one_label_a_text(tmp_path, naming):
    examples = UNSEEN | {"health": HEALTH, "law": LAW}
    names = [naming.format(name=name, at=at) for at, name in enumerate(examples)]
    rows = [{"text": t, "labels": [n]} for n, t in zip(names, examples.values(), strict=True)]
    found = labels_of(fitted(tmp_path, rows), *(row["text"] for row in texts(10)))
    assert sum(one == [names[at // 10]] for at, one in enumerate(found)) >= 27


def test_none_of_these_differs_from_not_labelled(tmp_path):
    for cell, expected in [("-", []), ("", ["nature"])]:
        rows = [row | {"labels": cell} for row in texts(20, ["sea"])]
        rows += [row | {"labels": "law"} for row in [{"text": LAW}] * 5]
        domains = {"nature": "The sea, waves, whales and ships.", "law": ""}
        detect = fitted(tmp_path, rows, domains=domains, overwrite=True, validations=0)
        assert detect(UNSEEN["sea"])["labels"] == expected


def reviews():
    """Nearly all open on the farm, and end on one other topic."""
    rng = random.Random(0)
    topics = [["farm"] * (n % 10 > 0) * 2 + [None, NAMES[1 + n % 2]] for n in range(80)]
    filler = ["We came on a Tuesday.", "My sister told me about it.", "That is all for now."]
    return [
        {
            "sentences": [sentence(one, rng) if one else rng.choice(filler) for one in order],
            "sentence_labels": [[one] if one else [] for one in order],
        }
        for order in topics
    ]


@pytest.mark.parametrize("level", ["labels", "sentence_labels"])
def test_a_documents_label_is_of_some_sentence_and_not_its_opening(tmp_path, level):
    rows = reviews()
    if level == "labels":
        rows = [
            {"sentences": row["sentences"], "labels": [*chain(*row["sentence_labels"])]}
            for row in rows
        ]
    detect = fitted(tmp_path, rows, validations=0)
    result = detect({"sentences": ["We came on a Tuesday.", UNSEEN["sea"], UNSEEN["farm"]]})
    assert [one["labels"] for one in result["sentences"]] == [[], ["sea"], ["farm"]]
    assert set(result["labels"]) == {"sea", "farm"}


def test_sentence_labels_may_have_gaps_and_overrule_names(tmp_path):
    swapped = {"sea": ["space"], "space": ["sea"]}
    rows = [
        row | {"sentence_labels": [swapped.get("".join(one)) for one in row["sentence_labels"]]}
        for row in reviews()
    ]
    detect = fitted(tmp_path, rows, domains=NAMES, validations=0)
    assert labels_of(detect) == [["farm"], ["space"], ["sea"]]


def test_too_little_text_gives_the_names_own_model(tmp_path, caplog, detect):
    with caplog.at_level(logging.WARNING):
        own = fitted(tmp_path, texts(2), domains=NAMES)
    assert "too little text" in caplog.text
    probes = [*UNSEEN.values(), OFF_TOPIC, *(row["text"] for row in texts(10, seed=1))]
    assert labels_of(own, *probes) == [one["labels"] for one in detect(probes, domains=NAMES)]


@pytest.mark.parametrize(
    ("rows", "domains", "warning"),
    [
        (texts(), [*NAMES, "income tax"], "Nothing is labelled 'income tax'"),
        (texts(60, ["sea"]), ["the sea", "income tax"], "Nearly everything.*'the sea'"),
        ([{"text": "Das Schiff ist nicht mit der Kuh auf dem Mond."}] * 5, NAMES, "English only"),
        (texts(), ["farm", "farms", "sea", "space"], "same texts: 'farm' and 'farms'"),
    ],
)
def test_what_is_doubtful_is_pointed_out(tmp_path, rows, domains, warning):
    with pytest.warns(DomainLensWarning) as caught:
        train_detector(rows, tmp_path, domains=domains, exhaustive=True)
    assert any(re.search(warning, str(one.message)) for one in caught)


def test_many_rows_are_sampled_and_rare_labels_kept(tmp_path, caplog, monkeypatch):
    monkeypatch.setitem(sample.LIMITS, "static", sample.Limits(rows=90, sentences=1000))
    rows = [*texts(300), {"text": LAW, "labels": "x1"}]
    with caplog.at_level(logging.WARNING):
        detect = fitted(tmp_path, rows, domains=NAMES)
    assert "sample: 90 of the 901 rows" in caplog.text
    assert labels_of(detect, *UNSEEN.values(), LAW) == [[name] for name in (*NAMES, "x1")]


def test_a_seed_reproduces_a_fit(tmp_path):
    for name in "ab":
        train_detector(texts(), tmp_path / name, domains=NAMES)
    assert len({(tmp_path / name / "model.safetensors").read_bytes() for name in "ab"}) == 1


def test_a_detector_teaches_its_own_domains(tmp_path):
    odd = dict(zip(NAMES, ["space", "farm", "sea"], strict=True))
    rows = [row | {"labels": odd[topic]} for topic in NAMES for row in texts(20, [topic])]
    train_detector(rows, tmp_path / "teacher", validations=0)
    pupil = fitted(tmp_path / "pupil", texts(seed=1), teacher=tmp_path / "teacher")
    assert labels_of(pupil) == [[odd[name]] for name in NAMES]
    assert str(tmp_path) not in (tmp_path / "pupil" / "README.md").read_text()


def test_an_encoder_teaches_a_model_that_does_not_need_it(tmp_path, tiny_encoder):
    teacher = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    domains = {name: " ".join(words) for name, words in VOCABULARIES.items()}
    train_detector(texts(), tmp_path / "pupil", domains=domains, teacher=teacher, exhaustive=True)
    shutil.rmtree(teacher)
    pupil = pipeline("domain-detection", model=tmp_path / "pupil")
    assert pupil.model.config.word_encoder == "static"
    assert labels_of(pupil) == [[name] for name in NAMES]


@pytest.mark.parametrize("pooling", ["cls", "mean"])
@torch.no_grad()
def test_an_encoders_own_pooling_and_prefix_are_used(tmp_path, tiny_encoder, pooling):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    (folder / "1_Pooling").mkdir()
    modes = {"pooling_mode_cls_token": pooling == "cls"}
    (folder / "1_Pooling/config.json").write_text(json.dumps(modes))
    prompts = {"prompts": {"query": "very old "}}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    detect = fitted(tmp_path / "model", texts(), domains=NAMES, preset="accurate", encoder=folder)

    sentences = ["The ship was near the whale.", "The one old cow was near the big barn."]
    inputs = detect.processor({"sentences": sentences})
    found = detect.model.get_word_encoder().sentence_means(
        inputs["input_ids"], inputs["sentence_lengths"]
    )
    for text, vector in zip(sentences, found, strict=True):
        tokens = AutoTokenizer.from_pretrained(folder)(f"very old {text}", return_tensors="pt")
        [states] = AutoModel.from_pretrained(folder)(**tokens).last_hidden_state
        expected = states[0] if pooling == "cls" else states.mean(0)
        torch.testing.assert_close(vector, expected, atol=1e-5, rtol=0)


@pytest.mark.slow
@pytest.mark.parametrize("teacher", ["accurate", "intfloat/e5-small-v2"])
def test_a_real_teacher(tmp_path, teacher):
    detect = fitted(tmp_path, texts(), domains=NAMES, teacher=teacher)
    assert labels_of(detect) == [[name] for name in NAMES]


def test_the_command_tells_what_it_learnt(command):
    data, domains = EXAMPLES / "cafe.csv", EXAMPLES / "aspects.yaml"
    outcome = command("train", "detector", data, "--domains", domains, "--output", "cafe")
    assert (outcome.status, outcome.err) == (0, "")
    assert "waiter" in outcome.out
    assert "F1" not in outcome.out
    assert AutoConfig.from_pretrained("cafe").mixed_domains
    found = command("detect", data, "--model", "cafe", "--json", "--top-k", 2).json
    assert set(found[0]["labels"]) == {"food", "service"}
    with data.open(encoding="utf-8") as rows:
        assert len(found) == len(list(csv.DictReader(rows)))


@pytest.mark.slow
def test_fitting_needs_no_extra(tmp_path):
    script = (
        "import sys, domainlens; sys.modules['datasets'] = sys.modules['accelerate'] = None;"
        f"print(*domainlens.train_detector({texts()}, sys.argv[1], domains={NAMES}).findings)"
    )
    assert python("-c", script, tmp_path).split() == NAMES


def test_a_card_does_not_give_away_the_datas_address(tmp_path):
    data = shutil.copy(EXAMPLES / "cafe.csv", tmp_path)
    train_detector(Path(data).as_uri(), tmp_path / "model", domains=EXAMPLES / "aspects.yaml")
    card = (tmp_path / "model" / "README.md").read_text()
    assert "cafe" in card
    assert "file:" not in card
