"""What a caller asked `train_detector` for."""

from dataclasses import dataclass
from typing import Any

from .training_settings import TrainingSettings


@dataclass(frozen=True)
class Recipe:
    """
    Attributes:
        fields: The config's fields: the preset's, with the caller's `overrides`.
    """

    preset: str
    fields: dict[str, Any]
    overrides: dict[str, Any]
    settings: TrainingSettings
