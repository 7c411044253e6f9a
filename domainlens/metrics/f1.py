"""Label-based precision, recall and macro-F1 (Zhang and Zhou 2014)."""

from collections import Counter
from collections.abc import Collection, Iterable
from statistics import fmean
from typing import Any

from ..errors import InputError

# Each prediction with its reference, or with `None` where that is not known.
Pairs = Iterable[tuple[Collection[str], Collection[str] | None]]


def label_scores(
    predictions: Iterable[Collection[str]], references: Iterable[Collection[str]]
) -> dict[str, Any]:
    """Score label sets, in percent, over the domains that occur in the references.

    Args:
        predictions, references: A list of labels for each text, in the same order.
    """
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


def mean_macro_f1(**levels: Pairs) -> tuple[str, float]:
    """The mean over the levels that have references, after a name that says which those are."""
    scores = {
        level: label_scores(*zip(*known, strict=True))["macro_f1"]
        for level, pairs in levels.items()
        if (known := [pair for pair in pairs if pair[1] is not None])
    }
    mean_of = "mean of " if len(scores) > 1 else ""
    return f"Macro-F1 ({mean_of}{' and '.join(scores)})", fmean(scores.values())


def check_label_sets(*label_sets: object) -> None:
    """A bare string would be read as its letters."""
    if any(isinstance(one, str) for one in label_sets):
        raise InputError("Each prediction and reference must be a list of labels.")
