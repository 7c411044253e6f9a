"""The labels that a sample's model, as it stands, gives the sample's own texts."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch

from ..labels.rules import LabelRule
from ..pipelines.predictions import split
from .encoded_sample import EncodedSample
from .sample import SampledText


@dataclass(frozen=True)
class LabelledSample:
    """A text, with the labels that a model gives it and each of its sentences."""

    text: SampledText
    labels: list[str]
    sentences: list[list[str]]


@torch.no_grad()
def predict(sample: EncodedSample, chosen: Sequence[int]) -> list[LabelledSample]:
    config, documents, sentences = sample.model.config, [], []
    whole, part = (LabelRule.of_model(config, level) for level in ("document", "sentence"))
    for encoded, text in sample.read(chosen):
        scores = sample.model.head.scores(encoded, text)
        documents += whole(scores.documents.numpy(), config.domains)
        by_document = split(scores.sentences, text.document_lengths)
        sentences += [part(one, config.domains) for one in by_document]
    return [*map(LabelledSample, (sample.texts[at] for at in chosen), documents, sentences)]
