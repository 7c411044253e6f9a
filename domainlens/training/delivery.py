"""Where a trained model goes: into a folder with its card, and from there to the Hub."""

import os
from dataclasses import dataclass, field
from typing import Any

from ..configuration.training_settings import TrainingSettings
from ..sharing import hub
from .cards import CardNotes, model_card
from .output_folder import OutputFolder, Trained


@dataclass(frozen=True)
class Finding:
    """What a detector makes of one domain, in the text that it was fitted to.

    Attributes:
        share: The share of the documents that have it as a label, from 0 to 1.
        sentence_share: The same, of the sentences.
        words: Those that set its sentences apart, best first.
    """

    share: float
    sentence_share: float
    words: list[str]


@dataclass
class TrainingResult:
    """What a run produced.

    Attributes:
        output_dir: The model's folder.
        metric: `"macro_f1"` or `"rouge1"`.
        score: The kept model's, in percent; `None` if there was nothing to measure it on.
        measured_on: What the score was measured on, in words.
        history: The step and the score of each validation.
        findings: What a fitted detector learnt of each domain.
        score_name: What the score is, in words. A detector's says whether documents, sentences or
            both were scored.
    """

    output_dir: str
    metric: str
    score: float | None = None
    measured_on: str = ""
    history: list[tuple[int, float]] = field(default_factory=list)
    findings: dict[str, Finding] = field(default_factory=dict)
    score_name: str = ""


class Delivery:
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
