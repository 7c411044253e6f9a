from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score

from domainlens.errors import InputError

from paper_tools.intervals import (
    Interval,
    across_seeds,
    bootstrap,
    label_counts,
    macro_f1,
)
from paper_tools.word_f1 import word_counts, word_f1


def test_the_interval_agrees_with_scipy():
    generator = np.random.default_rng(0)
    samples = generator.exponential(size=200), generator.normal(size=80)

    def gap(first, second):
        return first.mean() - second.mean()

    ours = bootstrap(gap, *samples, trials=3000)
    theirs = stats.bootstrap(samples, gap, n_resamples=3000, method="percentile", random_state=1)
    assert ours.value == gap(*samples)
    assert (ours.low, ours.high) == pytest.approx(theirs.confidence_interval, abs=0.03)


def test_columns_stay_paired():
    pairs = np.arange(50)[:, None] + np.array([1, 0])
    gap = bootstrap(lambda rows: (rows[:, 0] - rows[:, 1]).mean(), pairs)
    assert gap == Interval(1, 1, 1)
    assert f"{gap:+.1f}" == "+1.0 [+1.0, +1.0]"


def test_seeds_alone_give_students_interval():
    figures = np.array([1.0, 2.5, 4.0, 3.0])
    found = across_seeds(np.mean, np.tile(figures, (30, 1)))
    expected = stats.ttest_1samp(figures, 0).confidence_interval()
    assert (found.value, found.low, found.high) == pytest.approx((2.625, *expected))


@pytest.mark.parametrize("seeds", [1, 3])
def test_seeds_that_agree_leave_the_bootstraps_interval(seeds):
    values = np.random.default_rng(0).exponential(size=50)
    found = across_seeds(np.mean, np.tile(values[:, None], seeds))
    assert astuple(found) == pytest.approx(astuple(bootstrap(np.mean, values)))


def test_the_margins_of_documents_and_seeds_add_in_quadrature():
    documents, seeds = np.random.default_rng(0).normal(size=(40, 1)), np.array([[-0.1, 0, 0.1]])
    apart = [across_seeds(np.mean, one) for one in (documents, seeds)]
    together = across_seeds(np.mean, documents + seeds)
    margins = [one.high - one.value for one in apart]
    assert together.high - together.value == pytest.approx(np.linalg.norm(margins))


def test_an_empty_sample_is_refused():
    with pytest.raises(InputError, match="empty"):
        bootstrap(np.mean, np.array([]))


def test_macro_f1_of_counts_agrees_with_scikit_learn():
    found, wanted = np.random.default_rng(0).random((2, 10, 6, 4)) < 0.3
    wanted[..., 3] = False
    domains = np.array(list("abcd"))
    counts = [
        label_counts(*([set(domains[row]) for row in side] for side in document), domains)
        for document in zip(found, wanted, strict=True)
    ]
    expected = f1_score(
        wanted.reshape(-1, 4), found.reshape(-1, 4), labels=[0, 1, 2], average="macro"
    )
    assert macro_f1(np.array(counts)) == pytest.approx(100 * expected)


def test_word_f1_averages_over_words():
    first = word_counts([["a", "b"], ["a"], []], [["a"], [], []])
    second = word_counts([[], ["b"]], [["a"], ["a", "b"]])
    precision, recall = (0.5 + 0 + 1) / 3, (1 + 0 + 0.5) / 3
    assert word_f1(np.array([first, second])) == pytest.approx(200 / (1 / precision + 1 / recall))
    assert word_f1(first[None]) == pytest.approx(40)
    assert word_f1(word_counts([[]], [["a"]])[None]) == 0
