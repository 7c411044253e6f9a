"""What a caller asked `train_detector` for."""

from dataclasses import dataclass
from typing import Any

from .training_settings import TrainingSettings


@dataclass(frozen=True)
class Recipe:
    """
    Attributes:
        fields: The config's fields: the preset's, with the domains and the caller's `overrides`.
        data_name: What a card may call the data.
    """

    preset: str
    fields: dict[str, Any]
    overrides: dict[str, Any]
    settings: TrainingSettings
    data_name: str

    @property
    def facts(self) -> dict[str, str]:
        """For the card."""
        return {"preset": self.preset, "data_name": self.data_name}
