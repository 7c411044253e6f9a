"""Write a run's checkpoints so that a kill at any moment leaves a whole one behind."""

import json
import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save_file
from torch import Tensor
from transformers.utils import CONFIG_NAME, PROCESSOR_NAME, SAFE_WEIGHTS_NAME

from ..configuration.configuration_base import REMOTE_MODULE
from ..errors import InputError
from ..sharing.companions import COMPANIONS

_PROGRESS, _OPTIMIZER, _BEST = "progress.json", "optimizer.safetensors", "best.safetensors"
_MODEL_FILES = (CONFIG_NAME, SAFE_WEIGHTS_NAME, f"{REMOTE_MODULE}.py", *COMPANIONS)


class Trained(Protocol):
    model: Any
    processor: Any


@dataclass
class Progress:
    """How far a run has come.

    Attributes:
        run: The data and settings that a resumed run must share.
        history: The step and the score of each validation.
    """

    run: dict[str, Any]
    step: int = 0
    history: list[tuple[int, float]] = field(default_factory=list)
    loss_scaler: dict[str, Any] = field(default_factory=dict)
    best_weights: dict[str, Tensor] = field(default_factory=dict, repr=False)

    @property
    def best(self) -> tuple[int, float] | None:
        """The best validation, and the latest of equals."""
        return max(reversed(self.history), key=lambda entry: entry[1], default=None)


class OutputFolder:
    """The finished model at the top and, while a run lasts, its checkpoint in `checkpoints/`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.checkpoints = self.path / "checkpoints"

    def latest(self) -> Path | None:
        return max(self.checkpoints.glob("step-*"), key=_step_of, default=None)

    def holds_a_model(self) -> bool:
        return (self.path / CONFIG_NAME).exists()

    def check_free(self, resume: bool, overwrite: bool) -> None:
        if file := next(filter(Path.is_file, (self.path, *self.path.parents)), None):
            raise InputError(f"{file} is a file. The output must be a folder.")
        if overwrite or (resume and self.latest() and self.holds_a_model()):
            return
        if self.latest() and not resume:
            raise InputError(
                f"{self.path} holds an unfinished run. "
                "Continue it with --resume, or start again with --overwrite."
            )
        if self.holds_a_model() and (self.path / PROCESSOR_NAME).exists():
            raise InputError(
                f"{self.path} already holds a finished model. "
                "Choose another folder, or replace it with --overwrite."
            )
        if others := [name for name in _MODEL_FILES if self._is_anothers(name)]:
            raise InputError(
                f"{self.path} holds {', '.join(others)}, which training would replace. "
                "Choose another folder, or allow it with --overwrite."
            )

    def _is_anothers(self, name: str) -> bool:
        """A run that was killed in `finish` has moved some of its files, and not yet the config."""
        staged = self.checkpoints / "partial"
        was_moved = (staged / CONFIG_NAME).exists() and not (staged / name).exists()
        return (self.path / name).exists() and not was_moved

    def save(self, trained: Trained, optimizer: torch.optim.Optimizer, progress: Progress) -> None:
        partial = self._stage(trained)
        moments = {
            f"{index}.{name}": value
            for index, state in optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }
        save_file(moments, partial / _OPTIMIZER)
        save_file(progress.best_weights, partial / _BEST)
        fields = {name: value for name, value in vars(progress).items() if name != "best_weights"}
        (partial / _PROGRESS).write_text(json.dumps(fields), encoding="utf-8")
        _flush(partial)
        older = list(self.checkpoints.glob("step-*"))
        partial.rename(self.checkpoints / f"step-{progress.step}")
        for checkpoint in older:
            _discard(checkpoint)

    def restore(
        self, trained: Trained, optimizer: torch.optim.Optimizer, run: dict[str, Any]
    ) -> Progress:
        """Load the latest checkpoint, if there is one."""
        if (checkpoint := self.latest()) is None:
            return Progress(run)
        try:
            return self._restore(checkpoint, trained, optimizer, run)
        except (SafetensorError, FileNotFoundError, json.JSONDecodeError, UnicodeError) as error:
            message = f"{checkpoint} is damaged ({error}). Start again with --overwrite."
            raise InputError(message) from error

    def _restore(
        self,
        checkpoint: Path,
        trained: Trained,
        optimizer: torch.optim.Optimizer,
        run: dict[str, Any],
    ) -> Progress:
        progress = Progress(**json.loads((checkpoint / _PROGRESS).read_text(encoding="utf-8")))
        if changed := [name for name in run if run[name] != progress.run.get(name)]:
            raise InputError(
                f"The run in {self.path} cannot be resumed with another {', '.join(changed)}. "
                "Repeat its command, or start again with --overwrite."
            )
        progress.history = [(step, score) for step, score in progress.history]
        progress.best_weights = _read(checkpoint / _BEST)
        trained.model.load_state_dict(_read(checkpoint / SAFE_WEIGHTS_NAME))
        state: dict[int, dict[str, Tensor]] = {}
        for key, value in _read(checkpoint / _OPTIMIZER).items():
            index, name = key.split(".")
            state.setdefault(int(index), {})[name] = value
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        return progress

    def finish(self, trained: Trained) -> list[str]:
        """Put the model at the top, and name its files. The config, which marks it, goes last."""
        partial = self._stage(trained)
        _flush(partial)
        names = sorted((file.name for file in partial.iterdir()), key=CONFIG_NAME.__eq__)
        (self.path / CONFIG_NAME).unlink(missing_ok=True)
        for name in names:
            (partial / name).replace(self.path / name)
        self.clear_checkpoints()
        return names

    def clear_checkpoints(self) -> None:
        for checkpoint in list(self.checkpoints.glob("step-*")):
            _discard(checkpoint)
        for leftover in ("partial", "discarded"):
            shutil.rmtree(self.checkpoints / leftover, ignore_errors=True)
        if self.checkpoints.exists() and not any(self.checkpoints.iterdir()):
            self.checkpoints.rmdir()

    def _stage(self, trained: Trained) -> Path:
        partial = self.checkpoints / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        trained.model.save_pretrained(partial)
        trained.processor.save_pretrained(partial)
        return partial


def _step_of(checkpoint: Path) -> int:
    return int(checkpoint.name.removeprefix("step-"))


def _read(file: Path) -> dict[str, Tensor]:
    """Not mapped into memory, since Windows and NFS could then neither rename nor delete it."""
    return load(file.read_bytes())


def _flush(folder: Path) -> None:
    """A rename can reach the disk before the data does, and a power cut come between them."""
    for file in folder.iterdir():
        with file.open("rb+") as stream:
            os.fsync(stream.fileno())


def _discard(checkpoint: Path) -> None:
    """Renamed first, so that a half-deleted checkpoint is never taken for a whole one."""
    discarded = checkpoint.with_name("discarded")
    shutil.rmtree(discarded, ignore_errors=True)
    shutil.rmtree(checkpoint.rename(discarded))
