"""Tell which domain each document, sentence and word belongs to, and summarize.

Importing the package registers its models and pipeline tasks with `transformers`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .checkpoints import checkpoint
from .configuration.configuration_detnet import DetNetConfig
from .configuration.configuration_summarizer import SummarizerConfig
from .errors import DomainLensWarning, InputError
from .errors import require_extra as _require_extra
from .modeling.modeling_detnet import DetNetForDomainDetection, DetNetModel
from .modeling.modeling_summarizer import SummarizerForExtractiveSummarization, SummarizerModel
from .processing.processing_detnet import DetNetProcessor
from .processing.processing_summarizer import SummarizerProcessor
from .registration import register as _register

if TYPE_CHECKING:
    from .training.train_detector import train_detector
    from .training.train_summarizer import train_summarizer

__version__ = "0.1.0"
__all__ = [
    "DetNetConfig",
    "DetNetForDomainDetection",
    "DetNetModel",
    "DetNetProcessor",
    "DomainLensWarning",
    "InputError",
    "SummarizerConfig",
    "SummarizerForExtractiveSummarization",
    "SummarizerModel",
    "SummarizerProcessor",
    "checkpoint",
    "train_detector",
    "train_summarizer",
]

# These need an extra, so they are imported when first used.
_OPTIONAL = {
    "train_detector": ".training.train_detector",
    "train_summarizer": ".training.train_summarizer",
}


def __getattr__(name: str) -> Any:
    if name not in _OPTIONAL:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    _require_extra("train", "accelerate", "datasets")
    return getattr(import_module(_OPTIONAL[name], __name__), name)


_register()
