"""Guess the labels that are missing, by moving each name toward the texts that it attracts."""

import numpy as np
from scipy.special import softmax

from .evidence import NO_BAG, Evidence
from .geometry import cluster_centres, neighbour_means, unit
from .names import Centred
from .prototypes import prototypes

_ROUNDS = 8
# A lead of this much in cosine makes a domain e times as likely.
_TEMPERATURE = 0.05
# The share that is applied of the bias that would make all domains equal in size.
# It is bounded, so that a rare domain is not handed texts that are far from it.
_BALANCE, _MOST_BIAS, _BALANCE_ROUNDS = 0.4, 4.0, 10
# A text's guess is blended with its neighbours', several times over, and then sharpened again.
_NEIGHBOURS_SHARE, _HOPS, _SHARPNESS = 0.6, 2, 1.4
# The cosine of "none of these" to a sentence of a labelled document, and to an unlabelled text,
# for which unnamed topics compete as well.
_NONE_IN_A_BAG, _NONE_WHEN_FREE = 0.25, 0.1
# Lower than any cosine.
_RULED_OUT = -2.0
# Unnamed topics are sought among this many clusters, of at least this many texts on average.
_CLUSTERS, _CLUSTER_SIZE = 64, 20
# A cluster is an unnamed topic if it is about as far from every domain as the domains are from
# each other, or further than this cosine.
_DISTINCT, _DISTINCT_SLACK = 0.33, 0.15
# A cluster's centre fits its texts better than a name can, so its cosines are marked down.
_CLUSTER_HANDICAP = 0.75
# Before the first round, a name moves toward this many of its nearest texts.
_CORE = 20


def guess_shares(centred: Centred, evidence: Evidence, exhaustive: bool) -> np.ndarray:
    """[texts, domains], how far each text is in each domain. Settled texts keep their labels.

    Unless `exhaustive`, domains also compete with "none of these" and with unnamed topics.
    """
    if evidence.settled.all():
        return evidence.labels
    vectors, names, is_absent = centred.vectors, centred.names, centred.is_absent
    neighbours = neighbour_means(vectors)
    directions = prototypes(vectors, names, evidence).directions
    free = vectors[evidence.free & (not exhaustive)]
    clusters = free[:0]
    if len(free) >= 2 * _CLUSTER_SIZE:
        clusters = cluster_centres(free, min(_CLUSTERS, len(free) // _CLUSTER_SIZE))
        # A cluster that holds an example of a domain is no unnamed topic.
        examples = vectors[evidence.certainty * evidence.labels.any(axis=1) == 1]
        clusters = np.delete(clusters, (examples @ clusters.T).argmax(axis=1), axis=0)
        cosines = vectors @ directions.T
        core = np.argpartition(-cosines - neighbours @ cosines, _CORE, axis=0)[:_CORE]
        directions = unit(directions + centred.trust * unit(vectors[core].mean(axis=0)))
    floor = np.where(evidence.free, _NONE_WHEN_FREE, _NONE_IN_A_BAG)
    floor = np.full_like(floor, _RULED_OUT) if exhaustive else floor
    for _ in range(_ROUNDS):
        directions[is_absent] = 0
        unnamed = _CLUSTER_HANDICAP * vectors @ _unnamed(clusters, directions).T
        rivals = np.column_stack([floor, np.where(evidence.free[:, None], unnamed, _RULED_OUT)])
        shares = _compete(vectors @ directions.T, rivals.astype(np.float32), evidence, neighbours)
        shares[:, is_absent] = 0
        directions = prototypes(vectors, names, evidence, shares).directions
    return shares


def _unnamed(clusters: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """The clusters that look like one more domain, as fine or as broad as the named ones."""
    if not len(clusters):
        return clusters
    nearest = (directions @ directions.T - 2 * np.eye(len(directions))).max(axis=1)
    limit = max(_DISTINCT, np.median(nearest) + _DISTINCT_SLACK)
    return clusters[(clusters @ directions.T).max(axis=1) < limit]


def _compete(
    cosines: np.ndarray, rivals: np.ndarray, evidence: Evidence, neighbours: np.ndarray
) -> np.ndarray:
    """One round's shares, from the cosines to the domains and to what counts as none of them."""
    count, settled = cosines.shape[1], evidence.settled
    allowed = np.column_stack([evidence.labels > 0, np.ones(len(cosines), bool)])
    logits = np.column_stack([cosines, rivals.max(axis=1)]) / _TEMPERATURE
    logits[:, :count] += _BALANCE * _equalising_bias(softmax(logits[evidence.free], axis=1))
    own = softmax(np.where(allowed, logits, -np.inf), axis=1)
    own[settled, :count] = evidence.labels[settled]
    own[settled, count] = 1 - evidence.labels[settled].sum(axis=1).clip(max=1)
    shares = own
    for _ in range(_HOPS):
        blended = (1 - _NEIGHBOURS_SHARE) * own + _NEIGHBOURS_SHARE * (neighbours @ shares)
        shares = np.where(settled[:, None], own, blended * allowed)
    shares = shares**_SHARPNESS
    shares = (shares / shares.sum(axis=1, keepdims=True))[:, :count]
    shares = np.maximum(shares, _claims(logits[:, :count], evidence))
    return np.where(settled[:, None], evidence.labels, shares)


def _equalising_bias(shares: np.ndarray) -> np.ndarray:
    """The logits to add so that every domain attracts as many texts. The last column is none."""
    factors = np.ones(shares.shape[1], np.float32)
    for _ in range(_BALANCE_ROUNDS):
        sizes = (factors * (1 / (shares @ factors) @ shares))[:-1] + 1e-3
        factors[:-1] /= sizes
        factors[:-1] /= np.exp(np.log(factors[:-1]).mean())
    return np.log(factors[:-1]).clip(-_MOST_BIAS, _MOST_BIAS)


def _claims(logits: np.ndarray, evidence: Evidence) -> np.ndarray:
    """A document's label says that some sentence is about it: share it among the likeliest."""
    claims = np.zeros_like(logits)
    inside = np.flatnonzero(evidence.bags != NO_BAG)
    if len(inside):
        _, starts, sizes = np.unique(evidence.bags[inside], return_index=True, return_counts=True)
        leads = logits[inside] - logits[inside].max(axis=1, keepdims=True) / 2
        weights = np.exp(leads.astype(np.float64)) * evidence.labels[inside]
        claims[inside] = weights / np.add.reduceat(weights, starts).repeat(sizes, 0).clip(1e-300)
    return claims
