"""Save where a run has come to, and take it up again from there."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save_file
from torch import Tensor
from transformers.utils import SAFE_WEIGHTS_NAME

from ..errors import InputError
from ..sharing.output_folder import OutputFolder, Trained

_PROGRESS, _OPTIMIZER, _BEST = "progress.json", "optimizer.safetensors", "best.safetensors"


@dataclass
class RunState:
    """How far a run has come.

    Attributes:
        run: The data and settings that a resumed run must share.
        history: The step and the score of each validation.
    """

    run: dict[str, object]
    step: int = 0
    history: list[tuple[int, float]] = field(default_factory=list)
    loss_scaler: dict[str, float] = field(default_factory=dict)
    best_weights: dict[str, Tensor] = field(default_factory=dict, repr=False)

    @property
    def best(self) -> tuple[int, float] | None:
        """The best validation, and the latest of equals."""
        return max(reversed(self.history), key=lambda entry: entry[1], default=None)


def save_step(
    output: OutputFolder, trained: Trained, optimizer: torch.optim.Optimizer, progress: RunState
) -> None:
    partial = output.stage(trained)
    moments = {
        f"{index}.{name}": value
        for index, state in optimizer.state_dict()["state"].items()
        for name, value in state.items()
    }
    save_file(moments, partial / _OPTIMIZER)
    save_file(progress.best_weights, partial / _BEST)
    fields = {name: value for name, value in vars(progress).items() if name != "best_weights"}
    (partial / _PROGRESS).write_text(json.dumps(fields), encoding="utf-8")
    output.keep_step(partial, progress.step)


def restore_step(
    output: OutputFolder, trained: Trained, optimizer: torch.optim.Optimizer, run: dict[str, object]
) -> RunState:
    """Load the latest checkpoint, if there is one."""
    if (checkpoint := output.latest()) is None:
        return RunState(run)
    try:
        return _restore(output, checkpoint, trained, optimizer, run)
    except (SafetensorError, FileNotFoundError, json.JSONDecodeError, UnicodeError) as error:
        message = f"{checkpoint} is damaged ({error}). Start again with --overwrite."
        raise InputError(message) from error


def _restore(
    output: OutputFolder,
    checkpoint: Path,
    trained: Trained,
    optimizer: torch.optim.Optimizer,
    run: dict[str, object],
) -> RunState:
    progress = RunState(**json.loads((checkpoint / _PROGRESS).read_text(encoding="utf-8")))
    if changed := [name for name in run if run[name] != progress.run.get(name)]:
        raise InputError(
            f"The run in {output.path} cannot be resumed with another {', '.join(changed)}. "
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


def _read(file: Path) -> dict[str, Tensor]:
    """Not mapped into memory, since Windows and NFS could then neither rename nor delete it."""
    return load(file.read_bytes())
