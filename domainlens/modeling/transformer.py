"""The self-attentive encoder of DetNet (Eqs. 1-7), also the summarizers' document encoder."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..configuration.configuration_base import DomainLensConfig
from .packing import map_padded


def sinusoids(places: Tensor, width: int) -> Tensor:
    """The positional encoding of Vaswani et al.: [items] -> [items, width]."""
    rates = 10_000 ** (-torch.arange(0, width, 2, device=places.device) / width)
    angles = places[:, None] * rates
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)[:, :width]


def _split_heads(states: Tensor, heads: int) -> Tensor:
    """[groups, items, width] -> [groups, heads, items, width / heads]."""
    return states.unflatten(-1, (heads, -1)).transpose(1, 2)


class TransformerLayer(nn.Module):
    def __init__(self, config: DomainLensConfig) -> None:
        super().__init__()
        width = config.hidden_size
        self.heads, self.norm_first = config.num_attention_heads, config.norm_first
        self.query_key_value = nn.Linear(width, 3 * width)
        self.merge = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width)
        self.expand = nn.Linear(width, config.intermediate_size)
        self.contract = nn.Linear(config.intermediate_size, width)
        self.output_norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(config.dropout)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """states: [groups, items, width]; mask: [groups, items], true for real items."""
        if self.norm_first:
            states = states + self._attend(self.attention_norm(states), mask)
            return states + self._transform(self.output_norm(states))
        states = self.attention_norm(states + self._attend(states, mask))
        return self.output_norm(states + self._transform(states))

    def _attend(self, states: Tensor, mask: Tensor) -> Tensor:
        projected = self.query_key_value(states).chunk(3, dim=-1)  # Eq. 2
        query, key, value = (_split_heads(part, self.heads) for part in projected)
        heads = functional.scaled_dot_product_attention(  # Eq. 1
            query, key, value, attn_mask=mask[:, None, None]
        )
        return self.dropout(self.merge(heads.transpose(1, 2).flatten(2)))  # Eq. 3

    def _transform(self, states: Tensor) -> Tensor:
        return self.dropout(self.contract(self.expand(states).relu()))  # Eq. 4


class Transformer(nn.Module):
    """Self-attention within each group of packed items: [items, width] -> [items, width]."""

    def __init__(self, config: DomainLensConfig, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(TransformerLayer(config) for _ in range(depth))
        self.norm = nn.LayerNorm(config.hidden_size) if config.norm_first else nn.Identity()

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        return self.norm(map_padded(self._encode, states, lengths)) if self.layers else states

    def _encode(self, states: Tensor, mask: Tensor) -> Tensor:
        for layer in self.layers:
            states = layer(states, mask)
        return states


class AttentionSalience(nn.Module):
    """The attention-only last layer: what Eqs. 5 and 7 put inside their softmax, as [items]."""

    def __init__(self, config: DomainLensConfig) -> None:
        super().__init__()
        self.heads = config.num_attention_heads
        self.query_key = nn.Linear(config.hidden_size, 2 * config.hidden_size)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        return map_padded(self._received, states, lengths)[:, 0]

    def _received(self, states: Tensor, mask: Tensor) -> Tensor:
        projected = self.query_key(states).chunk(2, dim=-1)
        query, key = (_split_heads(part, self.heads) for part in projected)
        logits = query @ key.mT / math.sqrt(key.shape[-1])
        attention = logits.masked_fill(~mask[:, None, None], -math.inf).softmax(-1)
        # Summed over queries. Over keys, as the paper writes it, every item would sum to one.
        received = (attention * mask[:, None, :, None]).sum(dim=(1, 2))
        return (received / (mask.sum(-1, keepdim=True) * self.heads).sqrt())[..., None]
