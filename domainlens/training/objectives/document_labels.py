"""DetNet's objective: learn from document labels, with documents mixed from others' openings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

import numpy as np
import torch
from datasets import Dataset
from torch import Tensor

from ...labels.references import document_labels, labels_in
from ...labels.rules import choose_labels
from ...metrics.f1 import mean_macro_f1
from ...modeling.packing import group_ids, positions
from ...modeling.padded_batches import IGNORED
from ...pipelines.predictions import split
from ...processing.processing_detnet import DetNetProcessor
from ...processing.tokenised import Batch, Example
from ..examples import label_matrix
from .base import Objective

_MOST_MIXED_DOMAINS = 5
# A mixed document keeps between these shares of each domain's sentences, so that it is uneven.
_KEPT_SHARES = 0.1, 0.8

# For documents and for sentences: the labels found, each paired with the right ones or `None`.
Found = dict[str, list[tuple[list[str], list[str] | None]]]


class DetectionObjective(Objective[Found]):
    """Validated by macro-F1: of documents, and of sentences too where they have labels."""

    metric = "macro_f1"
    baseline = "always giving the commonest label"
    processor: DetNetProcessor

    def targets(self, examples: Sequence[Example]) -> Tensor:
        """[documents, domains] of 0 and 1."""
        return label_matrix(map(document_labels, examples), self.model.config.domains)

    def collate(self, examples: Sequence[Example], rng: np.random.Generator) -> Batch:
        cells = (
            one["sentence_labels"] or [None] * len(one["sentence_lengths"]) for one in examples
        )
        own = label_matrix(chain.from_iterable(cells), self.model.config.domains)
        batch = self.pack(examples) | {"labels": self.targets(examples), "sentence_labels": own}
        inherited = own.where(own != IGNORED, batch["labels"][group_ids(batch["document_lengths"])])
        openings = (positions(batch["document_lengths"]) < self.settings.lead_sentences).numpy()
        openings &= (inherited[:, 0] != IGNORED).numpy()
        mixtures = self._mixtures(np.flatnonzero(openings), inherited.numpy()[openings], rng)
        return _with_documents(batch, mixtures, inherited) if mixtures else batch

    def _mixtures(
        self, sentences: np.ndarray, labels: np.ndarray, rng: np.random.Generator
    ) -> list[np.ndarray]:
        """New documents, as indices of sentences: a few domains in uneven shares, or one alone."""
        domains, mixtures = labels.shape[1], []
        for _ in range(self.settings.mixed_documents):
            absent = rng.permutation(domains) >= rng.integers(2, _MOST_MIXED_DOMAINS + 1)
            share = (labels * rng.uniform(*_KEPT_SHARES, domains)).max(axis=1)
            kept = ~labels[:, absent].any(axis=1) & (rng.random(len(labels)) < share)
            mixtures.append(rng.permutation(sentences[kept])[: self.model.config.window_size])
        mixtures += list(rng.permutation(sentences)[: self.settings.lone_sentences, None])
        return [mixture for mixture in mixtures if len(mixture)]

    def assess(self, examples: Sequence[Example]) -> list[Found]:
        batch, domains = self.pack(examples), self.model.config.domains
        output = self.run(batch)
        documents = choose_labels(output.document_scores.float().cpu().numpy(), domains)
        by_document = split(output.sentence_scores, batch["document_lengths"])
        return [
            _beside_references(one, labels, choose_labels(rows, domains))
            for one, labels, rows in zip(examples, documents, by_document, strict=True)
        ]

    def score(self, assessments: list[Found]) -> float:
        return _mean_f1(assessments)[1]

    def score_name(self, examples: Dataset) -> str:
        return _mean_f1(_assessed_as_commonest(examples))[0]

    def baseline_score(self, examples: Dataset) -> float:
        return _mean_f1(_assessed_as_commonest(examples))[1]


def _assessed_as_commonest(examples: Dataset) -> list[Found]:
    rows = list(examples.select_columns(["labels", "sentence_labels"]))
    names = chain.from_iterable(map(labels_in, rows))
    commonest = [name for name, _ in Counter(names).most_common(1)]
    return [_beside_references(one, commonest, repeat(commonest)) for one in rows]


def _mean_f1(assessments: list[Found]) -> tuple[str, float]:
    levels = {
        level: [pair for assessment in assessments for pair in assessment[level]]
        for level in ("documents", "sentences")
    }
    return mean_macro_f1(**levels)


def _beside_references(
    example: Example, labels: list[str], sentence_labels: Iterable[list[str]]
) -> Found:
    return {
        "documents": [(labels, example["labels"])],
        "sentences": [*zip(sentence_labels, example["sentence_labels"], strict=False)],
    }


def _with_documents(batch: Batch, mixtures: list[np.ndarray], inherited: Tensor) -> Batch:
    """Append documents made of the batch's own sentences. They have only sentence labels."""
    sentences = torch.from_numpy(np.concatenate(mixtures))
    all_lengths, labels = batch["sentence_lengths"], batch["labels"]
    lengths = all_lengths[sentences]
    starts = (all_lengths.cumsum(0) - all_lengths)[sentences]
    tokens = starts.repeat_interleave(lengths) + positions(lengths)
    added: Batch = {
        name: batch[name][tokens] for name in ("input_ids", "inputs_embeds") if name in batch
    }
    added |= {
        "sentence_lengths": lengths,
        "document_lengths": torch.tensor([len(mixture) for mixture in mixtures]),
        "labels": labels.new_full((len(mixtures), labels.shape[1]), IGNORED),
        "sentence_labels": inherited[sentences],
    }
    return {name: torch.cat([batch[name], added[name]]) for name in batch}
