"""As much as a CPU can show: the models make no call that is known to go wrong on Apple's MPS."""

import pytest
import torch
from torch.overrides import TorchFunctionMode, resolve_name
from toys import MIXED

import domainlens


class Faults(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.calls, self.found = 0, set()

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, resolve_name(function) or ""
        result = function(*args, **kwargs)
        dtype = result.dtype if isinstance(result, torch.Tensor) else None
        faults = {
            "may read freed memory": kwargs.get("non_blocking"),
            "needs macOS 15": "scatter_reduce" in name and dtype == torch.int64,
            "has no float64": dtype == torch.float64,
        }
        self.found |= {f"{name} {fault}" for fault, holds in faults.items() if holds}
        self.calls += 1
        return result


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("domain-detection", {"level": "word"}),
        ("domain-detection", {"level": "word", "domains": ["sport", "law"]}),
        ("domain-summarization", {"domain": "law"}),
        ("extractive-summarization", {"query": "Who treated the patient?"}),
    ],
)
def test_a_pipeline_avoids_them(task, options):
    pipe = domainlens.pipeline(task, device="cpu")
    with Faults() as faults:
        pipe(MIXED, **options)
    assert faults.calls > 100
    assert not faults.found
