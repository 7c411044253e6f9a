"""Fit both of a detector's scorers to an encoded sample."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, takewhile

import numpy as np
import torch

from ..modeling.detnet_fitted import LinearScorer
from .encoded_sample import EncodedSample
from .evidence import NO_BAG, Evidence
from .geometry import coherence, unit
from .sample import MOST_CELLS, SampledText
from .scorer import Fit, Texts, fit_scorer, names_alone

# With no labels and fewer texts than this, names would move toward noise.
FEWEST_TO_ADAPT = 30
_MOST_SENTENCES = 40_000
# With fewer sentences a document than this, one scorer serves both.
_SHORT_DOCUMENTS = 1.5
# Documents mix domains if they have more labels than this on average. With too few labels to tell,
# they do if their sentences agree less than this: reviews agree under 0.1, and news over 0.4.
_MANY_LABELS, _ENOUGH_TO_TELL, _INCOHERENT = 1.5, 10, 0.15
# Where sentences agree this much, a document's label is likely to be true of any of them.
_COHERENT = 0.3


@dataclass(frozen=True)
class Guesses:
    """[documents, domains] and [sentences, domains], for the first of some texts."""

    documents: np.ndarray
    sentences: np.ndarray


def fit_scorers(
    sample: EncodedSample, chosen: Sequence[int], exhaustive: bool, taught: Guesses | None = None
) -> Guesses:
    """Fit the sample's model to its `chosen` texts. Returns the labels that it was fitted to."""
    model, config = sample.model, sample.model.config
    texts = [sample.texts[at] for at in chosen]
    lengths = np.array([len(text.sentences) for text in texts])
    count = first_within(lengths, min(_MOST_SENTENCES, MOST_CELLS // len(config.domains)))
    documents = _document_evidence(texts, config.domains)
    sentences = _sentence_evidence(texts[:count], config.domains)
    has_sentence_labels = any(one is not None for text in texts for one in text.sentence_labels)
    is_short = lengths.mean() < _SHORT_DOCUMENTS and not has_sentence_labels

    def fit(
        features: Texts, evidence: Evidence, guesses: np.ndarray | None, aspects: bool = False
    ) -> Fit | None:
        evidence = evidence if guesses is None else evidence.taught(guesses)
        if evidence.free.all() and len(evidence.labels) < FEWEST_TO_ADAPT:
            return None
        return fit_scorer(features, sample.names, evidence, exhaustive, aspects)

    whole = fit(sample.documents(chosen), documents, taught.documents if taught else None)
    part, agreement = None, 1.0
    if not is_short:
        features = sample.sentences(chosen[:count])
        by_name = unit(features.vectors - features.vectors.mean(axis=0)) @ sample.names.T
        aspects = coherence(by_name, lengths[:count]) < _INCOHERENT
        part = fit(features, sentences, taught.sentences if taught else None, aspects)
    if part is not None:
        cosines = unit(features.vectors - part.centre) @ unit(part.vector_weights.T).T
        agreement = coherence(cosines, lengths[:count])
    unfitted = names_alone(sample.names, config.floor, config.num_terms)
    _load(model.document_scorer, whole or part or unfitted)
    _load(model.sentence_scorer, part or whole or unfitted)
    model.definition_vectors.copy_(torch.from_numpy((part or whole or unfitted).directions))

    # A document of one sentence cannot show whether documents mix domains.
    labels = documents.labels[documents.settled & (lengths > 1)].sum(axis=1)
    if len(labels) >= _ENOUGH_TO_TELL:
        config.mixed_domains = bool(labels.mean() > _MANY_LABELS) and not is_short
    else:
        config.mixed_domains = agreement < _INCOHERENT and not exhaustive
    is_closed = _all_have_labels(documents)
    by_sentence = _all_have_labels(sentences) if has_sentence_labels else agreement > _COHERENT
    always = {"document": is_closed, "sentence": is_closed and by_sentence}
    config.always_labelled = [level for level, holds in always.items() if holds or exhaustive]
    return Guesses((whole or unfitted).shares, (part or unfitted).shares)


def first_within(lengths: Sequence[int] | np.ndarray, total: int) -> int:
    """How many of the first `lengths` add up to no more than `total`. At least one."""
    return max(1, len([*takewhile(lambda so_far: so_far <= total, accumulate(lengths))]))


def allowed_labels(cells: Sequence[list[str] | None], domains: list[str]) -> np.ndarray:
    """[cells, domains] of 0 and 1. A cell that is not labelled may have any label."""
    columns = {name: at for at, name in enumerate(domains)}
    matrix = np.zeros((len(cells), len(domains)), np.float32)
    for row, names in zip(matrix, cells, strict=True):
        row[slice(None) if names is None else [columns[name] for name in names]] = 1
    return matrix


def _document_evidence(texts: list[SampledText], domains: list[str]) -> Evidence:
    cells = [text.labels for text in texts]
    certainty = np.array([cell is not None for cell in cells], np.float32)
    return Evidence(allowed_labels(cells, domains), certainty, np.full(len(cells), NO_BAG))


def _sentence_evidence(texts: list[SampledText], domains: list[str]) -> Evidence:
    """A document's labels settle its sentences only if it has just one, or if they are none."""
    rows = []
    for number, text in enumerate(texts):
        settles = text.labels == [] or (text.labels is not None and len(text.sentences) == 1)
        bag = NO_BAG if text.labels is None else number
        rows.append(
            [
                (text.labels if own is None else own, settles or own is not None, bag)
                for own in text.sentence_labels
            ]
        )
    cells, certainty, bags = zip(*chain(*rows), strict=True)
    return Evidence(allowed_labels(cells, domains), np.array(certainty, np.float32), np.array(bags))


def _all_have_labels(evidence: Evidence) -> bool:
    return bool(evidence.settled.all() and evidence.labels.any(axis=1).all())


def _load(scorer: LinearScorer, fit: Fit) -> None:
    arrays = {
        "centre": fit.centre,
        "of_vectors.weight": fit.vector_weights.T,
        "of_vectors.bias": fit.bias,
        "of_terms.weight": fit.term_weights,
        "rivalry": np.array([fit.rivalry]),
        "thresholds": fit.thresholds,
    }
    scorer.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
