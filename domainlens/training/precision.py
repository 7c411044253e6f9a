"""Mixed precision for one run. Accelerate fixes its own for the life of the process."""

import os

import torch
from torch import Tensor, nn

from ..processing.tokenised import Batch

_DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16}


class InPrecision(nn.Module):
    """Works out an objective's loss in the named precision, or else in the launcher's.

    Attributes:
        scaler: Keeps float16's gradients from underflowing. In any other precision it does nothing.
    """

    def __init__(self, objective: nn.Module, name: str | None, device: torch.device) -> None:
        super().__init__()
        name = name or os.environ.get("ACCELERATE_MIXED_PRECISION", "no")
        is_ignored = name == "fp16" and device.type == "cpu"  # As Accelerate ignores it.
        self.objective, self.device = objective, device
        self.dtype = None if is_ignored else _DTYPES.get(name)
        self.scaler = torch.amp.GradScaler(device.type, enabled=self.dtype == torch.float16)

    def forward(self, batch: Batch) -> Tensor:
        with torch.autocast(self.device.type, self.dtype, enabled=self.dtype is not None):
            return self.objective(batch).float()
