"""Run a summarizer on documents, and compare their sentences with a query."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..modeling.modeling_summarizer import SummarizerForExtractiveSummarization
from ..modeling.packing import chunks, group_max, group_sum
from ..processing.document import Document
from ..processing.processing_summarizer import SummarizerProcessor
from ..summaries.ranking import SummaryPrediction
from ..summaries.relevance import key_words
from .detnet_runner import Detection
from .predictions import split, summary_predictions


@dataclass(frozen=True)
class Prediction:
    """What the models say of one document.

    Attributes:
        summary: `None` if no summarizer read it.
        cosines: [sentences, 1 + key words], with a query and with each of its key words.
        detection: A detector's scores, if the summary is for a domain.
    """

    summary: SummaryPrediction | None = None
    cosines: np.ndarray | None = None
    detection: Detection | None = None


@dataclass(frozen=True)
class Summarizer:
    model: SummarizerForExtractiveSummarization
    processor: SummarizerProcessor

    def __call__(self, documents: list[Document], query: str | None = None) -> list[Prediction]:
        inputs = self.processor(documents).to(self.model.device)
        lengths = inputs["sentence_lengths"]
        words = self.model.get_word_encoder()(inputs["input_ids"], lengths)
        output = self.model(**inputs, inputs_embeds=words)
        predictions = summary_predictions(inputs, output, self.processor)
        if not query:
            return list(map(Prediction, predictions))
        cosines = split(_cosines(words, lengths, self._vectors(query)), inputs["document_lengths"])
        return list(map(Prediction, predictions, cosines))

    def _vectors(self, query: str) -> Tensor:
        """[1 + words, embedding_size]: the whole query, then each of its words."""
        inputs = self.processor({"sentences": [query, *key_words(query)]}).to(self.model.device)
        lengths = inputs["sentence_lengths"]
        words = self.model.get_word_encoder()(inputs["input_ids"], lengths)
        return functional.normalize(group_sum(words, lengths))


def _cosines(words: Tensor, sentence_lengths: Tensor, query: Tensor) -> Tensor:
    """[sentences, 1 + words]: each sentence against the query, and its tokens against each word."""
    whole = functional.normalize(group_sum(words, sentence_lengths)) @ query[:1].T
    nearest = [
        group_max(functional.normalize(words[tokens]) @ query[1:].T, sentence_lengths[sentences])
        for sentences, tokens in chunks(sentence_lengths)
    ]
    return torch.cat([whole, torch.cat(nearest)], dim=1)
