"""Following CONTRIBUTING.md adds an encoder, an objective and a file format."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from safetensors.torch import load_file
from toys import LAW, python

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|diff|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def patched(text, diff):
    for hunk in diff.split("\n\n"):
        lines = hunk.splitlines()
        before = "".join(f"{line[1:]}\n" for line in lines if line.startswith(" "))
        assert text.count(before) == 1
        text = text.replace(before, "".join(f"{line[1:]}\n" for line in lines))
    return text


@pytest.mark.slow
def test_the_recipes_work(tmp_path):
    for folder in ("domainlens", "domainlens_cli", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    cells = [{"cell_type": kind, "source": [LAW]} for kind in ("code", "markdown")]
    (tmp_path / "notes.ipynb").write_text(json.dumps({"cells": cells}))

    def domainlens(line):
        return python("-m", "domainlens_cli", *shlex.split(line)[1:], cwd=tmp_path)

    printed = []
    for language, code in BLOCK.findall((ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")):
        if language == "bash":
            printed += map(domainlens, code.splitlines())
            continue
        name, body = code.removeprefix("# ").split("\n", 1)
        file = tmp_path / name
        file.write_text(patched(file.read_text(), body) if language == "diff" else body)

    assert "model.word_encoder.low.weight" in load_file(tmp_path / "hashed/model.safetensors")
    assert "| objective | smooth |" in (tmp_path / "smooth/README.md").read_text()
    assert [one["text"] for one in json.loads(printed[-1])["sentences"]] == [LAW]
    python("-m", "ruff", "check", "--config", ROOT / "pyproject.toml", "domainlens", cwd=tmp_path)
