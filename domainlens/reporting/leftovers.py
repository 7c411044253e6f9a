"""Clusters of the sentences that are in no domain, in which a forgotten category shows."""

from dataclasses import dataclass

import numpy as np

from ..discovery.communities import communities
from ..discovery.features import Features, encode
from ..discovery.keyphrases import keyphrases
from ..discovery.passages import MOST_PASSAGES, shuffled
from ..fitting.geometry import unit
from ..summaries.eligibility import reads_poorly
from .labelled import LabelledTexts, Sentence

_MOST_CLUSTERS = 8
# A cluster's typical sentence is the first that reads well alone, of this many nearest its centre.
_NEAREST = 10


@dataclass(frozen=True)
class Cluster:
    name: str
    sentences: list[Sentence]
    typical: Sentence


def leftover_clusters(collection: LabelledTexts, leftovers: list[Sentence]) -> list[Cluster]:
    """Largest first. They are found in a sample, and the other sentences join the nearest."""
    if not leftovers:
        return []
    detector, spoken = collection.detector, {one.words: one for one in reversed(leftovers)}
    sample = shuffled(spoken)[:MOST_PASSAGES]
    features = Features.of(sample, encode(detector, sample))
    found = communities(features, most=_MOST_CLUSTERS)
    numbers = {sample[row]: at for at, rows in enumerate(found) for row in rows}
    centres = unit(np.array([features.vectors[rows].mean(axis=0) for rows in found]))
    others = [words for words in spoken if words not in numbers]
    for at in range(0, len(others), MOST_PASSAGES):
        part = others[at : at + MOST_PASSAGES]
        nearest = ((encode(detector, part) - features.centre) @ centres.T).argmax(axis=1)
        numbers.update(zip(part, nearest.tolist(), strict=True))

    clusters = []
    for at, phrases in enumerate(keyphrases(sample, features, found, detector)):
        central = [spoken[sample[row]] for row in found[at][:_NEAREST]]
        typical = min(central, key=lambda one: reads_poorly(one.text.document, one.index))
        members = [one for one in leftovers if numbers[one.words] == at]
        clusters.append(Cluster(phrases[0] if phrases else "other", members, typical))
    return sorted(clusters, key=lambda cluster: -len(cluster.sentences))
