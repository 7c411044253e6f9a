"""Directions, neighbours and clusters of vectors."""

from itertools import pairwise

import numpy as np
import torch
from scipy import sparse

# Neighbours are sought within blocks of this many texts, which keeps time linear.
_BLOCK = 6000
_KMEANS_ROUNDS = 10


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1. A row of zeros stays one."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)


def neighbour_means(vectors: np.ndarray, count: int) -> sparse.csr_array:
    """[texts, texts]. Multiplying by it averages a value over each text's nearest neighbours."""
    edges = np.linspace(0, len(vectors), len(vectors) // _BLOCK + 2).astype(int)
    blocks = [_neighbour_links(vectors[start:end], count) for start, end in pairwise(edges)]
    links = sparse.block_diag(blocks, format="csr")
    # A text that is near to everything should not speak for everything.
    links = links @ sparse.diags_array(links.sum(axis=1) ** -0.5)
    return sparse.csr_array(sparse.diags_array(1 / links.sum(axis=1)) @ links, dtype=np.float32)


def _neighbour_links(vectors: np.ndarray, count: int) -> sparse.csr_array:
    """[texts, texts], by cosine. A link is 2 if each text is among the other's nearest."""
    directions = torch.from_numpy(unit(vectors))
    similarity = (directions @ directions.T).fill_diagonal_(-np.inf)
    count = max(1, min(count, len(vectors) // count))
    nearest = similarity.topk(count).indices.numpy().ravel()
    texts = np.arange(len(vectors)).repeat(count)
    links = sparse.csr_array((np.ones(len(texts)), (texts, nearest)), similarity.shape)
    return links + links.T


def clusters(vectors: np.ndarray, count: int) -> np.ndarray:
    """[texts, clusters], true for each text's own."""
    nearest = (vectors @ _cluster_centres(unit(vectors), count).T).argmax(axis=1)
    return nearest[:, None] == np.arange(count)


def _cluster_centres(vectors: np.ndarray, count: int) -> np.ndarray:
    """Spherical k-means, started from evenly spaced texts."""
    centres = vectors[:: max(len(vectors) // count, 1)][:count]
    for _ in range(_KMEANS_ROUNDS):
        members = np.eye(len(centres), dtype=np.float32)[(vectors @ centres.T).argmax(axis=1)]
        centres = unit(members.T @ vectors)
    return centres


def agreement(values: np.ndarray, lengths: np.ndarray) -> float:
    """The correlation between the rows of `values` that are in one group, of `lengths` rows."""
    values, starts, is_group = values - values.mean(axis=0), lengths.cumsum() - lengths, lengths > 1
    squares = np.square(values).sum(axis=1)
    if not is_group.any() or not squares.any():
        return 1.0
    sums = np.add.reduceat(values, starts)
    pairs = np.square(sums).sum(axis=1) - np.add.reduceat(squares, starts)
    return float((pairs[is_group] / (lengths * (lengths - 1))[is_group]).mean() / squares.mean())
