"""Clusters, with no need to know how many: Louvain communities (Blondel et al. 2008), merged."""

import networkx
import numpy as np
from scipy import sparse

from .features import Features

_NEIGHBOURS = 12
# Above 1, so that a small subject gets a community of its own. A large one is then cut into
# several, which join again because the cosine between their means is at least `_ALIKE`.
_RESOLUTION, _ALIKE = 1.5, 0.4
_KMEANS_ROUNDS = 3


def communities(features: Features, fewest: int = 1, most: int | None = None) -> list[np.ndarray]:
    """The rows in each cluster, the most typical first. The largest cluster comes first."""
    similarities = features.similarities()
    graph, resolution = _neighbour_graph(similarities), _RESOLUTION
    while True:
        found = networkx.community.louvain_communities(graph, resolution=resolution, seed=0)
        if len(found) >= min(fewest, len(features)):
            break
        resolution *= 2
    members = np.zeros((len(features), len(found)), np.float32)
    for at, rows in enumerate(found):
        members[list(rows), at] = 1
    members = _merged(members, similarities, fewest, most or len(found))
    for _ in range(_KMEANS_ROUNDS):
        nearest = _closeness(members, similarities).argmax(axis=1)
        if len(kept := np.unique(nearest)) < fewest:
            break
        members = (nearest[:, None] == kept).astype(np.float32)
    order = (-_closeness(members, similarities)).argsort(axis=0, kind="stable")
    clusters = [rows[inside[rows] > 0] for rows, inside in zip(order.T, members.T, strict=True)]
    return sorted(clusters, key=len, reverse=True)


def _neighbour_graph(similarities: np.ndarray) -> networkx.Graph:
    """An edge weighs 2 if each passage is among the other's nearest."""
    size = len(similarities)
    count = min(_NEIGHBOURS, size - 1, round(size**0.5 / 1.5))
    distances = -similarities
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argpartition(count, axis=1)[:, :count].ravel()
    places = np.arange(size).repeat(count), nearest
    links = sparse.csr_array((np.ones(len(nearest)), places), (size, size))
    return networkx.from_scipy_sparse_array(links + links.T)


def _merged(members: np.ndarray, similarities: np.ndarray, fewest: int, most: int) -> np.ndarray:
    """[passages, clusters], once the two nearest clusters have been joined, again and again."""
    products = members.T @ similarities @ members
    while len(products) > fewest:
        lengths = np.sqrt(products.diagonal().clip(min=1e-9))
        cosines = products / np.outer(lengths, lengths)
        np.fill_diagonal(cosines, -np.inf)
        if cosines.max() < _ALIKE and len(products) <= most:
            break
        kept, joined = np.unravel_index(cosines.argmax(), cosines.shape)
        joining = np.eye(len(products), dtype=np.float32)
        joining[joined, kept] = 1
        joining = np.delete(joining, joined, axis=1)
        members, products = members @ joining, joining.T @ products @ joining
    return members


def _closeness(members: np.ndarray, similarities: np.ndarray) -> np.ndarray:
    """[passages, clusters], the product with the direction of each cluster's mean."""
    sums = similarities @ members
    return sums / np.sqrt((members * sums).sum(axis=0).clip(min=1e-9))
