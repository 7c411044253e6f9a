"""How every model is loaded, saved and uploaded."""

import os
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers import PreTrainedModel

from ..configuration.configuration_base import (
    REMOTE_MODULE,
    DomainLensConfig,
    checkpoint_hub_kwargs,
    encoder_hub_kwargs,
)
from . import hub
from .companions import read_companions, write_companions


class ShareableModel(PreTrainedModel):
    """A model whose saved folder is whole: with its processor, its card and its remote code."""

    config: DomainLensConfig

    def __init__(self, config: DomainLensConfig) -> None:
        super().__init__(config)
        self.companion_files: dict[str, bytes] = {}

    def _fetch_encoder(self, **hub_kwargs: Any) -> None:
        """Load the frozen encoder that the config names."""
        raise NotImplementedError

    @classmethod
    def from_pretrained(  # type: ignore[override]
        cls, pretrained_model_name_or_path: str | os.PathLike[str], **kwargs: Any
    ) -> Any:
        """Load a whole checkpoint, or fail, and with it the frozen encoder that it names."""
        place = pretrained_model_name_or_path
        forced: dict[str, Any] = {"use_safetensors": True, "output_loading_info": True}
        try:
            loaded: Any = super().from_pretrained(place, **kwargs | forced)
        except SafetensorError as error:
            raise OSError(f"The weights of {place} are damaged: {error}") from error
        except RuntimeError as error:
            if "ignore_mismatched_sizes" not in str(error):
                raise
            raise OSError(f"The weights of {place} do not have its config's shapes.") from error
        model, info = loaded
        if missing := sorted(info["missing_keys"]):
            raise OSError(f"The weights of {place} are incomplete. Missing: {', '.join(missing)}.")
        if model.config.names_its_encoder:
            model._fetch_encoder(**encoder_hub_kwargs(kwargs))
        model.companion_files = read_companions(place, **checkpoint_hub_kwargs(kwargs))
        return (model, info) if kwargs.get("output_loading_info") else model

    def save_pretrained(  # type: ignore[override]
        self, save_directory: str | os.PathLike[str], push_to_hub: bool = False, **kwargs: Any
    ) -> None:
        folder = Path(save_directory)
        folder.mkdir(parents=True, exist_ok=True)
        upload = {name: kwargs.pop(name) for name in ("private", "token") if name in kwargs}
        repo_id = kwargs.pop("repo_id", folder.name)
        classes = self.config.auto_classes
        self.config.auto_map = {auto: f"{REMOTE_MODULE}.{name}" for auto, name in classes.items()}
        super().save_pretrained(folder, **kwargs)
        # Remote code that only imports the installed package cannot fall out of step with it.
        module = f"from domainlens import {', '.join(classes.values())}  # noqa: F401\n"
        (folder / f"{REMOTE_MODULE}.py").write_text(module, encoding="utf-8")
        write_companions(self.companion_files, folder)
        if push_to_hub:
            hub.push(self, repo_id, **upload)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        """Upload the model, with the processor and the card that it was loaded with."""
        return hub.push(self, repo_id, **kwargs)

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """The stock method would make every later save copy this package's source files."""
