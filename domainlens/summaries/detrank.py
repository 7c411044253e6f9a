"""DetRank (Eqs. 19-22): a walk over a document's sentences that restarts on a domain's.

With no domain scores the restarts are uniform, which is TextRank.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import softmax

from .bm25 import bm25_factors

PHI = 0.3
# Eq. 21 lets no sentence outweigh another by more than e. This multiplies its exponent.
_SHARPNESS = 8.0
_SMALLEST_EDGE = 1e-3
_TOLERANCE = 1e-10


def detrank(sentences: Sequence[str], domain_scores: np.ndarray | None = None) -> np.ndarray:
    """Each sentence's share of the walk, in linear time: the graph itself is never built."""
    queries, matches = bm25_factors(sentences)
    loops = queries.multiply(matches).sum(axis=1)
    degrees = queries @ matches.sum(axis=0) - loops
    inverse = np.divide(1, degrees, out=np.zeros_like(degrees), where=degrees > 1e-9)
    by_term = queries.T.tocsr()

    def follow_edges(mass: np.ndarray) -> np.ndarray:
        leaving = mass * inverse
        return matches @ (by_term @ leaving) - loops * leaving

    signal = np.zeros(len(sentences)) if domain_scores is None else domain_scores
    return _stationary(follow_edges, _restarts(signal, _SHARPNESS))


def paper_detrank(
    sentences: Sequence[str],
    domain_scores: np.ndarray | None = None,
    salience: np.ndarray | None = None,
) -> np.ndarray:
    """The paper's exact form, in quadratic time. Unreachable sentences score 0."""
    queries, matches = bm25_factors(sentences)
    edges = (queries @ matches.T).toarray()
    np.fill_diagonal(edges, 0)
    edges[edges < _SMALLEST_EDGE] = 0
    reachable = edges.any(axis=0)
    shares = np.zeros(len(sentences))
    if reachable.any():
        edges = edges[np.ix_(reachable, reachable)]
        edges /= edges.sum(axis=1, keepdims=True).clip(min=_SMALLEST_EDGE)
        signal = np.zeros(len(sentences))
        if domain_scores is not None and salience is not None:
            signal = domain_scores * salience  # Eq. 19
        restarts = _restarts(signal[reachable], sharpness=1.0)  # Eq. 20
        shares[reachable] = _stationary(lambda mass: mass @ edges, restarts)
    return shares


def _restarts(signal: np.ndarray, sharpness: float) -> np.ndarray:
    signal = signal.astype(np.float64)
    return softmax(sharpness * (signal - signal.min()) / (np.ptp(signal) or 1))  # Eq. 21


def _stationary(
    follow_edges: Callable[[np.ndarray], np.ndarray], restarts: np.ndarray
) -> np.ndarray:
    """Run Eq. 22's chain until it settles, which it does by a factor of 1 - phi a step."""
    mass, change = restarts, 1.0
    while change > _TOLERANCE:
        moved = (1 - PHI) * follow_edges(mass)
        # What is left is phi, and the mass of sentences with no edges, which restarts too.
        moved += (1 - moved.sum()) * restarts
        mass, change = moved, np.abs(moved - mass).sum()
    return mass
