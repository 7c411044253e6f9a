"""The predictions that estimates are made from, in which no checked row has seen its own answer.

The report's own detector has learnt the answers, and would seem to make no mistakes. So another is
fitted without them, and a ridge regression learns its errors, with an exact leave-one-out form.
"""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
import torch

from ..errors import DomainLensWarning
from ..fitting.evidence import allowed_labels
from ..fitting.geometry import unit
from ..labels.corrections import Corrections
from ..pipelines.domain_detection import DomainDetectionPipeline
from ..processing.batching import batches
from ..processing.document import Document
from ..processing.words import has_words
from ..reading.columns import Row
from .estimates import Estimator
from .sampling import Place, Sample

# The second detector is fitted to the texts of this many draws.
_MOST_FITTED = 3000
_AT_A_TIME = 256


def estimator_for(
    sample: Sample,
    documents: Sequence[Document],
    own_labels: Sequence[list[str] | None],
    answers: Corrections,
    domains: list[str],
    fit: Callable[[list[Row]], DomainDetectionPipeline],
) -> Estimator:
    """Its columns are `domains`, and then "none of these"."""
    given = [answers.get(draw.key) for draw in sample.draws]
    is_answered = np.array([one is not None for one in given])
    truth = _with_none(allowed_labels((one.labels if one else [] for one in given), domains))
    if is_answered.all():
        return Estimator(sample, truth, is_answered, np.zeros_like(truth[sample.checked]))
    with warnings.catch_warnings():  # The user hears about their own detector, not this one.
        warnings.simplefilter("ignore", DomainLensWarning)
        detector = fit(_without_the_sample(sample, documents, own_labels, answers))
    units = [_document(documents, draw.places[0]) for draw in sample.draws]
    chances, vectors = _read(detector, units, domains)
    values, left_out = _improved(_with_none(chances), vectors, sample.checked, truth)
    values[is_answered] = truth[is_answered]
    return Estimator(sample, values, is_answered, truth[sample.checked] - left_out)


def _without_the_sample(
    sample: Sample,
    documents: Sequence[Document],
    own_labels: Sequence[list[str] | None],
    answers: Corrections,
) -> list[Row]:
    """Rows to fit to, with every label but the checked ones."""
    numbers = {draw.places[0].number for draw in sample.draws[:_MOST_FITTED]}
    numbers |= {at for at, labels in enumerate(own_labels) if labels is not None}
    rows: list[Row] = [
        {"sentences": documents[at].sentences, "labels": own_labels[at]}
        for at in sorted(numbers)
        if documents[at].spans
    ]
    checked = {sample.draws[at].key for at in sample.checked}
    others = (one for key, one in answers.items() if key not in checked and has_words(one.text))
    return rows + [{"text": one.text, "labels": one.labels} for one in others]


def _document(documents: Sequence[Document], place: Place) -> Document:
    whole = documents[place.number]
    if place.sentence is None:
        return whole
    return Document.from_sentences([whole.sentences[place.sentence]])


@torch.no_grad()
def _read(
    detector: DomainDetectionPipeline, units: list[Document], domains: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """[units, domains] of probabilities, and [units, width], each one's direction in its genre."""
    model, chances, parts = detector.model, [], []
    for batch in batches(units, lambda one: len(one.text), _AT_A_TIME):
        inputs = detector.processor(batch, return_words=False, return_phrases=True).to(model.device)
        chances.append(model(**inputs).document_probabilities.float().cpu().numpy())
        vectors = model.model(**inputs, output_words=False).document_vectors
        parts.append(unit(vectors.float().cpu().numpy()))
    vectors, columns = np.vstack(parts), [*map(model.config.domains.index, domains)]
    return np.vstack(chances)[:, columns], unit(vectors - vectors.mean(axis=0))


def _with_none(chances: np.ndarray) -> np.ndarray:
    return np.column_stack([chances, (1 - chances.sum(axis=1)).clip(min=0)])


def _improved(
    chances: np.ndarray, vectors: np.ndarray, checked: list[int], truth: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`chances` less the errors that the checked rows foretell: for all, and for each left out."""
    features = np.column_stack([vectors, chances, np.ones(len(chances), np.float32)])
    seen, errors = features[checked].astype(float), truth[checked] - chances[checked]
    solver = np.linalg.solve(seen.T @ seen + np.eye(seen.shape[1]), seen.T)
    weights, leverage = solver @ errors, np.einsum("ij,ji->i", seen, solver)
    left_out = truth[checked] - (errors - seen @ weights) / (1 - leverage)[:, None]
    return (chances + features @ weights.astype(np.float32)).clip(0, 1), left_out.clip(0, 1)
