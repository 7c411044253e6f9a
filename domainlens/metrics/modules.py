"""The metrics as `evaluate` modules. They need no network, and nothing else here imports them."""

from statistics import fmean
from typing import Any

from ..errors import InputError, require_extra
from .f1 import check_label_sets, label_scores
from .fragments import fragment_statistics
from .rouge import mean_rouge, rouge

require_extra("corpora", "datasets", "evaluate")

import datasets  # noqa: E402
import evaluate  # noqa: E402

__all__ = ["Fragments", "MacroF1", "Rouge"]


class MacroF1(evaluate.Metric):
    """Label-based macro-F1, in percent. Each prediction and reference is a list of labels."""

    def _info(self) -> evaluate.MetricInfo:
        return _describe(self, datasets.List(datasets.Value("string")))

    def add(self, *, prediction: Any = None, reference: Any = None, **kwargs: Any) -> None:
        """Add one example's lists of labels."""
        self.add_batch(predictions=[prediction], references=[reference], **kwargs)

    def add_batch(self, *, predictions: Any = None, references: Any = None, **kwargs: Any) -> None:
        """Add lists of labels. A bare string, which Arrow would read as letters, is refused."""
        check_label_sets(*predictions, *references)
        super().add_batch(predictions=predictions, references=references, **kwargs)

    def _compute(self, predictions: list[list[str]], references: list[list[str]]) -> dict[str, Any]:
        return label_scores(predictions, references)


class Rouge(evaluate.Metric):
    """Mean ROUGE-1, -2 and -Lsum F1, in percent. Each summary has one sentence a line."""

    def _info(self) -> evaluate.MetricInfo:
        return _describe(self, datasets.Value("string"))

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        return mean_rouge([rouge(*pair) for pair in _pairs(predictions, references)])


class Fragments(evaluate.Metric):
    """Mean coverage, density and compression. Predictions are summaries; references, articles."""

    def _info(self) -> evaluate.MetricInfo:
        return _describe(self, datasets.Value("string"))

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        scores = [fragment_statistics(*pair) for pair in _pairs(references, predictions)]
        return {name: fmean(one[name] for one in scores) for name in scores[0]}


def _pairs(first: list[str], second: list[str]) -> list[tuple[str, str]]:
    if not first:
        raise InputError("A mean needs at least one prediction and its reference.")
    return list(zip(first, second, strict=True))


def _describe(metric: evaluate.Metric, column: Any) -> evaluate.MetricInfo:
    features = datasets.Features({"predictions": column, "references": column})
    return evaluate.MetricInfo(description=type(metric).__doc__, citation="", features=features)
