"""Training examples: tokenised documents, and how they are packed into batches."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from ..processing.processing_base import SentenceProcessor

if TYPE_CHECKING:
    from datasets import Dataset

Example = dict[str, Any]
Batch = dict[str, Tensor]


def tokenised(sentences: Sequence[str], processor: SentenceProcessor) -> Example:
    ids = processor.token_ids(sentences)
    return {"input_ids": list(chain(*ids)), "sentence_lengths": [len(one) for one in ids]}


def take(dataset: "Dataset", indices: Iterable[int]) -> list[Example]:
    columns = dataset[[int(index) for index in indices]]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def in_batches(dataset: "Dataset", indices: range, size: int) -> Iterator[list[Example]]:
    return (take(dataset, indices[at : at + size]) for at in range(0, len(indices), size))


def joined(examples: Sequence[Example], column: str) -> Tensor:
    return torch.from_numpy(np.concatenate([example[column] for example in examples])).long()


def pack_tokens(examples: Sequence[Example]) -> Batch:
    return {
        "input_ids": joined(examples, "input_ids"),
        "sentence_lengths": joined(examples, "sentence_lengths"),
        "document_lengths": torch.tensor([len(one["sentence_lengths"]) for one in examples]),
    }
