"""Where a trained model goes: into a folder with its card, and from there to the Hub."""

import os
from typing import Any

from ..configuration.training_settings import TrainingSettings
from . import hub
from .cards import CardNotes, model_card
from .output_folder import OutputFolder, Trained


class CheckpointWriter:
    """Making one checks all that can be checked before any work is done."""

    def __init__(
        self,
        output_dir: str | os.PathLike[str],
        resume: bool = False,
        overwrite: bool = False,
        push_to_hub: str | None = None,
        card: dict[str, Any] | None = None,
    ) -> None:
        self.output, self.resume, self.repo_id = OutputFolder(output_dir), resume, push_to_hub
        self.notes = CardNotes.of(card or {})
        if push_to_hub is not None:
            hub.check_login(push_to_hub)
        self.output.check_free(resume, overwrite)

    def save(self, trained: Trained, settings: TrainingSettings, **facts: Any) -> list[str]:
        """Save the model with a card of the `facts` that `model_card` takes, and name its files."""
        name = self.repo_id or self.output.path.resolve().name
        card = model_card(trained.model.config, settings, self.notes, name=name, **facts)
        trained.model.companion_files[hub.CARD_NAME] = card.encode()
        return self.output.finish(trained)

    def upload(self, files: list[str]) -> None:
        if self.repo_id is not None:
            hub.upload(self.output.path, self.repo_id, allow_patterns=files)
