"""The steps that every kind of training takes before and after the loop."""

import copy
import os
import warnings
from dataclasses import dataclass, field
from typing import Any, TypeVar

from datasets import Dataset
from transformers import set_seed

from .. import hub
from ..configuration.training_settings import TrainingSettings
from ..errors import DomainLensWarning
from ..modeling.modeling_base import DomainLensPreTrainedModel
from .cards import CardNotes, model_card
from .checkpoints import OutputFolder
from .loop import TrainingLoop, make_accelerator
from .objective import Objective
from .word_sources import WordSource

Model = TypeVar("Model", bound=DomainLensPreTrainedModel)


@dataclass
class TrainingResult:
    """What a run produced.

    Attributes:
        metric: `"macro_f1"` or `"rouge1"`.
        score: The kept model's, in percent; `None` if there was nothing to measure it on.
        measured_on: What the score was measured on, in words.
        history: The step and the score of each validation.
    """

    output_dir: str
    metric: str
    score: float | None = None
    measured_on: str = ""
    history: list[tuple[int, float]] = field(default_factory=list)


class Run:
    """Making one checks all that can be checked before any work is done."""

    def __init__(
        self,
        output_dir: str | os.PathLike[str],
        settings: TrainingSettings,
        resume: bool = False,
        overwrite: bool = False,
        push_to_hub: str | None = None,
    ) -> None:
        self.output, self.settings = OutputFolder(output_dir), settings
        self.resume, self.repo_id = resume, push_to_hub
        if push_to_hub is not None:
            hub.check_login(push_to_hub)
        self.output.check_free(resume, overwrite)
        self.accelerator = make_accelerator(settings, self.output)

    def new_model(self, model_class: type[Model], config: Any, words: WordSource) -> Model:
        set_seed(self.settings.seed)
        model = model_class(copy.deepcopy(config))
        words.install(model.get_word_encoder())
        return model

    def train(
        self, objective: Objective, train: Dataset, validation: Dataset | None
    ) -> TrainingResult:
        loop = TrainingLoop(objective, train, validation, self.output, self.accelerator)
        progress = loop.run(self.resume)
        result = TrainingResult(str(self.output.path), objective.metric, history=progress.history)
        if validation and progress.best:
            result.score = progress.best[1]
            result.measured_on = f"{len(validation)} validation documents"
            self.check_learnt(objective, result.score, validation)
        return result

    def check_learnt(self, objective: Objective, score: float, examples: Dataset) -> None:
        """Warn if a model's `score` on `examples` is no better than that of no model at all."""
        floor = objective.baseline_score(examples)
        if score <= floor and self.accelerator.is_main_process:
            message = (
                f"The model scores {score:.1f}, which is no better than {objective.baseline} "
                f"({floor:.1f}). Try more data, more epochs or another learning rate."
            )
            warnings.warn(message, DomainLensWarning, stacklevel=2)

    def try_out(self, objective: Objective, train: Dataset, test: Dataset) -> list[Any]:
        """Train a model that is not kept, and assess it on `test`."""
        loop = TrainingLoop(objective, train, None, None, self.accelerator)
        loop.run(resume=False)
        return loop.assess(test)

    def finish(self, objective: Objective, notes: dict[str, Any] | None, **facts: Any) -> None:
        """Save the model with a card of the `facts` that `model_card` takes, and upload it."""
        is_main = self.accelerator.is_main_process
        if is_main:
            name = self.repo_id or self.output.path.resolve().name
            config, known = objective.model.config, CardNotes(**notes or {})
            card = model_card(config, self.settings, known, name=name, **facts)
            objective.model.companion_files[hub.CARD_NAME] = card.encode()
            files = self.output.finish(objective)
        self.accelerator.wait_for_everyone()
        if is_main and self.repo_id is not None:
            hub.upload(self.output.path, self.repo_id, allow_patterns=files)
