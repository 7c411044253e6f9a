import json
import os
import sys

import pytest
from datasets import config
from huggingface_hub import constants
from toys import python

from domainlens.telemetry import switch_off

OFF = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",
}


def test_libraries_that_are_imported_already_are_switched_off(monkeypatch):
    monkeypatch.delitem(sys.modules, "evaluate.config", raising=False)
    monkeypatch.setattr(config, "HF_UPDATE_DOWNLOAD_COUNTS", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    for name in OFF:
        monkeypatch.delenv(name)
    switch_off()
    assert {name: os.environ[name] for name in OFF} == OFF
    assert (config.HF_UPDATE_DOWNLOAD_COUNTS, constants.HF_HUB_DISABLE_TELEMETRY) == (False, True)


def test_the_users_own_choice_stays(monkeypatch):
    monkeypatch.setenv("HF_UPDATE_DOWNLOAD_COUNTS", "1")
    monkeypatch.setattr(config, "HF_UPDATE_DOWNLOAD_COUNTS", True)
    switch_off()
    assert (os.environ["HF_UPDATE_DOWNLOAD_COUNTS"], config.HF_UPDATE_DOWNLOAD_COUNTS) == (
        "1",
        True,
    )


@pytest.mark.slow
def test_importing_the_package_comes_before_onnx_runtime(tmp_path):
    """A stand-in takes its place, so that a failure here sends nothing."""
    (tmp_path / "onnxruntime.py").write_text("import json, os; print(json.dumps(dict(os.environ)))")
    script = "import domainlens.encoders.onnx_runtime"
    seen = json.loads(python("-c", script, env=dict.fromkeys(OFF, ""), cwd=tmp_path))
    assert {name: seen[name] for name in OFF} == OFF
