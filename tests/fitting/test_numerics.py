"""The shortcuts that fitting takes give what the long way would."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge

from domainlens.fitting.calibration import calibrate
from domainlens.fitting.geometry import coherence, neighbour_means, unit
from domainlens.fitting.prototypes import Prototypes
from domainlens.fitting.ridge import regress

RNG = np.random.default_rng(0)
VECTORS = unit(RNG.standard_normal((30, 5), np.float32))


def test_a_left_out_prediction_is_that_of_a_fit_without_the_text():
    terms = sparse.random_array((30, 7), density=0.3, format="csr", dtype=np.float32)
    targets, weights = RNG.random((30, 2), np.float32), RNG.random(30, np.float32) + 0.1
    features = np.column_stack([VECTORS, terms.toarray(), np.ones(30)])
    others = Ridge(fit_intercept=False).fit(features[1:], targets[1:], weights[1:])
    found = regress(VECTORS, terms, targets, weights).left_out[:1]
    np.testing.assert_allclose(found, others.predict(features[:1]), atol=1e-4)


def test_a_left_out_cosine_is_to_the_direction_without_the_text():
    pull = RNG.random((30, 2), np.float32)
    found = Prototypes(pull.T @ VECTORS, pull).left_out_cosines(VECTORS)[0]
    np.testing.assert_allclose(found, unit(pull[1:].T @ VECTORS[1:]) @ VECTORS[0], atol=1e-5)


def test_each_domain_gets_its_own_threshold():
    labels = (RNG.random((4000, 2)) < 0.3).astype(np.float32)
    scores = labels * 0.2 + np.float32([0.0, 0.5]) + 0.05 * RNG.random((4000, 2), np.float32)
    found = calibrate(scores, labels, np.ones(4000, np.float32))
    assert found.rivalry == 0
    assert ((scores > found.thresholds) == labels).all()


def test_neighbours_are_averaged():
    np.testing.assert_allclose(neighbour_means(VECTORS) @ np.ones(30), 1, atol=1e-6)


def test_coherence_is_one_within_like_groups_and_near_zero_among_unlike():
    values = RNG.standard_normal((900, 4))
    assert np.isclose(coherence(values[:300].repeat(3, axis=0), np.full(300, 3)), 1)
    assert abs(coherence(values, np.full(300, 3))) < 0.1
