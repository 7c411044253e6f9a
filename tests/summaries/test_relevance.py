import numpy as np
import pytest

from domainlens import DomainLensWarning
from domainlens.processing.document import Document
from domainlens.summaries.pool import Pool
from domainlens.summaries.relevance import domain_focus


def candidates(scores, words=()):
    text = [f"The council approved bridge number {at} on Monday." for at in range(len(scores))]
    pool, cosines = Pool([Document.from_sentences(text)]), np.zeros((len(scores), len(words)))
    return domain_focus(pool, "pets", np.array(scores), [*words], cosines).candidates


def test_a_sentence_that_only_touches_on_a_trained_domain_is_left_out():
    assert candidates([0.9, 0.5, 0.2, -0.1, -0.8, -0.8, -0.8, -0.9, -0.9]) == [0, 1]


def test_a_described_domain_is_judged_against_the_rest_of_its_text():
    scores = [0.2, -0.1, -0.5, -0.8, -0.8, -0.9, -0.9]
    assert candidates(scores, ["pets"]) == [0, 1]
    assert candidates(scores) == [0]


def test_a_described_domain_that_no_sentence_is_in_says_so():
    with pytest.warns(DomainLensWarning, match="No sentence is in the domain 'pets'"):
        assert candidates([-0.2, -0.1, -0.8, -0.8, -0.9], ["pets"]) == [1]
