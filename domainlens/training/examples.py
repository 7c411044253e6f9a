"""Training examples: tokenised once, kept in Arrow on disk, and packed into batches."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from datasets import Dataset, Features, List, Value
from torch import Tensor

from ..io.columns import Row
from ..processing.processing_base import SentenceProcessor

Example = dict[str, Any]
Batch = dict[str, Tensor]

INTEGERS = List(Value("int32"))
# Raise it when the same rows would be prepared differently, so that old caches are not read.
_PREPARATION_VERSION = 1


def cached_examples(
    rows: Iterable[Row],
    prepare: Callable[[Row], Example],
    columns: dict[str, Any],
    processor: SentenceProcessor,
    settings: object,
) -> Dataset:
    """Prepare every row, or find the same rows already prepared in the `datasets` cache.

    Args:
        rows: Read twice, since the cache is keyed by their content.
        columns: What `prepare` returns beside the tokens.
        settings: Whatever else its result depends on.
    """
    digest = hashlib.sha256()
    vocabulary = sorted(processor.tokenizer.get_vocab().items())
    for part in chain([_PREPARATION_VERSION, vocabulary, list(columns), settings], rows):
        digest.update(json.dumps(part, default=str).encode())
    features = Features({"input_ids": INTEGERS, "sentence_lengths": INTEGERS, **columns})
    dataset = Dataset.from_generator(
        lambda: map(prepare, rows), features=features, fingerprint=digest.hexdigest()[:32]
    )
    numeric = [name for name, feature in features.items() if feature == INTEGERS]
    return dataset.with_format("numpy", numeric, output_all_columns=True)


def tokenised(sentences: Sequence[str], processor: SentenceProcessor) -> Example:
    ids = processor.token_ids(sentences)
    return {"input_ids": list(chain(*ids)), "sentence_lengths": [len(one) for one in ids]}


def take(dataset: Dataset, indices: Iterable[int]) -> list[Example]:
    columns = dataset[[int(index) for index in indices]]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def in_batches(dataset: Dataset, indices: range, size: int) -> Iterator[list[Example]]:
    return (take(dataset, indices[at : at + size]) for at in range(0, len(indices), size))


def joined(examples: Sequence[Example], column: str) -> Tensor:
    return torch.from_numpy(np.concatenate([example[column] for example in examples])).long()


def pack_tokens(examples: Sequence[Example]) -> Batch:
    return {
        "input_ids": joined(examples, "input_ids"),
        "sentence_lengths": joined(examples, "sentence_lengths"),
        "document_lengths": torch.tensor([len(one["sentence_lengths"]) for one in examples]),
    }
