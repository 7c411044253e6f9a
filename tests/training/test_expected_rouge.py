from itertools import combinations

import numpy as np
import pytest
import torch
from toys import TINY_SUMMARIZER, summarized_documents
from transformers import pipeline

from domainlens import train_summarizer
from domainlens.errors import InputError
from domainlens.metrics.rouge import rouge
from domainlens.training.expected_rouge import expected_rouge, extract_rewards

SENTENCES = ["dogs bark", "cats sleep all day", "cats sleep all night", "birds sing", "no"]
SUMMARY = "birds sing\ncats sleep all day"


def expectation(documents, logits, size):
    rewards = np.stack([extract_rewards(one, SUMMARY, size) for one in documents])
    lengths = torch.tensor([len(one) for one in documents])
    return expected_rouge(logits, lengths, torch.from_numpy(rewards), size)


@pytest.mark.parametrize("size", [1, 2, 3])
def test_each_extract_counts_by_the_sum_of_its_logits(size):
    logits, extracts = torch.tensor([0.5, -1, 2, 0, 1]), [*combinations(range(5), size)]
    chances = torch.stack([logits[list(one)].sum() for one in extracts]).softmax(0)
    found = expectation([SENTENCES], logits, size)
    wanted = 0
    for chance, extract in zip(chances.tolist(), extracts, strict=True):
        words = sum(len(SENTENCES[at].split()) for at in extract)
        # The oracle counts no bigram that spans two sentences of an extract.
        bigrams = (3 if 1 in extract else 2 * (2 in extract)) + (3 in extract)
        rouge1 = rouge("\n".join(SENTENCES[at] for at in extract), SUMMARY)["rouge1"] / 100
        wanted += chance * (rouge1 + 2 * bigrams / (5 + words - size))
    assert found.item() == pytest.approx(wanted)


def test_a_sentence_that_repeats_a_chosen_one_is_pushed_down():
    logits = torch.tensor([0.0, 9, 0, 0, 0], requires_grad=True)
    expectation([SENTENCES], logits, 2).backward()
    assert logits.grad[2] < 0 < logits.grad[3]


def test_short_documents_and_late_sentences_take_no_part():
    logits = torch.zeros(1 + 25, requires_grad=True)
    expectation([SENTENCES[3:4], SENTENCES * 5], logits, 2).backward()
    assert logits.grad.ne(0).tolist() == [False] + [True] * 20 + [False] * 5


@pytest.mark.parametrize("preset", ["paper-basic", "paper-meta"])
def test_a_summarizer_learns_by_its_rouge_alone(tmp_path, monkeypatch, preset):
    monkeypatch.setattr("domainlens.training.objectives.oracle_labels._LABEL_WEIGHT", 0)
    topics = [("alpha", "sea"), ("beta", "sea")]
    options = TINY_SUMMARIZER | {"epochs": 3, "batch_size": 16, "learning_rate": 5e-3}
    rows, test = summarized_documents(300, topics=topics), summarized_documents(40, 1, topics)
    train_summarizer(rows, tmp_path, preset=preset, rouge_sentences=1, validations=0, **options)
    results = pipeline("extractive-summarization", model=tmp_path)(test, num_sentences=1)
    pairs = zip(results, test, strict=True)
    assert sum(result["summary_text"] == row["summary"] for result, row in pairs) >= 36


@pytest.mark.parametrize("size", [-1, 5])
def test_a_length_out_of_range_is_refused(tmp_path, size):
    with pytest.raises(InputError, match="rouge_sentences must be between 0 and 4"):
        train_summarizer(summarized_documents(4), tmp_path, rouge_sentences=size)
