"""The steps that come before and after the loop."""

import copy
import warnings
from typing import TypeVar

from datasets import Dataset
from transformers import set_seed

from ..configuration.configuration_base import DomainLensConfig
from ..configuration.training_settings import TrainingSettings
from ..encoders.word_sources import WordSource
from ..errors import DomainLensWarning
from ..modeling.modeling_base import DomainLensPreTrainedModel
from ..sharing.checkpoint_writer import CheckpointWriter
from ..sharing.training_result import TrainingResult
from .loop import TrainingLoop, make_accelerator
from .objectives.base import Assessment, Objective

Model = TypeVar("Model", bound=DomainLensPreTrainedModel)


class Run:
    def __init__(self, writer: CheckpointWriter, settings: TrainingSettings) -> None:
        self.writer, self.output, self.settings = writer, writer.output, settings
        self.accelerator = make_accelerator(settings, self.output)

    def new_model(
        self, model_class: type[Model], config: DomainLensConfig, words: WordSource
    ) -> Model:
        set_seed(self.settings.seed)
        model = model_class(copy.deepcopy(config))
        words.install(model.get_word_encoder())
        return model

    def train(
        self, objective: Objective, train: Dataset, validation: Dataset | None
    ) -> TrainingResult:
        loop = TrainingLoop(objective, train, validation, self.output, self.accelerator)
        progress = loop.run(self.writer.resume)
        result = TrainingResult(str(self.output.path), objective.metric, history=progress.history)
        if validation and progress.best:
            result.score_name, result.score = objective.score_name(validation), progress.best[1]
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

    def try_out(
        self, objective: Objective[Assessment], train: Dataset, test: Dataset
    ) -> list[Assessment]:
        """Train a model that is not kept, and assess it on `test`."""
        loop = TrainingLoop(objective, train, None, None, self.accelerator)
        loop.run(resume=False)
        return loop.assess(test)

    def finish(self, objective: Objective, **facts: object) -> None:
        is_main = self.accelerator.is_main_process
        files = self.writer.save(objective, self.settings, **facts) if is_main else []
        self.accelerator.wait_for_everyone()
        if is_main:  # After the wait, since an upload can outlast the other ranks' patience.
            self.writer.upload(files)
