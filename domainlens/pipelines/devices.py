"""Check a device that a user names, before a model is sent there."""

import torch

from ..errors import InputError


def available_device(name: str) -> str:
    """`cpu`, or a device such as `cuda`, `cuda:1` or `mps`. A bare number counts GPUs from 0."""
    gpu = torch.accelerator.current_accelerator(check_available=True)
    choices = ["cpu"]
    if gpu is not None:
        numbered = (f"{gpu.type}:{at}" for at in range(torch.accelerator.device_count()))
        choices += [gpu.type, *numbered]
    device = f"{gpu.type}:{name}" if gpu is not None and name.isdigit() else name
    if device not in choices:
        raise InputError(f"There is no device {name!r} here. Choose from: {', '.join(choices)}.")
    return device
