"""Clusters of the sentences that are in no domain, in which a forgotten category shows."""

from dataclasses import dataclass

import numpy as np

from ..fitting.geometry import cluster_centres
from ..summaries.eligibility import reads_poorly
from .labelled import LabelledTexts, Sentence, evenly

_MOST_CLUSTERS = 8
# There is a cluster to start with, and one more for every this many sentences.
_SENTENCES_A_CLUSTER = 8
# Centres are found in a sample of this size, and the rest are read this many at a time.
_SAMPLE = 5000
# A cluster's typical sentence is the first that reads well alone, of this many nearest its centre.
_NEAREST = 10


@dataclass(frozen=True)
class Cluster:
    sentences: list[Sentence]
    typical: Sentence


def leftover_clusters(collection: LabelledTexts, leftovers: list[Sentence]) -> list[Cluster]:
    """Largest first."""
    if not leftovers:
        return []
    sample = collection.directions(evenly(leftovers, _SAMPLE))
    centres = cluster_centres(sample, min(len(sample) // _SENTENCES_A_CLUSTER + 1, _MOST_CLUSTERS))
    if not len(centres):  # Every sentence is the same.
        centres = sample[:1]
    parts = (leftovers[at : at + _SAMPLE] for at in range(0, len(leftovers), _SAMPLE))
    cosines = np.concatenate([collection.directions(part) @ centres.T for part in parts])
    nearest, clusters = cosines.argmax(axis=1), []
    for number in np.unique(nearest):
        inside = np.flatnonzero(nearest == number)
        members = [leftovers[at] for at in inside[(-cosines[inside, number]).argsort()]]
        typical = min(members[:_NEAREST], key=lambda s: reads_poorly(s.text.document, s.index))
        clusters.append(Cluster(members, typical))
    return sorted(clusters, key=lambda cluster: -len(cluster.sentences))
