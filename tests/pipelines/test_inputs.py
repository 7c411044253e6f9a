"""Whatever a caller passes, all three pipelines take alike."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from datasets import Dataset
from hypothesis import example, given, settings
from hypothesis import strategies as st
from toys import BUSINESS, HEALTH, LAW

from domainlens.processing.document import as_document

pytestmark = pytest.mark.filterwarnings("ignore::domainlens.DomainLensWarning")

TEXTS = [HEALTH, LAW, BUSINESS]
ODD = "Plan A\xa0. Ne\u200bxt\u3000caf\u0065\u0301 😀\x00 \ud83d [SEP] end.\r\n\ufeff医生。"
FRAGMENTS = [
    ". ",
    "\n",
    "\n\n",
    "\r\n",
    '"',
    "“",
    "Dr. ",
    "- ",
    "```",
    "court ",
    "。",
    "医生",
    "1. ",
]
ANY_TEXT = st.lists(
    st.text(st.characters(exclude_categories=()), max_size=12) | st.sampled_from(FRAGMENTS),
    max_size=30,
).map("".join)
QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.fixture(params=["detect", "summarize", "summarize_domain"])
def pipe(request):
    return request.getfixturevalue(request.param)


def first_sentences(results):
    return [result["sentences"][0]["text"] for result in results]


@pytest.mark.parametrize(
    "collect",
    [
        list,
        tuple,
        np.array,
        lambda texts: pd.Series(texts, index=[2, 0, 1]),
        lambda texts: pd.DataFrame({"text": texts}),
        lambda texts: Dataset.from_dict({"text": texts})["text"],
        lambda texts: Dataset.from_dict({"text": texts}),
        lambda texts: [{"sentences": [text]} for text in texts],
    ],
)
def test_a_collection_gives_a_list_in_order(pipe, collect):
    results = pipe(collect(TEXTS), batch_size=2)
    assert isinstance(results, list)
    assert first_sentences(results) == TEXTS


def test_no_documents_give_no_results(pipe):
    assert pipe([]) == []


def test_a_generator_is_consumed_lazily(pipe):
    taken = []
    results = pipe(taken.append(text) or text for text in itertools.cycle(TEXTS))
    assert taken == []
    assert first_sentences([next(results)]) == taken == [HEALTH]
    assert first_sentences(itertools.islice(results, 5)) == (TEXTS * 2)[1:]


@pytest.mark.parametrize("empty", ["", " \n\t", "... !?", {"sentences": []}, {"sentences": [""]}])
def test_a_text_with_no_words_gives_an_empty_result_in_its_place(pipe, empty):
    before, result, after = pipe([HEALTH, empty, LAW])
    assert result.keys() == before.keys()
    assert not any(result.values())
    assert first_sentences([before, after]) == [HEALTH, LAW]


@pytest.mark.parametrize("wrong", [None, math.nan, b"bytes", 3])
def test_a_value_that_is_not_text_is_named_by_position_and_type(pipe, wrong):
    with pytest.raises(ValueError, match=f"Document 1 is of type {type(wrong).__name__}"):
        pipe([HEALTH, wrong])
    with pytest.raises(ValueError, match=f"Document 0 is of type {type(wrong).__name__}"):
        pipe(wrong)


def test_a_dict_without_text_lists_its_keys(pipe):
    with pytest.raises(ValueError, match="'body'"):
        pipe({"body": HEALTH})


def test_a_document_over_the_limit_is_refused_with_the_option_that_raises_it(pipe):
    with pytest.raises(ValueError, match=r"10,000,000 characters.*max_characters"):
        pipe("a" * 10_000_001)
    with pytest.raises(ValueError, match="Document 1 is over the limit of 20 "):
        pipe(["Short.", HEALTH], max_characters=20)
    assert len(pipe([HEALTH] * 3, max_characters=len(HEALTH))) == 3


@QUICK
@given(ANY_TEXT)
@example(ODD)
def test_spans_are_exact_and_complete_and_scores_in_range(detect, text):
    result = detect(text, level="word")
    words = [word for sentence in result["sentences"] for word in sentence["words"]]
    for spans in (result["sentences"], words):
        edges = [0, *(edge for span in spans for edge in (span["start"], span["end"])), len(text)]
        assert edges == sorted(edges)
        assert all(span["text"] == text[span["start"] : span["end"]] != "" for span in spans)
        between = "".join(text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        assert not any(character.isalpha() for character in between)
        assert all(-1 <= score <= 1 for one in (result, *spans) for score in one["scores"].values())


@QUICK
@given(ANY_TEXT)
@example(ODD)
def test_a_summary_is_a_subsequence_of_the_sentences(summarize, summarize_domain, text):
    spans = as_document(text).with_whole_quotations().spans
    for result in (summarize(text), summarize_domain(text, domain="law")):
        remaining = iter(spans)
        assert all((one["start"], one["end"]) in remaining for one in result["sentences"])
        assert bool(result["sentences"]) == bool(spans)
        assert len(result["scores"]) == len(spans)
        assert all(0 <= score <= 1 for score in result["scores"])
