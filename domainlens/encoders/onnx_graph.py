"""A BERT encoder as an ONNX graph with 8-bit weights.

The graph is written out, not exported, so that each step is the operator that ONNX Runtime runs
fastest, and so that converting takes a second.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

# Seven bits: on processors without VNNI, sums of full 8-bit products overflow.
_LARGEST_WEIGHT = 63
# A channel this many times the usual size costs the others too little to be worth a pass over them.
_HARMLESS_EXCESS = 8


class _Graph:
    def __init__(self, peaks: Mapping[nn.Module, Tensor]) -> None:
        self.peaks = peaks
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def fused(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        """Add one of ONNX Runtime's own operators, and return the name of its output."""
        return self.add(operator, *inputs, domain="com.microsoft", **attributes)

    def add(self, operator: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def linear(self, states: str, layer: nn.Linear) -> str:
        return self.linears(states, layer)[0]

    def linears(self, states: str, *layers: nn.Linear) -> list[str]:
        """Layers that read the same states.

        States are rounded on one scale, so a few huge channels would leave the others no steps.
        Half of their excess is moved into the weights first (SmoothQuant, Xiao et al. 2023).
        """
        if (peaks := self.peaks.get(layers[0])) is None:
            return [self.add("Add", self.add("MatMul", states, x.weight.T), x.bias) for x in layers]
        excess = (peaks / peaks.median().clamp(min=1e-12)).clamp(min=1)
        if excess.max() <= _HARMLESS_EXCESS:
            return [self._rounded(states, x.weight.T, x.bias) for x in layers]
        states = self.add("Mul", states, excess.rsqrt())
        return [self._rounded(states, (x.weight * excess.sqrt()).T, x.bias) for x in layers]

    def _rounded(self, states: str, weight: Tensor, bias: Tensor) -> str:
        scale = weight.abs().amax(dim=0).clamp(min=1e-12) / _LARGEST_WEIGHT
        codes = (weight / scale).round().to(torch.int8)
        return self.fused("DynamicQuantizeMatMul", states, codes, scale, "", bias)

    def add_and_norm(self, states: str, residual: str, norm: nn.LayerNorm) -> str:
        total = self.add("Add", states, residual)
        return self.add("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def _constant(self, tensor: Tensor) -> str:
        values = np.ascontiguousarray(tensor.detach().numpy())
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name


@torch.no_grad()
def bert_graph(encoder: Any, averaged_layers: int, peaks: Mapping[nn.Module, Tensor]) -> ModelProto:
    """From `embeddings` [sentences, tokens, width], never padded, and `places` to word vectors.

    Args:
        encoder: In float32, on the CPU.
        peaks: The largest input in each channel of the layers that are to run in 8 bits.
    """
    graph = _Graph(peaks)
    states = graph.add_and_norm("embeddings", "places", encoder.embeddings.LayerNorm)
    outputs = [states]
    for layer in encoder.encoder.layer:
        own, merge = layer.attention.self, layer.attention.output
        projected = graph.linears(states, own.query, own.key, own.value)
        heads = encoder.config.num_attention_heads
        attended = graph.add("Attention", *projected, q_num_heads=heads, kv_num_heads=heads)
        states = graph.add_and_norm(graph.linear(attended, merge.dense), states, merge.LayerNorm)
        expanded = graph.fused("Gelu", graph.linear(states, layer.intermediate.dense))
        contracted = graph.linear(expanded, layer.output.dense)
        states = graph.add_and_norm(contracted, states, layer.output.LayerNorm)
        outputs.append(states)
    if averaged_layers > 1:
        states = graph.add("Mean", *outputs[-averaged_layers:])
    shape = ["sentences", "tokens", encoder.config.hidden_size]
    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, shape),
        helper.make_tensor_value_info("places", TensorProto.FLOAT, shape[1:]),
    ]
    output = helper.make_tensor_value_info(states, TensorProto.FLOAT, shape)
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)],
        ir_version=10,
    )
