import random

import numpy as np
import pytest
from toys import BUSINESS, HEALTH, LAW, MILITARY

from domainlens import DomainLensWarning, InputError
from domainlens.processing.document import as_document
from domainlens.summaries.budget import Budget
from domainlens.summaries.consensus import summarize_together

REVIEWS = [
    "My cousin recommended a shop in Lisbon. The battery drains within two hours.",
    "",
    "The battery drains far too quickly. The screen looks bright and sharp.",
    "Delivery came on a rainy Tuesday. Within two hours the battery drains.",
    "The screen is sharp and bright outdoors. The battery drains overnight too.",
    "The screen looks sharp in photos. Grandma prefers her old typewriter.",
]


def test_what_many_texts_say_is_said_once_each(summarize):
    first, second = summarize({"texts": REVIEWS}, num_sentences=2)["summary_text"].splitlines()
    assert "battery" in first
    assert "screen" in second


def test_a_rewording_is_left_out_even_with_room_to_spare(summarize):
    assert summarize({"texts": REVIEWS}, num_sentences=20)["summary_text"].count("two hours") == 1


def test_each_sentence_names_its_text_and_empty_texts_keep_their_place(summarize):
    result = summarize({"texts": REVIEWS})
    assert [len(scores) for scores in result["scores"]] == [2, 0, 2, 2, 2, 2]
    assert len(result["sentences"]) == 3
    for one in result["sentences"]:
        assert REVIEWS[one["document"]][one["start"] : one["end"]] == one["text"]
        assert result["scores"][one["document"]][one["index"]] == one["score"]


@pytest.mark.parametrize("options", [{}, {"query": "screen"}])
def test_the_order_of_the_texts_does_not_matter(summarize, options):
    orders = [random.Random(seed).sample(REVIEWS, len(REVIEWS)) for seed in range(4)]
    results = summarize([{"texts": texts} for texts in orders], **options)
    assert len({result["summary_text"] for result in results}) == 1


def test_many_texts_for_a_query_or_a_domain(summarize, summarize_domain):
    lines = summarize({"texts": REVIEWS}, query="How is the screen?")["summary_text"].splitlines()
    assert {"screen" in line for line in lines} == {True}
    result = summarize_domain({"texts": [HEALTH, "", f"{MILITARY} {LAW}", BUSINESS]}, domain="law")
    assert [(one["document"], one["text"]) for one in result["sentences"]] == [(2, LAW)]
    with pytest.warns(DomainLensWarning, match="No sentence answers"):
        summarize({"texts": REVIEWS}, query="volcanic eruptions")


@pytest.mark.parametrize("texts", [[], ["", " "]])
def test_no_words_give_an_empty_summary(summarize, texts):
    scores = [[] for _ in texts]
    assert summarize({"texts": texts}) == {"summary_text": "", "sentences": [], "scores": scores}


def test_bad_collections_are_refused(summarize, summarize_domain):
    with pytest.raises(InputError, match="must be a list of strings"):
        summarize({"texts": HEALTH})
    with pytest.raises(InputError, match="Document 1 is of type int"):
        summarize({"texts": [HEALTH, 3]})
    with pytest.raises(InputError, match="one text at a time"):
        summarize_domain({"texts": [HEALTH]}, domain="health", exact=True)


def test_a_row_with_a_text_is_not_a_collection(summarize):
    assert summarize({"text": HEALTH, "texts": [LAW]})["summary_text"] == HEALTH


def test_given_relevance_needs_no_model():
    documents = [as_document(text) for text in REVIEWS]
    screens = [np.array(["screen" in one for one in text.sentences]) - 0.5 for text in documents]
    [(number, index)] = summarize_together(documents, Budget(1), screens)
    assert "screen" in documents[number].sentences[index]
    assert summarize_together(documents, Budget(1), [one - 1 for one in screens]) == []
