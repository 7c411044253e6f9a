"""Where a trained model goes: into a folder with its card, and from there to the Hub."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Self

from ..configuration.training_settings import TrainingSettings
from . import hub
from .cards import CardNotes, model_card
from .output_folder import OutputFolder, Trained

# Where torchrun and the MPI launchers put a process's rank, as Accelerate reads them.
_RANKS = ("RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK")


class CheckpointWriter:
    """Entering one checks all that can be checked before any work, and keeps other runs out."""

    def __init__(
        self,
        output_dir: str | os.PathLike[str],
        resume: bool = False,
        overwrite: bool = False,
        push_to_hub: str | None = None,
        card: Mapping[str, object] | None = None,
    ) -> None:
        self.output, self.repo_id = OutputFolder(output_dir), push_to_hub
        self.resume, self.overwrite = resume, overwrite
        self.notes = CardNotes.of(card or {})
        if push_to_hub is not None:
            hub.check_login(push_to_hub)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            # Only the first rank writes, and the others stop if it does.
            if next(filter(None, map(os.environ.get, _RANKS)), "0") == "0":
                stack.enter_context(self.output.held())
            self.output.check_free(self.resume, self.overwrite)
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def save(self, trained: Trained, settings: TrainingSettings, **facts: object) -> list[str]:
        """Save the model with a card of the `facts` that `model_card` takes, and name its files."""
        name = self.repo_id or self.output.path.resolve().name
        card = model_card(trained.model.config, settings, self.notes, name=name, **facts)
        trained.model.companion_files[hub.CARD_NAME] = card.encode()
        return self.output.finish(trained)

    def upload(self, files: list[str]) -> None:
        if self.repo_id is not None:
            hub.upload(self.output.path, self.repo_id, allow_patterns=files)
