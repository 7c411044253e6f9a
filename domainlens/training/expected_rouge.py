"""The ROUGE that a summarizer can expect, if it draws an extract by its sentences' logits.

The oracle's labels tell how often a sentence is among the best. That favours long shots, and two
sentences that say the same. This is the aim of Narayan et al. (2018), summed over every extract
where they sample a few.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np
import torch
from torch import Tensor

from ..metrics.oracle import rouge_of_extracts
from ..modeling.packing import group_ids, positions

# Extracts are drawn from this many opening sentences. The rest learn from their labels alone.
_CANDIDATES = 20
# The logit of a sentence that a short document lacks. It is finite, even in half precision.
_ABSENT = -1e4


@cache
def _extracts(size: int) -> np.ndarray:
    return np.array([*combinations(range(_CANDIDATES), size)])


def extract_rewards(sentences: Sequence[str], summary: str, size: int) -> np.ndarray:
    """[extracts]: the ROUGE of every extract of `size`, and 0 where the document ends before it."""
    extracts = _extracts(size)
    rewards, possible = np.zeros(len(extracts), np.float32), extracts[:, -1] < len(sentences)
    if possible.any():
        rewards[possible] = rouge_of_extracts(sentences[:_CANDIDATES], summary, extracts[possible])
    return rewards


def expected_rouge(logits: Tensor, document_lengths: Tensor, rewards: Tensor, size: int) -> Tensor:
    """The mean over documents, from `logits` [sentences] and `rewards` [documents, extracts]."""
    documents, places = group_ids(document_lengths), positions(document_lengths)
    early = places < _CANDIDATES
    candidates = rewards.new_full((len(rewards), _CANDIDATES), _ABSENT)
    candidates = candidates.index_put((documents[early], places[early]), logits[early].float())
    extracts = torch.from_numpy(_extracts(size)).to(logits.device)
    chances = candidates[:, extracts].sum(dim=2).softmax(dim=1)
    return (chances * rewards).sum(dim=1).mean()
