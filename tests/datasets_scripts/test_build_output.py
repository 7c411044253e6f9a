import subprocess
import sys

import pytest
from corpus_fixtures import build, card, command, refusal, write
from datasets import load_dataset

from domainlens import InputError
from domainlens.datasets_scripts.detnet_release import DetNetRelease


def release(folder, word="old"):
    return write(folder / "train/1_LAW", f"#s-sent\n{word}\n#e-sent\n")


def test_overwriting_is_asked_for_spares_other_files_and_beats_the_cache(tmp_path, capsys):
    def loaded():
        return load_dataset(str(output), cache_dir=str(tmp_path / "cache"))["train"][0]["sentences"]

    output = tmp_path / "out"
    build(output, "detnet", release(tmp_path))
    assert card(output)["domainlens"]["format_version"] == 1
    own = write(output / "data/mine.txt", "Mine.")
    assert "--overwrite" in refusal(capsys, output, "detnet", release(tmp_path, "new"))
    assert loaded() == ["old"]
    build(output, "detnet", release(tmp_path, "new"), "--overwrite")
    assert loaded() == ["new"]
    assert own.exists()
    assert len(list(output.glob("data/*.parquet"))) == 1


@pytest.mark.parametrize("step", ["rows", "_generate_examples"])
def test_an_interrupted_build_changes_nothing(tmp_path, monkeypatch, step):
    def interrupted(self, **arguments):
        yield from original(self, **arguments)
        raise KeyboardInterrupt

    DetNetRelease(release(tmp_path)).save(tmp_path / "earlier")
    before = set(tmp_path.rglob("*"))
    original = getattr(DetNetRelease, step)
    monkeypatch.setattr(DetNetRelease, step, interrupted)
    for name in ("fresh", "earlier"):
        with pytest.raises(KeyboardInterrupt):
            DetNetRelease(release(tmp_path, "new")).save(tmp_path / name, overwrite=True)
    assert set(tmp_path.rglob("*")) == before


def test_the_output_cannot_be_a_file(tmp_path, capsys):
    assert "is a file" in refusal(capsys, write(tmp_path / "a", "A"), "detnet", release(tmp_path))


def test_the_login_is_checked_before_the_work_and_the_upload_follows_it(tmp_path, monkeypatch):
    def check_login(repo_id):
        if repo_id != "me/corpus":
            raise InputError("Log in first.")

    def upload(folder, repo_id, repo_type):
        uploads.append(((folder / "README.md").exists(), repo_id, repo_type))

    uploads = []
    monkeypatch.setattr("domainlens.sharing.hub.check_login", check_login)
    monkeypatch.setattr("domainlens.sharing.hub.upload", upload)
    arguments = "detnet", release(tmp_path), "--output", tmp_path / "out", "--push-to-hub"
    assert command(*arguments, "other/corpus") == 1
    assert not (tmp_path / "out").exists()
    assert command(*arguments, "me/corpus") == 0
    assert uploads == [(True, "me/corpus", "dataset")]


def test_help_does_not_import_torch():
    script = (
        "import sys; from domainlens_cli.main import run;"
        "sys.exit(run(['build', 'wiki', '--help']) or 'torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
