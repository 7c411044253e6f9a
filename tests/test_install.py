"""Each way to install gives a working command, outside the checkout."""

import json
import os
import shutil
import subprocess
import sysconfig
import zipfile
from pathlib import Path

import pytest
from toys import LAW, MIXED, python

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the files that git tracks, with their built wheel and sdist in `dist/`."""
    folder = tmp_path_factory.mktemp("source")
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)
    python("-m", "build", cwd=folder)
    return folder


def test_the_wheel_is_small_typed_and_whole(source):
    [wheel] = source.glob("dist/*.whl")
    names = set(zipfile.ZipFile(wheel).namelist())
    assert wheel.stat().st_size < 35_000_000
    assert "domainlens/py.typed" in names
    tracked = subprocess.check_output(["git", "ls-files", "domainlens*"], cwd=source, text=True)
    assert set(tracked.splitlines()) <= names


@pytest.mark.parametrize("kind", ["whl", "tar.gz", "git"])
def test_an_install_detects_and_summarizes_offline(source, tmp_path, kind):
    package = f"git+{source.as_uri()}" if kind == "git" else next(source.glob(f"dist/*.{kind}"))
    python("-m", "pip", "install", "--no-deps", "--target", tmp_path / "site", package)
    (tmp_path / "note.txt").write_text(MIXED)
    # -S skips the editable install, so the dependencies are found but the checkout is not.
    paths = [str(tmp_path / "site"), sysconfig.get_path("purelib")]
    env = {"PYTHONPATH": os.pathsep.join(paths), "HF_HUB_OFFLINE": "1"}

    def command(*arguments):
        return python("-S", tmp_path / "site/bin/domainlens", *arguments, env=env, cwd=tmp_path)

    assert json.loads(command("detect", "note.txt", "--json"))["sentences"][1]["text"] == LAW
    assert len(command("summarize", "note.txt").splitlines()) == 3
