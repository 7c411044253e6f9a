"""Word embeddings that are trained from nothing."""

from torch import Tensor, nn

from ...configuration.configuration_base import DomainLensConfig


class ScratchEncoder(nn.Module):
    def __init__(self, config: DomainLensConfig) -> None:
        super().__init__()
        self.embeddings = nn.Embedding(config.vocab_size, config.embedding_size)

    def forward(self, input_ids: Tensor, sentence_lengths: Tensor) -> Tensor:
        # As in Vaswani et al. Unscaled, a word is drowned by the encoding of its position.
        return self.embeddings(input_ids) * self.embeddings.embedding_dim**0.5
