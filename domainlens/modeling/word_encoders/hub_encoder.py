"""A BERT-style encoder from the Hub, or from a folder."""

import hashlib
import re
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoConfig, AutoModel, PreTrainedModel

from ...configuration.configuration_base import DomainLensConfig
from ...errors import encoder_errors
from ..packing import chunks, group_mean, map_padded, windows
from ..token_table import TokenTable

# With its two markers, the 256 tokens that sentence encoders are trained to read.
LONGEST_SENTENCE = 254


class HubEncoder(nn.Module):
    """A pretrained encoder that reads one sentence at a time.

    One that the checkpoint stores is an ordinary submodule. One that it only names is kept
    outside the module tree, where neither saving nor loading looks for its weights.

    Attributes:
        runtime: What runs faster in the encoder's place: packed ids and lengths to vectors.
    """

    encoder: PreTrainedModel

    def __init__(self, config: DomainLensConfig) -> None:
        super().__init__()
        self.config = config
        self._lexicon: TokenTable | None = None
        self.runtime: Callable[[Tensor, Tensor], Tensor] | None = None
        if config.encoder_config is not None:
            stored = AutoConfig.for_model(**config.encoder_config)
            self.encoder = AutoModel.from_config(
                stored, trust_remote_code=False, dtype=torch.get_default_dtype()
            )

    def fetch(self, **hub_kwargs: Any) -> None:
        """Load the encoder that the config names."""
        name, revision = self.config.encoder_name, self.config.encoder_revision
        with encoder_errors(name):
            encoder = AutoModel.from_pretrained(
                name, revision=revision, use_safetensors=True, trust_remote_code=False, **hub_kwargs
            )
        object.__setattr__(self, "encoder", encoder.requires_grad_(False).eval())

    def version(self) -> str:
        """A name for the vectors that this encoder gives, for the files that cache them."""
        digest = hashlib.sha256()
        revision = self.config.encoder_revision if self.config.names_its_encoder else None
        for weights in () if revision else self.encoder.state_dict().values():
            digest.update(weights.float().cpu().numpy().tobytes())
        name = re.sub(r"\W", "-", revision or digest.hexdigest()[:40])
        usage = self.config.encoder_layers, self.config.encoder_pooling, *self.frame[0][1:]
        return "-".join(map(str, (name, *usage)))

    def forget_tokens(self) -> None:
        self._lexicon = None

    def train(self, mode: bool = True) -> "HubEncoder":
        """A frozen encoder keeps its dropout off."""
        return super().train(mode and not self.config.encoder_frozen)

    def _apply(self, fn: Any, recurse: bool = True) -> "HubEncoder":
        """Let a named encoder follow `.to()` as a submodule would."""
        self.forget_tokens()
        if "encoder" in vars(self):
            self.encoder._apply(fn)
        return super()._apply(fn, recurse)

    def forward(self, input_ids: Tensor, sentence_lengths: Tensor) -> Tensor:
        if not hasattr(self, "encoder"):
            self.fetch()
        lengths = windows(sentence_lengths, LONGEST_SENTENCE)
        if self.runtime is not None:
            return self.runtime(input_ids, lengths).to(input_ids.device, self.encoder.dtype)
        return map_padded(self._encode, input_ids, lengths)

    def sentence_means(self, input_ids: Tensor, sentence_lengths: Tensor) -> Tensor:
        parts = [
            (input_ids[tokens], sentence_lengths[sentences])
            for sentences, tokens in chunks(sentence_lengths)
        ]
        return torch.cat([group_mean(self(ids, lengths), lengths) for ids, lengths in parts])

    def alone(self, input_ids: Tensor) -> Tensor:
        """The vector of each token as a sentence by itself, encoded the first time it is seen."""
        if self._lexicon is None:
            shape = self.config.vocab_size, self.config.embedding_size
            self._lexicon = TokenTable(*shape, input_ids.device)
        vectors = self._lexicon.covering(input_ids, lambda ids: self(ids, torch.ones_like(ids)))
        return vectors[input_ids].to(self.encoder.dtype)

    def _encode(self, input_ids: Tensor, mask: Tensor) -> Tensor:
        opening, closing = self.frame
        marked = functional.pad(input_ids.masked_fill(~mask, closing), (0, 1), value=closing)
        marked = torch.cat([marked.new_tensor(opening).expand(len(marked), -1), marked], dim=1)
        attended = functional.pad(mask, (len(opening) + 1, 0), value=True)
        depth = self.config.encoder_layers
        output = self.encoder(marked, attention_mask=attended, output_hidden_states=depth > 1)
        if depth > 1:
            return self.words_of(torch.stack(output.hidden_states[-depth:]).mean(0), mask)
        return self.words_of(output.last_hidden_state, mask)

    @property
    def frame(self) -> tuple[list[int], int]:
        """The ids before a sentence, and the id after it."""
        assert self.config.encoder_markers is not None
        opening, closing = self.config.encoder_markers
        return [opening, *(self.config.encoder_prefix_ids or ())], closing

    def words_of(self, states: Tensor, mask: Tensor) -> Tensor:
        """The words of framed sentences, shifted so that their mean is the encoder's own pooling.

        Args:
            states: [sentences, frame + words, width].
            mask: [sentences, words], false for padding.
        """
        frame = states.shape[1] - mask.shape[1]
        words = states[:, frame - 1 : -1]
        if self.config.encoder_pooling == "words":
            return words
        pooled = states[:, :1]
        if self.config.encoder_pooling == "mean":
            pooled = _masked_mean(states, functional.pad(mask, (frame, 0), value=True))
        return words - _masked_mean(words, mask) + pooled


def _masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(1, keepdim=True) / mask.sum(1)[:, None, None]
