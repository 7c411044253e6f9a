import math

import pytest
import torch
from torch import tensor

from domainlens.modeling import packing


def test_windows_are_even_and_never_too_long():
    assert packing.windows(tensor([3, 0, 10, 4]), 4).tolist() == [3, 4, 3, 3, 4]


def test_softmax_is_taken_within_each_group():
    shares = packing.group_softmax(tensor([0, math.log(3), 1000.0]), tensor([2, 0, 1]))
    assert shares.tolist() == pytest.approx([0.25, 0.75, 1])


def test_chunks_cover_whole_groups_in_order():
    assert list(packing.chunks(tensor([2, 2, 9, 1]), 4)) == [
        (slice(0, 2), slice(0, 4)),
        (slice(2, 4), slice(4, 14)),
    ]


@pytest.mark.parametrize("buckets", [packing._CPU_BUCKETS, packing._GPU_BUCKETS, (3, 1.0)])
def test_padded_results_return_to_their_items(monkeypatch, buckets):
    monkeypatch.setattr(packing, "_CPU_BUCKETS", buckets)

    def running_total(values, mask):
        return (values * mask).cumsum(1)[..., None]

    totals = packing.map_padded(running_total, torch.arange(1, 9), tensor([1, 5, 0, 2]))
    assert totals[:, 0].tolist() == [1, 2, 5, 9, 14, 20, 7, 15]


@pytest.mark.parametrize("device", ["cpu", "cuda"][: 1 + torch.cuda.is_available()])
def test_a_long_sum_in_16_bits_keeps_its_later_items(device):
    values = torch.ones(4096, dtype=torch.bfloat16, device=device)
    assert packing.group_sum(values, tensor([4096], device=device)).item() == 4096


def test_padded_functions_never_get_cudnns_attention():
    def kernel_is_on(values, mask):
        return torch.full((*mask.shape, 1), torch.backends.cuda.cudnn_sdp_enabled())

    assert not packing.map_padded(kernel_is_on, torch.arange(3), tensor([1, 2])).any()
    assert torch.backends.cuda.cudnn_sdp_enabled()
