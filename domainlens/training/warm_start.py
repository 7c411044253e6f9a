"""Start a lexical DetNet as a nearest-prototype classifier, which needs few examples or none."""

import math

import torch
from datasets import Dataset
from torch import Tensor
from torch.nn import functional
from tqdm.auto import tqdm

from ..modeling.detnet_head import PackedText
from ..modeling.detnet_lexical import VECTOR_NORM, centred, sentence_means
from ..modeling.packing import group_mean
from ..modeling.score_layers import SelfScorer
from ..modeling.word_encoders import distinct_tokens
from .examples import in_batches
from .objectives.document_labels import DetectionObjective

# A definition that agrees with the examples counts for as much as this many of them.
_DEFINITION_WORTH = 12
# It is trusted fully once it labels this much more of the examples rightly than chance does.
_CONVINCING_LEAD = 0.2
# From this many documents on, the sentence scorer starts at zero. `warm_start` says why.
_MUCH_DATA = 3000
_MOST_DOCUMENTS, _AT_A_TIME = 4000, 64
# How steeply the first scores rise with the cosine to a domain's direction.
_STEEPNESS = 3.0


@torch.no_grad()
def warm_start(objective: DetectionObjective, train: Dataset) -> None:
    """Set the model's centres, its definition vectors and its first scoring weights.

    Given much data, the sentence scorer starts at zero: one that is good from the first step leaves
    the sentence encoder no reason to learn context, which costs five points of sentence macro-F1.
    """
    model, config = objective.eval().model, objective.model.config
    encoder = model.model.encoder
    sentences, lengths, labels, word_centre = _read(objective, train)
    encoder.word_centre.copy_(word_centre)
    encoder.sentence_centre.copy_(functional.normalize(sentences).mean(0))
    vectors = centred(sentences, encoder.sentence_centre)
    documents = functional.normalize(group_mean(vectors, lengths))
    directions = functional.normalize(labels.T @ documents)

    if config.prior == "calibrated":
        domains = {name: config.definitions.get(name, "") for name in config.domains}
        ids = objective.processor.definition_ids(domains, config.name_templates)
        definitions = model.definition_vectors.copy_(model.encode_definitions(ids))
        trust = _trust(documents @ definitions.T, labels)
        config.prior_share = round(config.prior_share * trust, 2)
        worth = _DEFINITION_WORTH * trust
        directions = functional.normalize(labels.sum(0)[:, None] * directions + worth * definitions)

    cosines = vectors @ directions.T / VECTOR_NORM
    positive = labels.repeat_interleave(lengths, dim=0).bool()
    midpoint = (cosines[positive].mean() + cosines[~positive].nanmean().nan_to_num()) / 2
    _aim(model.sentence_scorer, directions * (len(train) < _MUCH_DATA), float(midpoint))
    if config.instances == "words":
        _aim(model.word_scorer, directions, config.word_threshold)


def _read(objective: DetectionObjective, train: Dataset) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """A sample's sentence vectors, document lengths and labels, and its mean word direction."""
    model, device = objective.model.model, objective.model.device
    sample = range(0, len(train), len(train) // _MOST_DOCUMENTS + 1)
    batches = in_batches(train, sample, _AT_A_TIME)
    total = math.ceil(len(sample) / _AT_A_TIME)
    parts = []
    for examples in tqdm(batches, desc="Reading", total=total, delay=2):
        batch = {name: value.to(device) for name, value in objective.pack(examples).items()}
        text = PackedText(**batch)
        words = model.word_encoder.alone(distinct_tokens(text.input_ids)[0])
        word_mean = functional.normalize(words).mean(0, keepdim=True)
        labels = objective.targets(examples).to(device).float().clamp(min=0)
        means = sentence_means(model.word_encoder, text)
        parts.append((means, text.document_lengths, labels, word_mean))
    sentences, lengths, labels, word_means = map(torch.cat, zip(*parts, strict=True))
    return sentences, lengths, labels, word_means.mean(0)


def _trust(similarity: Tensor, labels: Tensor) -> float:
    """From 0 to 1. Labels such as `7` or `class_b` mean nothing, and must not steer the model."""
    right = labels.gather(1, similarity.argmax(dim=1, keepdim=True)).mean()
    return float(((right - labels.mean()) / _CONVINCING_LEAD).clamp(0, 1))


def _aim(scorer: SelfScorer, directions: Tensor, threshold: float) -> None:
    """Make a score cross zero where its vector's cosine to the domain's is `threshold`."""
    scorer.linear.weight.zero_()
    scorer.linear.weight[:, : directions.shape[1]] = _STEEPNESS * directions / VECTOR_NORM
    scorer.linear.bias.fill_(-_STEEPNESS * threshold)
