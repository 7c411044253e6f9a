"""Find the fastest ONNX graph of an encoder that stays near float32, or refuse."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn

from ..errors import InputError
from ..modeling.packing import group_mean
from ..modeling.word_encoders import HubEncoder
from .onnx_graph import bert_graph

# How far vectors may move, as a share of how far they lie from their mean.
TOLERANCE = 0.15
# Every other sentence shows how large each channel gets, and the rest check the result.
_SENTENCES = (
    "The court fined the company $4.2 million on Tuesday.",
    "Doctors say that the new vaccine is safe for children, though it is untried in babies.",
    "Why did our order arrive so late?",
    "The hotel was clean and quiet; the breakfast, sadly, was not worth the price.",
    "We roasted the lamb with garlic, rosemary and a little salt.",
    "Troops crossed the river at dawn (see the map on page 12).",
    "She scored twice in the final!",
    "Prices rose by 3% in 2019, while wages fell for the second year running.",
    '"I will not resign," the minister told parliament. "The voters will decide."',
    "Either party may end this agreement by giving thirty days' notice in writing.",
    "Results and discussion",
    "my phone won't charge since the update, can u help",
    "The species lives in the forests of Borneo, where it feeds on fruit, insects and small birds.",
    "We train the network on 50,000 images and report its error on a held-out set.",
    "Die Regierung plant neue Wahlen im Herbst.",
    "Heavy rain closed the roads north of Glasgow.",
    "医生建议病人多休息。",
    "Her second novel, published in 1987, won no prizes.",
    "Thanks.",
    "Le musée ferme à dix-huit heures.",
)


@torch.no_grad()
def faithful_graph(
    encoder: HubEncoder,
    tokenise: Callable[[Iterable[str]], list[list[int]]],
    runtime_of: Callable[[bytes], Callable[[Tensor, Tensor], Tensor]],
) -> bytes:
    """Round every layer to 8 bits if that is near enough, and else fewer of them.

    Args:
        encoder: In float32, on the CPU.
        runtime_of: From a graph to what runs it in the encoder's place.
    """
    sentences = tokenise(_SENTENCES)
    peaks = _input_peaks(encoder, sentences[::2])
    input_ids = torch.tensor([*chain(*sentences[1::2])])
    lengths = torch.tensor([*map(len, sentences[1::2])])
    expected = encoder(input_ids, lengths)
    # These read the activation's output, whose few huge values are the hardest to round.
    layers: Any = encoder.encoder.encoder
    contractions = {layer.output.dense for layer in layers.layer}
    for rounded in (peaks, {one: peaks[one] for one in peaks.keys() - contractions}):
        graph = bert_graph(encoder.encoder, encoder.config.encoder_layers, rounded)
        serialised = graph.SerializeToString()
        error = _error(runtime_of(serialised)(input_ids, lengths), expected, lengths)
        if error <= TOLERANCE:
            return serialised
    raise InputError(
        f"The onnx backend would move this encoder's vectors by {error:.1%} of their spread, "
        f"and change its results; the limit is {TOLERANCE:.0%}. Use the torch backend."
    )


def _input_peaks(encoder: HubEncoder, sentences: list[list[int]]) -> dict[nn.Module, Tensor]:
    """The largest magnitude that each linear layer meets in each channel of its input."""
    peaks: dict[nn.Module, Tensor] = {}

    def note(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        peak = inputs[0].flatten(0, -2).abs().amax(dim=0)
        peaks[layer] = peak.maximum(peaks.get(layer, peak))

    linears = (one for one in encoder.encoder.modules() if isinstance(one, nn.Linear))
    hooks = [layer.register_forward_pre_hook(note) for layer in linears]
    for ids in sentences:  # One at a time, so that there is no padding.
        encoder(torch.tensor(ids), torch.tensor([len(ids)]))
    for hook in hooks:
        hook.remove()
    return peaks


def _error(found: Tensor, expected: Tensor, lengths: Tensor) -> float:
    """The worse of words and sentences. A cosine would pass on what all vectors have in common."""
    pairs = (found, expected), (group_mean(found, lengths), group_mean(expected, lengths))
    return max(float((one - true).norm() / (true - true.mean(0)).norm()) for one, true in pairs)
