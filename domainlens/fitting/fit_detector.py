"""Make a detector by fitting: read a sample, fit it, measure it, and say what it learnt."""

import logging
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import torch

from ..checkpoints import checkpoint
from ..configuration.presets import FITTING
from ..configuration.recipe import Recipe
from ..encoders.pretrained_base import borrowed_base, new_base
from ..errors import DomainLensWarning
from ..labels.folds import FOLDS, held_out_parts, stratified_folds
from ..labels.rules import LabelRule
from ..labels.survey import Survey
from ..metrics.f1 import mean_macro_f1
from ..pipelines.domain_detection import DomainDetectionPipeline
from ..pipelines.predictions import split
from ..processing.document import Document
from ..processing.language import is_foreign
from ..reading.columns import Row
from ..sharing.checkpoint_writer import CheckpointWriter
from ..sharing.training_result import TrainingResult
from .encoded_sample import EncodedSample
from .findings import Labelled, findings_of
from .fit_scorers import FEWEST_TO_ADAPT, first_within, fit_scorers
from .sample import LIMITS, MOST_CELLS, SampledText, read_sample
from .teachers import Teacher

logger = logging.getLogger(__name__)

# A score on fewer labelled texts than this would mean nothing.
_FEWEST_TO_SCORE = 8
_TEXTS_FOR_LANGUAGE = 50
# What was learnt is told from the texts that hold this many sentences.
_SENTENCES_LOOKED_AT = 20_000


@torch.no_grad()
def fit_detector(
    rows: Iterable[Row],
    found: Survey,
    validation: Iterable[Row] | None,
    recipe: Recipe,
    writer: CheckpointWriter,
    exhaustive: bool,
    teacher: Teacher | None,
) -> TrainingResult:
    fields, precision = recipe.fields | FITTING, recipe.settings.mixed_precision
    limits = LIMITS[fields["word_encoder"]]
    limits = replace(limits, rows=min(limits.rows, MOST_CELLS // len(fields["domains"])))
    longest = recipe.overrides.get("max_sentences")
    texts = read_sample(rows, found.ranks, limits, longest, fields.get("language"))
    sample = _encoded(texts, fields, recipe)
    if sample.model.config.english_only and _is_foreign(texts):
        message = (
            "This preset reads English only, and the text is not. Use --preset multilingual, or "
            "in a report or the app, --model detnet-multilingual."
        )
        warnings.warn(message, DomainLensWarning, stacklevel=2)
    asked = {name: fields[name] for name in ("domains", "definitions")}
    lessons = teacher.prepare(texts, asked, exhaustive, precision) if teacher else None

    def fit(chosen: Sequence[int]) -> bool:
        taught = lessons(chosen) if lessons else None
        guesses = fit_scorers(sample, chosen, exhaustive, taught)
        return bool(len(guesses.documents) or len(guesses.sentences))

    result = TrainingResult(str(writer.output.path), "macro_f1")
    if validation is None and recipe.settings.validations:
        measured = _estimate(sample, fit, recipe.settings.seed)
        result.score_name, result.score, result.measured_on = measured
    if not fit(range(len(texts))):
        logger.warning(
            "There is too little text to adapt to, so the model goes by the names alone. "
            "It needs %d sentences, or some labels.",
            FEWEST_TO_ADAPT,
        )
    detect = DomainDetectionPipeline(sample.model, sample.processor, device="cpu")
    if validation is not None:
        result.score_name, result.score, result.measured_on = _validate(detect, validation)
    looked_at = first_within([len(text.sentences) for text in texts], _SENTENCES_LOOKED_AT)
    spread = np.random.default_rng(recipe.settings.seed).permutation(len(texts))[:looked_at]
    result.findings = findings_of(sample, _labelled(sample, spread.tolist()))
    facts = {"result": result, "documents": len(texts), "teacher": teacher and teacher.public_name}
    writer.upload(writer.save(detect, recipe.settings, **facts, **recipe.facts))
    return result


def _encoded(texts: list[SampledText], fields: dict[str, Any], recipe: Recipe) -> EncodedSample:
    """Unless the caller chose other word vectors, they are those of the preset's bundled model."""
    precision = recipe.settings.mixed_precision
    if any("encoder" in name or name == "embedding_size" for name in recipe.overrides):
        base = new_base(fields, (Document.from_sentences(t.sentences) for t in texts), precision)
        return EncodedSample(texts, base, fields | base.fields, precision)
    base = borrowed_base(checkpoint(f"detnet-{recipe.preset}"))
    own = {name: value for name, value in fields.items() if name in recipe.overrides}
    return EncodedSample(texts, base, fields | base.fields | own, precision)


def _is_foreign(texts: list[SampledText]) -> bool:
    return is_foreign(" ".join(text.sentences[0] for text in texts[:_TEXTS_FOR_LANGUAGE]))


def _labelled(sample: EncodedSample, chosen: Sequence[int]) -> list[Labelled]:
    """What the model, as it stands, makes of the chosen texts."""
    config = sample.model.config
    labelled: list[Any] = []
    whole, part = (LabelRule.of_model(config, level) for level in ("document", "sentence"))
    for encoded, text in sample.read(chosen):
        scores = sample.model.head.scores(encoded, text)
        documents = whole(scores.documents.numpy(), config.domains)
        by_document = split(scores.sentences, text.document_lengths)
        labelled += zip(documents, (part(one, config.domains) for one in by_document), strict=True)
    return [Labelled(at, sample.texts[at], *one) for at, one in zip(chosen, labelled, strict=True)]


def _estimate(
    sample: EncodedSample, fit: Callable[[Sequence[int]], object], seed: int
) -> tuple[str, float | None, str]:
    """Macro-F1 on labelled texts that a fit has not seen. The model that is kept sees them all."""
    known = np.flatnonzero([text.is_labelled for text in sample.texts])
    if len(known) < _FEWEST_TO_SCORE:
        return "", None, ""
    parts = held_out_parts(len(known), len(sample.model.config.domains))
    folds = stratified_folds(
        [sample.texts[at].labels for at in known.tolist()], parts or FOLDS, seed
    )
    labelled = []
    for left_out in (known[fold] for fold in folds[: 1 if parts else FOLDS]):
        fit(np.setdiff1d(range(len(sample.texts)), left_out).tolist())
        labelled += _labelled(sample, left_out.tolist())
    documents = [(one.labels, one.text.labels) for one in labelled]
    pairs = (zip(one.sentences, one.text.sentence_labels, strict=True) for one in labelled)
    name, score = mean_macro_f1(documents=documents, sentences=chain.from_iterable(pairs))
    if parts:
        return name, score, f"{len(labelled)} validation documents"
    return name, score, f"{FOLDS}-fold cross-validation of {len(labelled)} documents"


def _validate(detect: Any, validation: Iterable[Row]) -> tuple[str, float, str]:
    documents: list[Any] = []
    sentences: list[Any] = []
    for row, result in zip(validation, detect(iter(validation)), strict=True):
        documents.append((result["labels"], row["labels"]))
        found = (sentence["labels"] for sentence in result["sentences"])
        sentences += zip(found, row["sentence_labels"], strict=False)
    name, score = mean_macro_f1(documents=documents, sentences=sentences)
    return name, score, f"{len(documents)} validation documents"
