import random
import warnings
from pathlib import Path

import pytest
from toys import BUSINESS, HEALTH, LAW, MIXED, STORY
from transformers import pipeline

from domainlens import DomainLensWarning


@pytest.fixture(params=["summarize", "summarize_domain"])
def either(request):
    return request.getfixturevalue(request.param)


def texts(result):
    return [sentence["text"] for sentence in result["sentences"]]


def filler(count):
    rng = random.Random(0)
    subjects = ["The company", "The bank", "The retailer", "The fund", "The factory"]
    deeds = ["raised its prices", "sold more shares", "cut its costs", "won new customers"]
    return " ".join(
        f"{rng.choice(subjects)} {rng.choice(deeds)} in week {n}." for n in range(count)
    )


def test_a_summary_is_the_users_own_sentences_in_order(either):
    result = either(STORY, num_sentences=3)
    indices = [sentence["index"] for sentence in result["sentences"]]
    assert len(set(indices)) == 3
    assert indices == sorted(indices)
    assert texts(result) == [STORY[one["start"] : one["end"]] for one in result["sentences"]]
    assert result["summary_text"] == "\n".join(texts(result))
    assert len(result["scores"]) == 7
    assert [one["score"] for one in result["sentences"]] == [result["scores"][i] for i in indices]


def test_length_options(either):
    assert len(texts(either(STORY, ratio=0.5))) == 4
    assert len(texts(either(STORY, num_sentences=50))) == 7
    assert 20 <= len(either(STORY, max_words=40)["summary_text"].split()) <= 40


def test_default_lengths(summarize, summarize_domain):
    assert len(texts(summarize(STORY))) == 3
    assert 70 <= len(summarize_domain(filler(50), domain="business")["summary_text"].split()) <= 100


def test_a_calls_length_replaces_the_pipelines():
    summarize = pipeline("extractive-summarization", max_words=30)
    assert len(summarize(STORY)["summary_text"].split()) <= 30
    assert len(texts(summarize(STORY, num_sentences=5))) == 5


def test_two_lengths_at_once_are_refused(either):
    with pytest.raises(ValueError, match="num_sentences and max_words"):
        either(STORY, num_sentences=2, max_words=50)


def test_one_sentence_is_its_own_summary(either):
    assert either(HEALTH)["summary_text"] == HEALTH
    with pytest.warns(DomainLensWarning, match="3 words"):
        assert either(HEALTH, max_words=3)["summary_text"] == HEALTH


def test_a_repeated_sentence_is_chosen_once(either):
    assert texts(either(f"{HEALTH} " * 10 + LAW, num_sentences=5)) == [HEALTH, LAW]


def test_markdown_furniture_is_never_chosen(either):
    furniture = "```\nrun(court)\n```\n\n| a | b |\n|---|---|\n\n[x]: http://example.com"
    text = f"{LAW}\n\n{furniture}\n\n{HEALTH}"
    assert texts(either(text, num_sentences=9)) == [LAW, HEALTH]


def test_a_transcript_keeps_to_its_budget(either):
    transcript = filler(650).lower().replace(".", "")
    assert 30 <= len(either(transcript, max_words=100)["summary_text"].split()) <= 100


def test_a_chinese_summary_keeps_to_its_budget(summarize_domain):
    with warnings.catch_warnings(action="ignore"):
        result = summarize_domain("医生治疗病人。法院作出判决。病人感谢护士。", max_words=7)
    assert len(texts(result)) == 2


def test_the_summarizer_avoids_saying_a_thing_twice(summarize):
    first = STORY.split("\n")[0]
    again = "A storm left 4,000 homes without power and closed the port of Varn, officials said."
    chosen = texts(summarize(STORY.replace(first, f"{first} {again}")))
    assert (first in chosen) != (again in chosen)


def test_a_sentence_far_down_a_report_can_be_chosen(summarize):
    dull = " ".join(f"Item {number} was noted at the time." for number in range(300))
    result = summarize(f"{dull}\n\n{STORY}")
    assert max(sentence["index"] for sentence in result["sentences"]) >= 300


def test_a_source_is_a_tag_and_an_unknown_one_is_the_unknown_tag(summarize):
    unknown, cnn = summarize(STORY)["scores"], summarize(STORY, source="cnn")["scores"]
    assert summarize(STORY, source="parish-newsletter")["scores"] == unknown != cnn
    assert summarize({"text": STORY, "source": "CNN"}, source="guardian")["scores"] == cnn


def test_treebank_escapes_and_case_do_not_matter(summarize):
    raw = ["He said “we didn’t win” (again).", LAW]
    escaped = ["he said `` we did n't win '' -lrb- again -rrb- .", LAW.lower()]
    assert summarize({"sentences": raw})["scores"] == summarize({"sentences": escaped})["scores"]


def test_a_domain_summary_is_not_padded(summarize_domain):
    assert texts(summarize_domain(MIXED, domain="law")) == [LAW]
    assert len(texts(summarize_domain(MIXED, domain="law", exact=True))) == 4


def test_with_no_sentence_in_the_domain_the_nearest_is_returned(summarize_domain):
    with pytest.warns(DomainLensWarning, match="'military'"):
        assert len(texts(summarize_domain(f"{HEALTH} {BUSINESS}", domain="military"))) == 1


def test_the_only_medical_paragraph_on_page_200_is_found(summarize_domain):
    medical = [HEALTH, "Surgeons say that the vaccine prevents the disease in most children."]
    result = summarize_domain(f"{filler(10_000)}\n\n{' '.join(medical)}", domain="health")
    assert texts(result) == medical


def test_an_unknown_domain_lists_the_known_ones(summarize_domain):
    with pytest.raises(ValueError, match=r"'sport'.*business, government, health"):
        summarize_domain(MIXED, domain="sport")


def test_the_demo_keeps_its_lead(summarize):
    sample = (Path(__file__).parents[2] / "examples/sample.txt").read_text(encoding="utf-8")
    assert summarize(sample, num_sentences=2)["sentences"][0]["index"] == 0


def test_a_conclusion_is_preferred_and_a_reference_is_never_chosen(summarize):
    finding = "Early warnings saved the port from worse damage."
    entry = "Smith, J. and Lee, A. 2019. Storms that closed the port of Varn. Harbour Review."
    report = f"{STORY}\n{{}}\n\n{finding}\n\nReferences\n\n{entry}"
    assert finding in texts(summarize(report.format("Conclusion")))
    assert finding not in texts(summarize(report.format("Background")))
    assert texts(summarize(report.format("Conclusion"), ratio=1))[-1] == finding
