"""Load a pipeline from a bundled name, a folder or a Hub id, with errors of one line."""

import logging
from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from transformers import AutoConfig, AutoModel, AutoProcessor, pipeline
from transformers.utils import CONFIG_NAME

from ..checkpoints import bundled_names, checkpoint
from ..configuration.configuration_base import DomainLensConfig
from ..configuration.configuration_detnet import DetNetConfig
from ..errors import InputError

logger = logging.getLogger(__name__)


def locate(model: str) -> tuple[str, DomainLensConfig]:
    """A bundled checkpoint's folder, or else `model` itself, with its config."""
    if model in bundled_names():
        model = checkpoint(model)
    hint = f"Give a model's folder, a Hub id, or one of: {', '.join(bundled_names())}."
    is_hub_id = model.count("/") == 1 and not Path(model).exists() and model[0].isalnum()
    if not is_hub_id and not Path(model, CONFIG_NAME).is_file():
        raise InputError(f"There is no model at {model!r}. {hint}")
    try:
        config = AutoConfig.from_pretrained(model, trust_remote_code=False)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"Could not load {model!r}: {reason} {hint}") from error
    if not isinstance(config, DomainLensConfig):
        raise InputError(f"{model!r} is a {config.model_type} model, not one of ours. {hint}")
    return model, config


def is_detector(model: str) -> bool:
    return isinstance(locate(model)[1], DetNetConfig)


def load_pipeline(task: Any, model: str, dtype: str | None = None, **options: Any) -> Any:
    """Unlike `pipeline()` on a name, this does not bury a loading error in its traceback."""
    place, config = locate(model)
    name, revision = str(config.encoder_name), config.encoder_revision
    if config.names_its_encoder and not try_to_load_from_cache(
        name, CONFIG_NAME, revision=revision
    ):
        logger.warning("Downloading the encoder %s. This happens once.", name)
    return pipeline(
        task,
        model=AutoModel.from_pretrained(place, dtype=dtype or "auto"),
        processor=AutoProcessor.from_pretrained(place),
        **options,
    )
