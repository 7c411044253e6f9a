import json
import logging
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from toys import TINY_DETECTOR, labelled_documents
from transformers import pipeline

from domainlens import InputError, train_detector
from domainlens.sharing import output_folder
from domainlens.training import loop, resuming

ROWS = labelled_documents(48)
OPTIONS = {"preset": "paper-star", "epochs": 3, "save_steps": 2, "validations": 4, **TINY_DETECTOR}
OPTIONS |= {"validation": labelled_documents(12, seed=1), "decay_rate": True, "learning_rate": 0.01}


class Killed(BaseException):
    pass


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


def train_until(monkeypatch, owner, name, call, folder, **options):
    """Train, and die on entering `owner.name` for the `call`-th time."""
    function, calls = getattr(owner, name), []

    def dying(*args, **kwargs):
        calls.append(1)
        if len(calls) == call:
            raise Killed
        return function(*args, **kwargs)

    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(owner, name, dying)
        train_detector(ROWS, folder, **OPTIONS | options)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    return train_detector(ROWS, folder, **OPTIONS), weights(folder)


@pytest.mark.parametrize(
    ("owner", "name", "call", "step"),
    [
        (loop.TrainingLoop, "_step", 2, 0),
        (loop.TrainingLoop, "_step", 6, 4),
        (resuming, "save_file", 4, 2),
        (output_folder, "_discard", 2, 6),
        (Path, "replace", 3, 9),
    ],
    ids=["before a save", "between saves", "in a save", "in clearing up", "in the last save"],
)
def test_a_resumed_run_ends_as_an_unbroken_one(
    tmp_path, monkeypatch, caplog, unbroken, owner, name, call, step
):
    train_until(monkeypatch, owner, name, call, tmp_path)
    with caplog.at_level(logging.WARNING):
        result = train_detector(ROWS, tmp_path, resume=True, **OPTIONS)
    assert f"Resuming from step {step} of 9" in caplog.text
    assert (result.history, weights(tmp_path)) == (unbroken[0].history, unbroken[1])
    assert not (tmp_path / "checkpoints").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="reads the mapped files from /proc")
def test_no_checkpoint_is_mapped_when_it_is_deleted(tmp_path, monkeypatch):
    """Windows and NFS would refuse."""
    train_until(monkeypatch, loop.TrainingLoop, "_step", 6, tmp_path)
    discard, mapped = output_folder._discard, []

    def watched(checkpoint):
        mapped.append(str(checkpoint) in Path("/proc/self/maps").read_text())
        discard(checkpoint)

    monkeypatch.setattr(output_folder, "_discard", watched)
    train_detector(ROWS, tmp_path, resume=True, **OPTIONS)
    assert set(mapped) == {False}


def test_an_unfinished_run_predicts_and_is_protected(tmp_path, monkeypatch):
    train_until(monkeypatch, loop.TrainingLoop, "_step", 6, tmp_path)
    detect = pipeline("domain-detection", model=tmp_path / "checkpoints" / "step-4")
    assert list(detect("A cow.")["scores"]) == ["farm", "sea", "space"]
    with pytest.raises(InputError, match="--resume"):
        train_detector(ROWS, tmp_path, **OPTIONS)
    with pytest.raises(InputError, match="another seed"):
        train_detector(ROWS, tmp_path, resume=True, seed=3, **OPTIONS)
    with pytest.raises(InputError, match="another data"):
        train_detector(ROWS[::-1], tmp_path, resume=True, **OPTIONS)


@pytest.mark.slow
def test_kill_9_at_any_moment(tmp_path):
    data, folder = tmp_path / "data.json", tmp_path / "killed"
    data.write_text(json.dumps(labelled_documents(200)))
    command = [sys.executable, "-m", "domainlens_cli", "train", "detector", data, "--resume"]
    command += ["--set", "save_steps=1", "--set", "min_steps=60", "--output"]
    subprocess.run([*command, tmp_path / "whole"], check=True, capture_output=True)
    for step in (5, 15):
        with subprocess.Popen([*command, folder], stderr=subprocess.DEVNULL) as process:
            while process.poll() is None and latest_step(folder) < step:
                time.sleep(0.01)
            time.sleep(random.Random(step).random() / 10)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    done = subprocess.run([*command, folder], check=True, capture_output=True, text=True)
    assert int(done.stderr.split("Resuming from step ")[1].split()[0]) >= 15
    assert weights(folder) == weights(tmp_path / "whole")


def latest_step(folder):
    return max((int(path.name[5:]) for path in folder.glob("checkpoints/step-*")), default=0)
