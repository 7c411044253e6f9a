"""What the models ask of a word encoder."""

from typing import Protocol

from torch import Tensor


class WordEncoder(Protocol):
    def __call__(self, input_ids: Tensor, sentence_lengths: Tensor) -> Tensor:
        """[tokens, embedding_size]."""


class PretrainedEncoder(WordEncoder, Protocol):
    """One whose vectors mean something before any training."""

    def sentence_means(self, input_ids: Tensor, sentence_lengths: Tensor) -> Tensor:
        """[sentences, embedding_size], without holding a vector for every token."""

    def alone(self, input_ids: Tensor) -> Tensor:
        """[tokens, embedding_size], each token with no context."""
