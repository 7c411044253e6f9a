"""What DetNet's heads have in common, and what passes between a head and its encoder."""

from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn
from transformers.utils import ModelOutput

from ..configuration.configuration_detnet import DetNetConfig
from .packing import bag_sum, group_ids, group_mean

_ABSENT: Any = None


@dataclass(frozen=True)
class PackedText:
    """A packed batch. `inputs_embeds` is the word encoder's output, if it is already known."""

    input_ids: Tensor
    sentence_lengths: Tensor
    document_lengths: Tensor
    inputs_embeds: Tensor | None = None


@dataclass
class DetNetModelOutput(ModelOutput):
    """
    Attributes:
        last_hidden_state: H, [sentences, width].
        sentence_vectors: G, the sentences before they see each other.
        sentence_salience: Beta, [sentences], summing to 1 in each document.
        word_states: Z, [tokens, width] or, from a lexical model, a row for each distinct token.
        token_rows: [tokens], each token's row in `word_states`.
        token_salience: Alpha, [tokens], summing to 1 in each sentence.
    """

    last_hidden_state: Tensor = _ABSENT
    sentence_vectors: Tensor = _ABSENT
    sentence_salience: Tensor = _ABSENT
    word_states: Tensor = _ABSENT
    token_rows: Tensor = _ABSENT
    token_salience: Tensor = _ABSENT


@dataclass(frozen=True)
class Scores:
    """`words` has a row for each of the encoder's `word_states`, where words are instances."""

    documents: Tensor
    sentences: Tensor
    words: Tensor | None = None

    def of_tokens(self, encoded: DetNetModelOutput, text: PackedText) -> Tensor:
        """[tokens, domains]. Where words are not instances, they repeat their sentence's."""
        if self.words is None:
            return self.sentences[group_ids(text.sentence_lengths)]
        return self.words[encoded.token_rows]

    def squashed(self) -> "Scores":
        """From the logits of Eq. 16 to (-1, 1): twice the probability, less one."""
        levels: list[Any] = [
            None if one is None else (one / 2).tanh() for one in vars(self).values()
        ]
        return Scores(*levels)


class Head:
    """One way to score an encoded batch, with the encoder that it reads.

    Checkpoints name a head's layers as the model's own, so they live on `net`, the model.
    """

    encoder_class: type[nn.Module]

    def __init__(self, net: Any) -> None:
        self.net = net
        self.config: DetNetConfig = net.config

    def add_layers(self) -> None:
        raise NotImplementedError

    def encode_definitions(self, definitions: PackedText) -> Tensor:
        """U, as [domains, width], from a document for each domain."""
        raise NotImplementedError

    def scores(self, encoded: DetNetModelOutput, text: PackedText) -> Scores:
        """For the model's own domains."""
        raise NotImplementedError

    def defined_scores(
        self, encoded: DetNetModelOutput, text: PackedText, definitions: Tensor
    ) -> Scores:
        """For other domains, by the definitions alone: the gates fit just one set of domains."""
        raise NotImplementedError

    def whole_word_scores(
        self,
        scores: Scores,
        encoded: DetNetModelOutput,
        text: PackedText,
        words: tuple[Tensor, Tensor],
        definitions: Tensor | None,
    ) -> Tensor:
        """[words, domains]. `words` lists the tokens of each word in turn, and counts them."""
        tokens, lengths = words
        return group_mean(scores.of_tokens(encoded, text)[tokens], lengths)


def pool_words(words: Tensor, encoded: DetNetModelOutput, text: PackedText) -> Tensor:
    """Each sentence's instance scores, P times alpha."""
    return bag_sum(words, encoded.token_rows, text.sentence_lengths, encoded.token_salience)
