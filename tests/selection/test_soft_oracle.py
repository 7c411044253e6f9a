import numpy as np
import pytest

from domainlens.metrics.rouge import rouge
from domainlens.selection.oracle import soft_oracle

SENTENCES = ["dogs bark", "cats sleep all day", "cats sleep all night", "birds sing", "no"]
SUMMARY = "cats sleep all day\nbirds sing"


def test_a_cold_oracle_is_the_best_summary():
    assert soft_oracle(SENTENCES, SUMMARY, 2, 1e-3) == pytest.approx([0, 1, 0, 1, 0])


def test_summaries_are_weighted_by_their_rouge():
    scores = [rouge(sentence, SUMMARY) for sentence in SENTENCES]
    weights = np.exp([(one["rouge1"] + one["rouge2"]) / 100 / 0.5 for one in scores])
    assert soft_oracle(SENTENCES, SUMMARY, 1, 0.5) == pytest.approx(weights / weights.sum())
    assert soft_oracle(SENTENCES, SUMMARY, 2, 0.5).sum() == pytest.approx(2)


def test_a_summary_that_shares_no_word_gives_no_labels():
    assert not soft_oracle(SENTENCES, "fish swim", 0, 0.1).any()
