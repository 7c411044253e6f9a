"""DetNet's detector layers (Section 5): from vectors to domain scores in (-1, 1)."""

import torch
from torch import Tensor, nn

from ..configuration.configuration_detnet import DetNetConfig


class SelfScorer(nn.Module):
    """Eqs. 8 and 12: [items, width] -> [items, domains]."""

    def __init__(self, config: DetNetConfig, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.linear = nn.Linear(width, len(config.domains))
        self.norm = nn.BatchNorm1d(len(config.domains)) if config.batch_norm else None

    def forward(self, states: Tensor) -> Tensor:
        logits = self.linear(self.dropout(states))
        if self.norm is not None and (len(logits) > 1 or not self.training):
            logits = self.norm(logits)
        return logits.tanh()


class Gate(nn.Module):
    """Eqs. 10-11 and 13-14: let at most `scale` of another score into an item's own."""

    def __init__(self, config: DetNetConfig, width: int, scale: float) -> None:
        super().__init__()
        self.scale = scale
        self.of_states = nn.Linear(width, len(config.domains))
        self.of_scores = nn.Linear(2 * len(config.domains), len(config.domains), bias=False)

    def forward(self, states: Tensor, own: Tensor, other: Tensor) -> Tensor:
        # Two products in place of one over [states, own, other], which would copy the states.
        gate = (
            self.scale
            * (self.of_states(states) + self.of_scores(torch.cat([own, other], 1))).sigmoid()
        )
        return gate * other + (1 - gate) * own
