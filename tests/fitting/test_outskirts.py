import numpy as np

from domainlens.fitting.outskirts import outskirts


def test_only_what_is_clearly_near_one_domain_joins_it():
    names = np.eye(4, dtype=np.float32)[:2]
    cores = [[1, 0, 0, 0], [0, 1, 0, 0]] * 5
    near, between, apart = [0.6, 0, 0.8, 0], [0.5, 0.5, 0, 0.7], [0, 0, 0, 1]
    vectors = np.array([*cores, near, between, apart], np.float32)
    shares = np.array([[1, 0], [0, 1]] * 5 + [[0.25, 0], [0, 0], [0, 0]], np.float32)
    assert outskirts(vectors, names, shares).tolist() == [[0, 0]] * 10 + [[0.75, 0], [0, 0], [0, 0]]
