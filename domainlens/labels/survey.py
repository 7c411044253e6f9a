"""What labels some rows have."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..reading.columns import Row
from .references import labels_in

# However many rows there are, this many of each label are read.
_ALWAYS_READ = 20
# Past those, a labelled row is this many times as likely to be read as one with no label.
_PREFERENCE_FOR_LABELS = 10


@dataclass
class Survey:
    """What one pass over the rows found.

    Attributes:
        counts: How many rows have each label, on the whole or on a sentence.
        has_others: Whether any row or sentence may be in none of the domains that are labelled.
        has_none: Whether any row is labelled "none of these".
        ranks: For each row, a random number. The lowest are read first.
    """

    counts: Counter[str] = field(default_factory=Counter)
    has_others: bool = False
    has_none: bool = False
    ranks: list[float] = field(default_factory=list)


def survey(rows: Iterable[Row], seed: int) -> Survey:
    found, rng = Survey(), random.Random(seed)
    for row in rows:
        names, rank = labels_in(row), rng.random()
        found.counts.update(names)
        found.has_none |= row["labels"] == []
        found.has_others |= not all(row["sentence_labels"] or [names])
        if any(found.counts[name] <= _ALWAYS_READ for name in names):
            rank -= 1
        elif row["labels"] is not None or row["sentence_labels"]:
            rank /= _PREFERENCE_FOR_LABELS
        found.ranks.append(rank)
    return found
