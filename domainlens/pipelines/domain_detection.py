"""The `domain-detection` task."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..errors import InputError, check_choice
from ..modeling.modeling_detnet import DetNetForDomainDetection
from ..processing.document import Document
from ..processing.words import Span
from ..selection.labels import choose_labels
from .base import DocumentPipeline, Result
from .detector import Detection, Detector, Domains

_MOST_TOKENS_BY_WORD = 450_000


@dataclass(frozen=True)
class _Request:
    level: str
    domains: Domains
    threshold: float
    fallback: bool


class DomainDetectionPipeline(DocumentPipeline):
    """Tells which domains a document, its sentences and its words belong to.

    Args of a call:
        level: The finest unit to report: `"document"`, `"sentence"` (the default) or `"word"`.
        domains: A list of names, or a map of names to definitions, in place of the model's own.
        threshold: The score that a label must exceed. By default it is 0, and a document or
            sentence with no trained domain above it takes the best one.
    """

    model_class = DetNetForDomainDetection
    arguments = ("level", "domains", "threshold")
    whole_quotations = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.detector = Detector(self.model, self.processor)

    def _request(  # type: ignore[override]
        self, level: str = "sentence", domains: Any = None, threshold: Any = None
    ) -> _Request:
        check_choice("level", level, ("document", "sentence", "word"))
        if threshold is not None and not (
            isinstance(threshold, Real) and abs(float(threshold)) <= 1
        ):
            raise InputError(f"threshold must be a score from -1 to 1, not {threshold!r}.")
        fallback = domains is None and threshold is None
        return _Request(level, self.detector.domains(domains), float(threshold or 0), fallback)

    def _most_tokens(self, request: _Request) -> int | None:
        return _MOST_TOKENS_BY_WORD if request.level == "word" else None

    def _forward(  # type: ignore[override]
        self, documents: list[Document], request: _Request
    ) -> list[Detection]:
        return self.detector(documents, request.domains, with_words=request.level == "word")

    def postprocess(  # type: ignore[override]
        self, prediction: Detection | None, document: Document, request: _Request
    ) -> Result:
        result: Result = {"labels": [], "scores": {}}
        if prediction is not None:
            names, scores = request.domains.names, prediction.document
            [labels] = choose_labels(scores[None], names, request.threshold, request.fallback)
            result = {"labels": labels, "scores": dict(zip(names, scores.tolist(), strict=True))}
        if request.level != "document":
            result["sentences"] = _sentences(prediction, document, request) if prediction else []
        return result


def _sentences(detection: Detection, document: Document, request: _Request) -> list[Result]:
    text = document.text
    sentences = _scored(text, document.spans, detection.sentences, request, request.fallback)
    for sentence, salience, unit in zip(
        sentences, detection.salience.tolist(), document.outline, strict=True
    ):
        sentence |= {"salience": salience, **unit.place()}
    for sentence, (spans, scores) in zip(sentences, detection.words or (), strict=False):
        spans = [(sentence["start"] + start, sentence["start"] + end) for start, end in spans]
        sentence["words"] = _scored(text, spans, scores, request, fallback=False)
    return sentences


def _scored(
    text: str, spans: list[Span], scores: np.ndarray, request: _Request, fallback: bool
) -> list[Result]:
    names = request.domains.names
    chosen = choose_labels(scores, names, request.threshold, fallback)
    return [
        {
            "text": text[start:end],
            "start": start,
            "end": end,
            "labels": labels,
            "scores": dict(zip(names, row, strict=True)),
        }
        for (start, end), labels, row in zip(spans, chosen, scores.tolist(), strict=True)
    ]
