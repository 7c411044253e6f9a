import warnings

import pytest
from toys import BUSINESS, HEALTH, LAW, MIXED, STORY
from transformers import pipeline

from domainlens import DomainLensWarning, InputError, checkpoint

LEASE = """\
1. Rent

The tenant pays 900 pounds on the first day of each month. Late payments carry interest of four \
percent a year.

2. Repairs

The landlord keeps the roof and the boiler in good order. Okonkwo Ltd services the lift in May.

3. Termination

Either party may terminate the agreement with two months of written notice.

4. Pets

Small animals may live in the flat with written consent. The tenant pays for any damage to carpets.
"""
MEETING = """\
Ann: Okay, thank you. What channel am I on?
Bob: Yeah, okay. The supplier raised the price of the casing by twenty percent.
Ann: Mm-hmm, right. We should move the launch of the remote control to October.
Bob: Yeah, I think so, you know.
"""


@pytest.mark.parametrize(
    ("query", "answer", "section"),
    [
        ("When can they end the contract?", "Either party may terminate", "3. Termination"),
        ("Okonkwo", "Okonkwo Ltd", "2. Repairs"),
        ("What does section 4 say?", "Small animals", "4. Pets"),
        ("rent", "The tenant pays 900", "1. Rent"),
    ],
)
def test_a_query_is_answered_by_meaning_name_number_or_heading(summarize, query, answer, section):
    with warnings.catch_warnings(action="error"):
        [sentence] = summarize(LEASE, query=query, num_sentences=1)["sentences"]
    assert sentence["text"].startswith(answer)
    assert sentence["section"] == section


def test_an_answer_is_not_padded(summarize):
    result = summarize(LEASE, query="Okonkwo", num_sentences=5)
    assert [one["score"] for one in result["sentences"]] == [max(result["scores"])]


def test_a_query_that_nothing_answers_says_so(summarize):
    with pytest.warns(DomainLensWarning, match="No sentence answers 'Who won the world cup"):
        result = summarize(LEASE, query="Who won the world cup?")
    assert (len(result["sentences"]), result["answered"]) == (1, False)
    assert max(result["scores"]) < 0.5


def test_a_paraphrase_that_is_missed_is_doubted_and_not_denied(summarize):
    with pytest.warns(DomainLensWarning, match="No sentence clearly answers"):
        result = summarize(LEASE, query="Can I have a dog?")
    assert not result["answered"]
    assert result["summary_text"].startswith("Small animals")


def test_a_domain_says_whether_the_text_has_it(summarize_domain):
    assert summarize_domain(MIXED, domain="law")["answered"] is True
    assert summarize_domain(MIXED, domain="law", exact=True)["answered"] is True
    assert summarize_domain(MIXED, domains=["medicine"])["answered"] is True
    assert "answered" not in summarize_domain(MIXED)
    with pytest.warns(DomainLensWarning, match="No sentence is in the domain 'astronomy'"):
        assert summarize_domain(MIXED, domains=["astronomy"])["answered"] is False


def test_a_heading_brings_its_sentences_into_a_domain(summarize_domain):
    summary = summarize_domain(LEASE, domains=["pets"])["summary_text"]
    assert "Small animals" in summary
    assert "900 pounds" not in summary


def test_when_the_best_sentence_does_not_fit_it_says_so(summarize):
    long = f"The landlord accepts no liability for flood damage{', however caused' * 10}."
    text = f"{long} Liability for flood repairs is capped. {HEALTH}"
    with pytest.warns(DomainLensWarning, match="has 28 words, so a summary of 20 leaves it out"):
        result = summarize(text, query="liability for flood damage", max_words=20)
    assert result["summary_text"] == "Liability for flood repairs is capped."


@pytest.mark.parametrize("query", ["", "  ", "?", 7, ["rent"]])
def test_an_empty_query_is_refused(summarize, query):
    with pytest.raises(InputError, match="query must be a question or a phrase"):
        summarize(LEASE, query=query)


def test_a_query_with_a_domain_is_refused(summarize, summarize_domain):
    for task in (summarize, summarize_domain):
        with pytest.raises(InputError, match="a query or a domain, not both"):
            task(MIXED, query="lawsuit", domain="law")


def test_a_query_on_an_empty_text_gives_an_empty_summary(summarize):
    assert summarize("", query="rent") == {
        "summary_text": "",
        "sentences": [],
        "scores": [],
        "answered": False,
    }


def test_a_meeting_keeps_its_speakers_and_drops_its_small_talk(summarize):
    result = summarize(MEETING, num_sentences=2)
    assert result["summary_text"].splitlines() == [
        "Bob: The supplier raised the price of the casing by twenty percent.",
        "Ann: We should move the launch of the remote control to October.",
    ]
    assert [one["speaker"] for one in result["sentences"]] == ["Bob", "Ann"]


def test_a_speakers_name_is_given_once_and_counts_toward_the_length(summarize):
    text = f"Ann Lee: {HEALTH} {LAW}\nBob: Okay.\nAnn Lee: Right."
    assert summarize(text, max_words=29)["summary_text"] == f"Ann Lee: {HEALTH}\nAnn Lee: {LAW}"
    assert len(summarize(text, max_words=28)["sentences"]) == 1


def test_the_sentence_that_says_what_the_subject_is_comes_first(summarize):
    opening = "Varn is a small northern port."
    assert summarize(f"{opening} {STORY}", num_sentences=2)["summary_text"].startswith(opening)


@pytest.mark.parametrize("limit", [25, 40, 64])
def test_max_tokens_is_counted_by_the_callers_tokenizer(summarize, summarize_domain, limit):
    tokenizer = summarize.processor.tokenizer
    for task in (summarize, summarize_domain):
        summary = task(STORY, max_tokens=limit, tokenizer=tokenizer)["summary_text"]
        assert limit / 2 < len(tokenizer.encode(summary)) <= limit


class Characters:
    encode = staticmethod(list)


def test_max_tokens_counts_line_breaks_and_is_never_exceeded():
    model = checkpoint("summarizer-fast")
    trim = pipeline("extractive-summarization", model, tokenizer=Characters(), max_tokens=20)
    assert len(trim(f"{HEALTH} {LAW}", max_tokens=len(HEALTH) + len(LAW))["sentences"]) == 1
    with pytest.warns(DomainLensWarning, match="20 tokens, so the summary is empty"):
        assert trim(HEALTH)["summary_text"] == ""


@pytest.mark.parametrize("tokenizer", [None, "gpt2"])
def test_max_tokens_needs_a_tokenizer(summarize, tokenizer):
    with pytest.raises(InputError, match="max_tokens needs tokenizer="):
        summarize(STORY, max_tokens=20, tokenizer=tokenizer)


def test_only_the_best_sentence_may_bring_context_from_outside_the_domain(summarize_domain):
    leaning = "It was then sued, and its lawyers appealed to the judge."
    assert summarize_domain(f"{BUSINESS} {leaning}", domain="law")["summary_text"].splitlines() == [
        BUSINESS,
        leaning,
    ]
    assert summarize_domain(f"{BUSINESS} {leaning} {LAW}", domain="law")["summary_text"] == LAW


def test_a_speaker_is_spelt_one_way_on_every_line(summarize):
    text = f"#Person1#: {HEALTH} {LAW}\n#Person2#: Okay.\n#Person1#: Right."
    summary = summarize(text, num_sentences=2)["summary_text"]
    assert summary == f"#Person1#: {HEALTH}\n#Person1#: {LAW}"
