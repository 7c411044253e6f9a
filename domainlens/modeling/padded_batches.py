"""Let a model of packed batches also read padded ones, which have a row for each document.

`transformers.Trainer` needs those: it shares out, gathers and trims every tensor by its rows.
"""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any, TypeVar, cast

import torch
from torch import Tensor

# As in `transformers`: a label that is not known, and the padding of any tensor.
IGNORED = -100

Forward = TypeVar("Forward", bound=Callable[..., Any])


def padded(values: Tensor, mask: Tensor) -> Tensor:
    """[items, ...] -> [documents, longest, ...], where `mask` is true for the items' places."""
    rows = values.new_full((*mask.shape, *values.shape[1:]), IGNORED)
    rows[mask] = values
    return rows


def row_mask(lengths: Tensor) -> Tensor:
    """[documents, longest], true for the first `lengths` places of each row."""
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]


def reads_padded(
    by_sentence: Collection[str], by_token: Collection[str] = ()
) -> Callable[[Forward], Forward]:
    """Make a `forward` pack a batch whose `input_ids` has two dimensions, and pad its output.

    Args:
        by_sentence: The inputs and outputs that have an entry for each sentence.
        by_token: Those that have one for each token.
    """

    def decorate(forward: Forward) -> Forward:
        @wraps(forward)
        def run(model: Any, input_ids: Tensor, *args: Any, **inputs: Any) -> Any:
            if input_ids.ndim == 1:
                return forward(model, input_ids, *args, **inputs)
            tokens, sentences = input_ids != IGNORED, inputs["sentence_lengths"] != IGNORED
            masks = dict.fromkeys(["sentence_lengths", *by_sentence], sentences)
            masks |= dict.fromkeys(by_token, tokens)
            inputs |= {name: inputs[name][masks[name]] for name in masks.keys() & inputs.keys()}
            output = forward(model, input_ids[tokens], **inputs)
            for name in masks.keys() & output.keys():
                output[name] = padded(output[name], masks[name])
            return output

        return cast(Forward, run)

    return decorate
