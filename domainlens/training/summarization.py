"""The summarizers' objectives: the plain loss of Eqs. 1-2, and Meta's of Eqs. 3-4."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
import torch
from datasets import Dataset
from torch import Tensor
from torch.func import functional_call
from torch.nn.attention import SDPBackend, sdpa_kernel

from ..metrics.rouge import rouge
from ..modeling.modeling_summarizer import UNKNOWN_TAG
from ..modeling.packing import group_ids
from ..pipelines.predictions import summary_predictions
from ..processing.document import Document
from ..processing.processing_summarizer import SummarizerProcessor
from ..selection.budget import Budget
from ..selection.pool import Pool
from ..selection.ranking import choose_sentences
from .examples import Batch, Example, joined
from .objective import Objective


class SummarizationObjective(Objective):
    """Learn the oracle's labels. Validated by the ROUGE-1 of three-sentence summaries."""

    metric = "rouge1"
    baseline = "taking the first three sentences"
    processor: SummarizerProcessor

    def collate(self, examples: Sequence[Example], rng: np.random.Generator) -> Batch:
        batch = self.pack(examples)
        relabelled = torch.from_numpy(rng.random(len(examples)) < self.settings.unknown_tag_rate)
        return batch | {
            "source_ids": batch["source_ids"].masked_fill(relabelled, UNKNOWN_TAG),
            "labels": torch.tensor([label for one in examples for label in one["labels"]]),
            "word_labels": joined(examples, "word_labels"),
        }

    def pack(self, examples: Sequence[Example]) -> Batch:
        source_ids = [self.processor.source_id(example["source"]) for example in examples]
        return super().pack(examples) | {"source_ids": torch.tensor(source_ids)}

    def assess(self, examples: Sequence[Example]) -> list[Any]:
        batch = self.pack(examples)
        predictions = summary_predictions(batch, self.run(batch), self.processor.opens_word)
        scores = []
        for example, prediction in zip(examples, predictions, strict=True):
            pool = Pool([Document.from_sentences(example["sentences"])])
            chosen = choose_sentences(pool, prediction, Budget(3), self.model.config)
            scores.append(rouge("\n".join(map(pool.line, chosen)), example["summary"])["rouge1"])
        return scores

    def score(self, assessments: list[Any]) -> float:
        return fmean(assessments)

    def baseline_score(self, examples: Dataset) -> float:
        pairs = zip(examples["sentences"], examples["summary"], strict=True)
        return fmean(rouge("\n".join(lines[:3]), summary)["rouge1"] for lines, summary in pairs)


class MetaObjective(SummarizationObjective):
    """Also ask that a step on one source lowers the loss on each of the others.

    Eq. 4 is a loss for each source k. Its first term is taken over the whole batch, which is its
    mean over k; its second for one k a batch, the source of the batch's first, random, document.
    """

    def collate(self, examples: Sequence[Example], rng: np.random.Generator) -> Batch:
        sources = [self.processor.source_id(example["source"]) for example in examples]
        return super().collate(examples, rng) | {"true_sources": torch.tensor(sources)}

    def forward(self, batch: Batch) -> Tensor:
        batch = dict(batch)
        sources, gamma = batch.pop("true_sources"), self.settings.meta_gamma
        assert gamma is not None
        plain = super().forward(batch)
        others = sources[sources != sources[0]].unique()
        if gamma == 1 or not len(others):
            return gamma * plain
        stepped = self._step_on(_select(batch, sources == sources[0]))
        transfer = sum(  # Eq. 3
            functional_call(self.model, stepped, kwargs=_select(batch, sources == other)).loss
            for other in others
        )
        return gamma * plain + (1 - gamma) * transfer  # Eq. 4

    def _step_on(self, batch: Batch) -> dict[str, Tensor]:
        """The weights after one gradient step, as a differentiable function of those before."""
        weights = {name: p for name, p in self.model.named_parameters() if p.requires_grad}
        # The fused attention kernels have no second derivative.
        with sdpa_kernel(SDPBackend.MATH):
            loss = self.model(**batch).loss
        gradients = torch.autograd.grad(
            loss,
            list(weights.values()),
            create_graph=not self.settings.first_order,
            materialize_grads=True,
        )
        return {
            name: weight - self.settings.meta_step_size * gradient
            for (name, weight), gradient in zip(weights.items(), gradients, strict=True)
        }


def _select(batch: Batch, documents: Tensor) -> Batch:
    """The part of a packed batch that belongs to the documents in a mask."""
    sentences = documents[group_ids(batch["document_lengths"])]
    tokens = sentences[group_ids(batch["sentence_lengths"])]
    masks = {
        **dict.fromkeys(["document_lengths", "source_ids"], documents),
        **dict.fromkeys(["sentence_lengths", "labels"], sentences),
        **dict.fromkeys(["input_ids", "inputs_embeds", "word_labels"], tokens),
    }
    return {name: values[masks[name]] for name, values in batch.items()}
