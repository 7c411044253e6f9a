"""Label-based precision, recall and macro-F1 (Zhang and Zhou 2014)."""

from collections import Counter
from collections.abc import Collection, Iterable
from statistics import fmean
from typing import Any

from ..errors import InputError


def label_scores(
    predictions: Iterable[Collection[str]], references: Iterable[Collection[str]]
) -> dict[str, Any]:
    """Score label sets, in percent, over the domains that occur in the references."""
    found: Counter[str] = Counter()
    wanted: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for predicted, reference in zip(predictions, references, strict=True):
        check_label_sets(predicted, reference)
        found.update(set(predicted))
        wanted.update(set(reference))
        right.update(set(predicted) & set(reference))
    domains = {
        domain: {
            "precision": 100 * right[domain] / max(found[domain], 1),
            "recall": 100 * right[domain] / wanted[domain],
            "f1": 200 * right[domain] / (found[domain] + wanted[domain]),
            "support": wanted[domain],
        }
        for domain in sorted(wanted)
    }
    macro_f1 = fmean(scores["f1"] for scores in domains.values()) if domains else 0.0
    return {"macro_f1": macro_f1, "domains": domains}


def mean_macro_f1(*levels: Iterable[tuple[Collection[str], Collection[str] | None]]) -> float:
    """The mean over the levels that have references, from pairs of prediction and reference."""
    known = [[pair for pair in level if pair[1] is not None] for level in levels]
    return fmean(label_scores(*zip(*pairs, strict=True))["macro_f1"] for pairs in known if pairs)


def check_label_sets(*label_sets: object) -> None:
    """A bare string would be read as its letters."""
    if any(isinstance(one, str) for one in label_sets):
        raise InputError("Each prediction and reference must be a list of labels.")
