"""The training objectives. Each is a file of this package, and a line of a table here."""

from ...configuration.training_settings import TrainingSettings
from ...errors import check_choice
from .document_labels import DetectionObjective
from .meta import MetaObjective
from .oracle_labels import SummarizationObjective

DETECTOR_OBJECTIVES: dict[str, type[DetectionObjective]] = {
    "document-labels": DetectionObjective,
}
SUMMARIZER_OBJECTIVES: dict[str, type[SummarizationObjective]] = {
    "oracle-labels": SummarizationObjective,
    "meta": MetaObjective,
}


def detector_objective(settings: TrainingSettings) -> type[DetectionObjective]:
    name = settings.objective or "document-labels"
    check_choice("objective", name, DETECTOR_OBJECTIVES)
    return DETECTOR_OBJECTIVES[name]


def summarizer_objective(settings: TrainingSettings) -> type[SummarizationObjective]:
    name = settings.objective or ("oracle-labels" if settings.meta_gamma is None else "meta")
    check_choice("objective", name, SUMMARIZER_OBJECTIVES)
    return SUMMARIZER_OBJECTIVES[name]
