"""Training examples: their targets, and how they are read from a dataset."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from ..metrics.oracle import greedy_oracle
from ..modeling.padded_batches import IGNORED
from ..processing.processing_base import SentenceProcessor
from ..processing.sentences import plain
from ..processing.tokenised import Example, tokenised

if TYPE_CHECKING:
    from datasets import Dataset


def summary_example(
    sentences: Sequence[str],
    summary: str,
    processor: SentenceProcessor,
    labels: Sequence[object] | None = None,
) -> Example:
    """Unless `labels` are given, they are the oracle's."""
    sentences = [plain(sentence) for sentence in sentences]
    if labels is None:
        labels = np.isin(range(len(sentences)), greedy_oracle(sentences, summary)).tolist()
    example, uses = tokenised(sentences, processor), Counter(processor.token_ids([summary])[0])
    return example | {
        "labels": np.asarray(labels, float),
        "word_labels": [uses[token] for token in example["input_ids"]],
        "sentences": sentences,
        "summary": summary,
    }


def label_matrix(cells: Iterable[list[str] | None], domains: Sequence[str]) -> Tensor:
    """[cells, domains] of 0 and 1. A cell of `None`, which is not labelled, is a row of -100."""
    rows = [[IGNORED if cell is None else int(name in cell) for name in domains] for cell in cells]
    return torch.tensor(rows, dtype=torch.long).reshape(-1, len(domains))


def take(dataset: "Dataset", indices: Iterable[int]) -> list[Example]:
    columns = dataset[[int(index) for index in indices]]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def in_batches(dataset: "Dataset", indices: range, size: int) -> Iterator[list[Example]]:
    return (take(dataset, indices[at : at + size]) for at in range(0, len(indices), size))
