"""Set labelled documents aside to measure a detector on."""

from collections.abc import Iterable

import numpy as np

FOLDS = 4
# With fewer documents a domain than this, on average, one held-out part would be too small.
_FEWEST_TO_HOLD_OUT, _MOST_HELD_OUT = 50, 2000
_FEWEST_PARTS = 10  # At most a tenth is held out.


def held_out_parts(documents: int, domains: int) -> int | None:
    """Of how many parts one is held out. `None` if there are so few as to need cross-validation."""
    if documents < _FEWEST_TO_HOLD_OUT * domains:
        return None
    return max(_FEWEST_PARTS, documents // _MOST_HELD_OUT)


def stratified_folds(labels: Iterable[list[str] | None], parts: int, seed: int) -> list[np.ndarray]:
    """The numbers of the documents that each fold leaves out, with every domain spread evenly."""
    first_labels = np.array([names[0] if names else "" for names in labels])
    order = np.random.default_rng(seed).permutation(len(first_labels))
    order = order[first_labels[order].argsort(kind="stable")]
    return [np.sort(order[part::parts]) for part in range(parts)]
