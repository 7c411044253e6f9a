import textwrap

import numpy as np
import pytest
from toys import BUSINESS, HEALTH, LAW, MILITARY, MIXED, STORY, python
from transformers import pipeline

import domainlens

DOMAINS = ["business", "government", "health", "law", "lifestyle", "military", "general"]


def scores(result):
    return np.array([list(sentence["scores"].values()) for sentence in result["sentences"]])


def test_each_sentence_gets_its_own_domain(detect):
    result = detect(MIXED)
    assert list(result) == ["labels", "scores", "sentences"]
    assert list(result["scores"]) == DOMAINS
    assert [(one["text"], one["labels"][0]) for one in result["sentences"]] == [
        (HEALTH, "health"),
        (LAW, "law"),
        (BUSINESS, "business"),
        (MILITARY, "military"),
    ]
    assert set(result["sentences"][0]) == {"text", "start", "end", "labels", "scores", "salience"}


def test_the_document_level_has_no_sentences(detect):
    assert detect(HEALTH, level="document") == {
        "labels": ["health"],
        "scores": detect(HEALTH)["scores"],
    }


def test_telling_words_get_their_domain_and_function_words_none(detect):
    [sentence] = detect("The governor sued the clinic over its profits", level="word")["sentences"]
    assert [(word["text"], word["labels"][:1]) for word in sentence["words"]] == [
        ("The", []),
        ("governor", ["government"]),
        ("sued", ["law"]),
        ("the", []),
        ("clinic", ["health"]),
        ("over", []),
        ("its", []),
        ("profits", ["business"]),
    ]


def test_a_word_of_many_pieces_is_one_word(detect):
    [sentence] = detect("Severe bronchiolitis", level="word")["sentences"]
    assert sentence["words"][1]["text"] == "bronchiolitis"
    assert sentence["words"][1]["labels"] == ["health"]


def test_an_explicit_threshold_has_no_fallback(detect):
    assert detect(HEALTH, threshold=1)["labels"] == []
    result = detect(HEALTH, threshold=-1)
    assert result["labels"] == sorted(DOMAINS, key=result["scores"].get, reverse=True)


def test_salience_sums_to_one_over_all_windows(detect):
    sentences = detect(f"{MIXED} " * 70)["sentences"]
    assert len(sentences) == 280
    assert sum(sentence["salience"] for sentence in sentences) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        lambda text: f"\n\n{text}\n",
        lambda text: textwrap.fill(text, 72).replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace(". ", ".\u200b\u3000"),
    ],
)
def test_case_and_spacing_change_no_score(detect, change):
    np.testing.assert_allclose(scores(detect(change(MIXED))), scores(detect(MIXED)), atol=1e-6)


def test_batch_mates_change_no_score(detect):
    among = detect([STORY * 30, MIXED, ""])[1]
    np.testing.assert_allclose(scores(among), scores(detect(MIXED)), atol=1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "paragraph"}, "document, sentence, phrase, word"),
        ({"levle": "word"}, "'levle'.*level, domains, threshold"),
        ({"threshold": 5}, "-1 to 1"),
    ],
)
def test_a_bad_option_lists_what_is_valid(detect, options, message):
    with pytest.raises(ValueError, match=message):
        detect(HEALTH, **options)


def test_an_unknown_argument_is_refused_when_the_pipeline_is_made():
    with pytest.raises(ValueError, match="'colour'"):
        pipeline("domain-detection", colour="red")


def test_the_wrong_kind_of_model_is_named():
    with pytest.raises(ValueError, match="needs a DetNetForDomainDetection"):
        pipeline("domain-detection", model=domainlens.checkpoint("summarizer-fast"))


def test_an_unknown_checkpoint_lists_the_bundled_ones():
    with pytest.raises(ValueError, match="detnet-fast"):
        domainlens.checkpoint("detnet-slow")


def test_text_in_another_language_points_to_the_multilingual_model(detect):
    with pytest.warns(domainlens.DomainLensWarning, match="detnet-multilingual"):
        detect("医生治疗了病人。")


def test_inference_uses_no_network_and_no_training_library():
    script = """
import sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("network", arguments)
        raise SystemExit(1)
sys.addaudithook(refuse)
import domainlens
from transformers import pipeline
for task in ("domain-detection", "domain-summarization", "extractive-summarization"):
    pipeline(task)("The court fined the bank.")
print(sorted({"datasets", "evaluate", "datatrove", "onnxruntime"} & set(sys.modules)))
"""
    assert python("-c", script) == "[]\n"
