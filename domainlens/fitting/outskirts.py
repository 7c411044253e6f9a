"""Give a broad domain the sentences on its outskirts.

Adaptation finds each domain's core, and the cores come out about equal in size. In reviews of
restaurants, "food" is then left without the pizzas and the desserts, which pass for topics that
nobody named. Unlike such topics, they are clearly nearer to one domain than to any other.
"""

import numpy as np

from .geometry import unit

# A domain's direction is its name, and its core, which counts for this many names.
_CORE_WORTH = 4
# A sentence needs this cosine to that direction, and this lead over the next domain.
_LEAST_COSINE, _LEAST_LEAD = 0.2, 0.05


def outskirts(vectors: np.ndarray, names: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """[texts, domains], to add to `shares`: what is unclaimed of each text, for its domain.

    The texts are not centred here, because centring takes away the most from the largest domain.
    """
    vectors = unit(vectors)
    cores = unit(shares.T @ (vectors - vectors.mean(axis=0)))
    cosines = vectors @ unit(names + _CORE_WORTH * cores).T
    second = np.sort(np.pad(cosines, [(0, 0), (1, 0)]))[:, [-2]]
    is_near = (cosines > np.maximum(_LEAST_COSINE, second + _LEAST_LEAD)) & shares.any(axis=0)
    return is_near * (1 - shares.sum(axis=1, keepdims=True)).clip(min=0)
