"""Which domains rose, fell or differ between groups, by more than chance would make them.

Each group is compared with the rest, and periods are also tested for a trend (Cochran and
Armitage). One threshold serves all those tests: the largest statistic that shuffling the texts
among the groups gives (Westfall and Young 1993). So it allows for their number, and for sentences
that come in texts.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from ..reading.columns import Row
from .periods import periods_among

# The share of reports on groups that do not differ in which any difference is claimed.
_FALSE_ALARMS = 0.05
_SHUFFLES = 399
# Added to each variance, so that a rare domain in a tiny group does not set the threshold.
_LEAST_VARIANCE = 1


def changes(
    labels: Sequence[list[list[str]]], domains: list[str], groups: Mapping[str, list[int]]
) -> list[Row]:
    """The clearest first. `labels` has, for each text, those of each unit that it counts as."""
    members = {name: [at for at in inside if labels[at]] for name, inside in groups.items()}
    names = [name for name in members if members[name]]
    if len(names) < 2:
        return []
    sizes = np.array([len(members[name]) for name in names])
    periods = np.array([*map(names.index, periods_among(names))], int)
    trend = np.zeros(len(names))
    if len(periods):
        trend[periods] = periods - np.average(periods, weights=sizes[periods])
    texts = [labels[at] for name in names for at in members[name]]
    statistics = _clear_statistics(
        texts, domains, sizes, np.vstack([np.eye(len(names)), trend / (trend.std() or 1)])
    )
    # What the clearest test says of time: a peak in the last period is a rise, in the first a fall.
    directions = np.append(np.zeros(len(names)), 1)
    directions[periods[:1]], directions[periods[-1:]] = -1, 1
    found: list[Row] = []
    for column in np.argsort(-abs(statistics).max(axis=0), kind="stable"):
        scores = statistics[:, column]
        if scores.any():
            direction = (directions * scores)[abs(scores).argmax()]
            found.append(
                {
                    "domain": domains[column],
                    "change": "rose" if direction > 0 else "fell" if direction else "differs",
                    "higher": [names[at] for at in np.flatnonzero(scores[:-1] > 0)],
                    "lower": [names[at] for at in np.flatnonzero(scores[:-1] < 0)],
                }
            )
    return found


def _clear_statistics(
    texts: list[list[list[str]]], domains: list[str], sizes: np.ndarray, contrasts: np.ndarray
) -> np.ndarray:
    """[contrasts, domains] of z-scores, and 0 for those that chance explains.

    Args:
        texts: Group after group, of `sizes` texts.
        contrasts: [contrasts, groups], the weight that each test gives each group.
    """
    counts = _counts(texts, domains)
    lengths = np.array([*map(len, texts)])
    shares = counts.sum(axis=0) / lengths.sum()
    squares = (counts * counts).sum(axis=0) - 2 * shares * (lengths @ counts)
    spread = (squares + shares**2 * (lengths @ lengths)) / (len(texts) - 1)
    reach = contrasts**2 @ sizes - (contrasts @ sizes) ** 2 / len(texts)
    deviations = np.sqrt(np.outer(reach, spread) + _LEAST_VARIANCE)

    def statistics(group: np.ndarray) -> np.ndarray:
        cells = group[counts.row] * len(domains) + counts.col
        totals = np.bincount(cells, counts.data, len(sizes) * len(domains)).reshape(len(sizes), -1)
        return contrasts @ (totals - np.outer(np.bincount(group, lengths), shares)) / deviations

    group, random = np.arange(len(sizes)).repeat(sizes), np.random.default_rng(0)
    by_chance = [abs(statistics(random.permutation(group))).max() for _ in range(_SHUFFLES)]
    found = statistics(group)
    return found * (abs(found) > np.quantile(by_chance, 1 - _FALSE_ALARMS, method="higher"))


def _counts(texts: list[list[list[str]]], domains: list[str]) -> sparse.coo_array:
    """[texts, domains], how many of each text's units have each label."""
    columns = {name: at for at, name in enumerate(domains)}
    cells = Counter((at, columns[name]) for at, text in enumerate(texts) for name in chain(*text))
    places = np.array([*cells], int).reshape(-1, 2).T
    return sparse.coo_array(([*cells.values()], tuple(places)), (len(texts), len(domains)), float)
