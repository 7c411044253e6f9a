import stat
import sys

import pytest
from toys import TINY_DETECTOR, TINY_SUMMARIZER, labelled_documents, summarized_documents

from domainlens import InputError, train_detector, train_summarizer
from domainlens.datasets_scripts.output import staging_folder
from domainlens.sharing.checkpoint_writer import CheckpointWriter

STEP = {"epochs": 1, "min_steps": 1, "validations": 0}
RUNS = {
    "fitting": (train_detector, labelled_documents(12), {"validations": 0}),
    "descent": (
        train_detector,
        labelled_documents(12),
        {"preset": "paper-star", **STEP, **TINY_DETECTOR},
    ),
    "summarizer": (
        train_summarizer,
        summarized_documents(8),
        {"preset": "paper-tag", **STEP, **TINY_SUMMARIZER},
    ),
}


@pytest.mark.parametrize("kind", RUNS)
def test_a_second_run_is_refused_until_the_first_has_ended(tmp_path, kind):
    (train, rows, options), folder = RUNS[kind], tmp_path / "model"

    def rows_with_a_rival():
        for flags in ({}, {"overwrite": True}, {"resume": True}):
            with pytest.raises(InputError, match="Another run is writing to"):
                train(rows, folder, **options, **flags)
        yield from rows

    train(rows_with_a_rival(), folder, **options)
    assert not list(folder.glob(".*"))
    with pytest.raises(InputError, match="already holds a finished model"):
        train(rows, folder, **options)


def test_a_run_that_fails_frees_its_folder_and_leaves_none(tmp_path):
    for _ in range(2):
        with pytest.raises(InputError, match="no labels and no domains"):
            train_detector(["Some text."], tmp_path / "new" / "model")
    assert not any(tmp_path.iterdir())


def test_the_ranks_of_one_run_share_its_folder(tmp_path, monkeypatch):
    with CheckpointWriter(tmp_path):
        monkeypatch.setenv("RANK", "1")
        with CheckpointWriter(tmp_path):
            pass
        monkeypatch.setenv("RANK", "0")
        with pytest.raises(InputError, match="Another run"), CheckpointWriter(tmp_path):
            pass


def test_a_second_build_is_refused(tmp_path):
    with (
        staging_folder(tmp_path / "corpus", overwrite=False),
        pytest.raises(InputError, match="Another run"),
        staging_folder(tmp_path / "corpus", overwrite=True),
    ):
        pass
    assert not any(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_a_replaced_model_keeps_its_modes(tmp_path, detect):
    def modes():
        return {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}

    detect.save_pretrained(tmp_path)
    for file in tmp_path.iterdir():
        file.chmod(0o640)
    train_detector(labelled_documents(12), tmp_path, overwrite=True, validations=0)
    assert modes() == {0o640}
    detect.save_pretrained(tmp_path)
    assert modes() == {0o640}
