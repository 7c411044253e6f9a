"""Ridge regression on a text's vector and its terms, with exact leave-one-out predictions."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy import sparse

_PENALTY = 1.0
# Rows at a time, so that no array has a row for every text and a column for every term.
_CHUNK = 2048


@dataclass(frozen=True)
class Regression:
    """
    Attributes:
        vector_weights, term_weights, bias: [width, domains], [terms, domains], [domains].
        left_out: [texts, domains], what each text would get from a fit to all the others.
    """

    vector_weights: np.ndarray
    term_weights: np.ndarray
    bias: np.ndarray
    left_out: np.ndarray


def regress(
    vectors: np.ndarray, terms: sparse.csr_array, targets: np.ndarray, weights: np.ndarray
) -> Regression:
    dense = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
    width = dense.shape[1]
    heavy_dense, heavy_terms = dense * weights[:, None], sparse.diags_array(weights) @ terms
    across = heavy_terms.T @ dense
    gram = np.block(
        [[heavy_dense.T @ dense, across.T], [across, (heavy_terms.T @ terms).toarray()]]
    )
    gram[np.diag_indices_from(gram)] += _PENALTY
    factor = torch.linalg.cholesky(torch.from_numpy(gram))
    inverse = torch.cholesky_inverse(factor).contiguous().numpy()
    solution = inverse @ np.vstack([heavy_dense.T @ targets, heavy_terms.T @ targets])

    leverage = np.empty(len(dense), np.float32)
    term_inverse = np.ascontiguousarray(inverse[width:, width:])
    mixed = dense @ inverse[:width, :width] + 2 * (terms @ inverse[width:, :width])
    for start in range(0, len(dense), _CHUNK):
        rows = terms[start : start + _CHUNK]
        leverage[start : start + _CHUNK] = (rows * (rows @ term_inverse)).sum(axis=1)
    leverage = (weights * (leverage + (mixed * dense).sum(axis=1)))[:, None]
    fitted = dense @ solution[:width] + terms @ solution[width:]
    left_out = (fitted - leverage * targets) / (1 - leverage)
    return Regression(solution[: width - 1], solution[width:], solution[width - 1], left_out)
