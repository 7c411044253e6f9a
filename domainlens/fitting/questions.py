"""Choose the texts whose labels would teach a linear scorer the most.

This is transductive experimental design: each choice is the text whose label would most lower a
ridge regression's variance over all the texts. Asking where the model is least sure does no
better than chance, since those texts are unclear to a person too.
"""

import numpy as np

# The variance of a label, beside 1 for each weight. The higher, the more typical the texts chosen.
_NOISE = 10.0
# Added to a text's best score, from -1 to 1, to give how much it matters to get that text right.
_LIFT = 1.2


def most_instructive(vectors: np.ndarray, scores: np.ndarray, count: int) -> list[int]:
    """Rows, best first, given unit `vectors` [texts, width] and `scores` [texts, domains]."""
    # Each domain matters as much as any other, so that a rare one is asked about too.
    best = scores.argmax(axis=1)
    weights = ((scores.max(axis=1) + _LIFT) / np.bincount(best)[best]).astype(np.float32)
    # A text's covariance with all the others is its row of `open_part`, times their vectors.
    open_part = vectors.copy()
    reach = open_part @ (vectors.T * weights @ vectors)
    chosen: list[int] = []
    for _ in range(min(count, len(vectors))):
        variances = np.einsum("ij,ij->i", open_part, vectors) + _NOISE
        gains = np.einsum("ij,ij->i", open_part, reach) / variances
        gains[chosen] = -np.inf
        chosen.append(at := int(gains.argmax()))
        explained = (vectors @ open_part[at] / variances[at])[:, None]
        reach -= explained * reach[at]
        open_part -= explained * open_part[at]
    return chosen
