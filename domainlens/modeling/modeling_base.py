"""What every model shares: its word encoder, and how its weights start."""

from typing import Any, cast

import torch
from torch import nn
from transformers import initialization

from ..configuration.configuration_base import DomainLensConfig
from ..sharing.shareable_model import ShareableModel
from .word_encoders import HubEncoder, WordEncoder


class NeutralLinear(nn.Linear):
    """A linear layer that starts at zero, so that what it adds to is at first left as it is."""


class NeutralEmbedding(nn.Embedding):
    """An embedding that starts at zero."""


class DomainLensPreTrainedModel(ShareableModel):
    config: DomainLensConfig
    _supports_sdpa = True

    def get_word_encoder(self) -> WordEncoder:
        return cast(WordEncoder, self.base_model.word_encoder)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, NeutralLinear | NeutralEmbedding):
            for parameter in module.parameters():
                initialization.zeros_(parameter)
        elif isinstance(module, nn.Linear | nn.Conv1d | nn.Embedding):
            initialization.xavier_uniform_(module.weight)
            if isinstance(bias := getattr(module, "bias", None), torch.Tensor):
                initialization.zeros_(bias)
        else:
            super()._init_weights(module)

    def _fetch_encoder(self, **hub_kwargs: Any) -> None:
        encoder = self.get_word_encoder()
        assert isinstance(encoder, HubEncoder)
        encoder.fetch(dtype=self.dtype, **hub_kwargs)
        encoder.to(self.device)
