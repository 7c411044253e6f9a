import math

import numpy as np
import pytest
from scipy.special import softmax

from domainlens.summaries.bm25 import bm25_factors
from domainlens.summaries.detrank import detrank, paper_detrank

SENTENCES = ["a b c", "a d d", "b d e f", "c e", "f g h", "g i", "x y"]
SCORES = np.array([0.9, -0.5, 0.1, 0.4, -1.0, 0.0, 0.7])
SALIENCE = np.array([0.1, 0.3, 0.1, 0.2, 0.1, 0.1, 0.1])


def okapi(sentences):
    bags = [sentence.split() for sentence in sentences]
    mean_length = sum(map(len, bags)) / len(bags)

    def weight(term, bag):
        holders, count = sum(term in other for other in bags), bag.count(term)
        idf = math.log((len(bags) - holders + 0.5) / (holders + 0.5))
        return idf * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * len(bag) / mean_length))

    return np.array([[sum(weight(term, bag) for term in query) for bag in bags] for query in bags])


def stationary(edges, restarts):
    """Eq. 22's matrix, solved for its eigenvector."""
    edges = edges - np.diag(edges.diagonal())
    rows = [row / row.sum() if row.any() else restarts for row in edges]
    values, vectors = np.linalg.eig((0.3 * restarts + 0.7 * np.array(rows)).T)
    vector = vectors[:, values.real.argmax()].real
    return vector / vector.sum()


def test_the_factors_multiply_to_okapi_bm25():
    queries, matches = bm25_factors(SENTENCES)
    np.testing.assert_allclose((queries @ matches.T).toarray(), okapi(SENTENCES))


def test_the_sparse_walk_equals_the_dense_one():
    expected = stationary(okapi(SENTENCES), softmax(8 * (SCORES + 1) / 1.9))
    np.testing.assert_allclose(detrank(SENTENCES, SCORES), expected, atol=1e-8)


def test_no_domain_is_textrank():
    expected = stationary(okapi(SENTENCES), np.full(7, 1 / 7))
    np.testing.assert_allclose(detrank(SENTENCES), expected, atol=1e-8)


def test_the_papers_form_weights_by_salience_and_prunes_the_unreachable():
    signal = (SCORES * SALIENCE)[:6]
    expected = stationary(okapi(SENTENCES)[:6, :6], softmax((signal + 0.15) / 0.24))
    np.testing.assert_allclose(
        paper_detrank(SENTENCES, SCORES, SALIENCE), [*expected, 0], atol=1e-8
    )


@pytest.mark.parametrize("sentences", [["one"], ["a b", "c d"], ["a a", "a b"]])
def test_a_graph_without_edges_is_uniform(sentences):
    assert detrank(sentences) == pytest.approx(1 / len(sentences))


def test_chinese_sentences_are_linked_by_their_words():
    queries, matches = bm25_factors(
        ["医生治疗病人", "法院作出判决", "病人感谢护士", "天气很好", "股票上涨"]
    )
    graph = (queries @ matches.T).toarray()
    assert graph[0, 2] > 0
    assert graph[0, 1] == 0
