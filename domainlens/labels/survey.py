"""What labels some rows have."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..reading.columns import Row
from .references import labels_in


@dataclass
class Survey:
    """What one pass over the rows found.

    Attributes:
        counts: How many rows have each label, on the whole or on a sentence.
        has_others: Whether any row or sentence may be in none of the domains that are labelled.
        has_none: Whether any row is labelled "none of these".
    """

    counts: Counter[str] = field(default_factory=Counter)
    has_others: bool = False
    has_none: bool = False


def survey(rows: Iterable[Row]) -> Survey:
    found = Survey()
    for row in rows:
        names = labels_in(row)
        found.counts.update(names)
        found.has_none |= row["labels"] == []
        found.has_others |= not all(row["sentence_labels"] or [names])
    return found
