import json
import math
import os
import socket
import sys
from pathlib import Path

import pytest
import torch
from accelerate.state import AcceleratorState
from safetensors.torch import load_file
from toys import (
    LAW,
    MIXED,
    TINY_DETECTOR,
    TINY_SUMMARIZER,
    labelled_documents,
    python,
    summarized_documents,
)
from transformers import pipeline

from domainlens import train_detector, train_summarizer
from domainlens.encoders.feature_cache import SentenceCache
from domainlens.training.examples import summary_example
from domainlens.training.preparation import prepared

SCRIPT = Path(__file__).with_name("ranks.py")
ON_CPU = {
    "ACCELERATE_USE_CPU": "1",
    "GLOO_SOCKET_IFNAME": socket.if_nameindex()[0][1],
    "OMP_NUM_THREADS": "1",
    "PYTHONPATH": os.pathsep.join([str(SCRIPT.parents[1]), os.environ.get("PYTHONPATH", "")]),
}
cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(autouse=True)
def trains_on_a_gpu_if_there_is_one(monkeypatch):
    monkeypatch.delenv("ACCELERATE_USE_CPU")
    AcceleratorState._reset_state(reset_partial_state=True)
    yield
    AcceleratorState._reset_state(reset_partial_state=True)


def torchrun():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    place = ["--master-addr", "127.0.0.1", "--master-port", port]
    return ["-m", "torch.distributed.run", "--nproc-per-node", 2, *place]


@pytest.mark.slow
def test_two_ranks_match_one_process_that_accumulates(tmp_path, tiny_encoder):
    python(SCRIPT, tmp_path / "one", 4, tiny_encoder, env=ON_CPU)
    python(*torchrun(), SCRIPT, tmp_path / "two", 2, tiny_encoder, env=ON_CPU)
    alone, main, other = (
        json.loads((tmp_path / name).read_text())
        for name in ("one/rank-0.json", "two/rank-0.json", "two/rank-1.json")
    )
    assert (alone["ranks"], main["ranks"], other["ranks"]) == (1, 2, 2)
    assert main["validated"] == other["validated"] == [7]
    assert (main["uploads"], other["uploads"]) == (5, 0)
    assert main["scores"] == other["scores"] == pytest.approx(alone["scores"])
    for run in alone["scores"]:
        one, two = (load_file(tmp_path / n / run / "model.safetensors") for n in ("one", "two"))
        # Adam turns rounding noise into whole steps where a gradient should be zero.
        differing = sum(int(((one[name] - two[name]).abs() > 1e-5).sum()) for name in one)
        trained = sum(one[name].numel() for name in one if "word_encoder" not in name)
        assert differing < min(0.02 * trained, 200), run


SLOW_FIRST_RANK = """
import datetime, os, pathlib, time
import accelerate, torch
from domainlens.training.ranks import first_rank_first

state = accelerate.PartialState(cpu=True)
with first_rank_first():  # So that the ranks start level.
    pass
torch.distributed.distributed_c10d._set_pg_timeout(datetime.timedelta(seconds=2))
with first_rank_first():
    assert pathlib.Path("cache").exists() != state.is_main_process
    time.sleep(3)
    pathlib.Path("cache").touch()
state.wait_for_everyone()
"""


@pytest.mark.slow
def test_ranks_wait_for_preparation_past_their_timeout(tmp_path):
    (tmp_path / "script.py").write_text(SLOW_FIRST_RANK)
    python(*torchrun(), "script.py", env=ON_CPU, cwd=tmp_path)
    assert (tmp_path / "cache").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux prepares in parallel")
def test_rows_are_prepared_by_several_processes_in_order(monkeypatch, summarize):
    def prepare(row):
        example = summary_example([row["text"]], row["summary"], summarize.processor)
        return os.getpid(), example["input_ids"], example["word_labels"]

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    rows = summarized_documents(1000)
    examples = list(prepared(iter(rows), len(rows), prepare))
    assert len({example[0] for example in examples} - {os.getpid()}) == 2
    assert [example[1:] for example in examples] == [prepare(row)[1:] for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize("launcher", ["accelerate", "torchrun"])
def test_the_command_trains_in_bfloat16_under_a_launcher(tmp_path, launcher):
    data = tmp_path / "data.json"
    data.write_text(json.dumps(summarized_documents(60)))
    launch = (
        ["-m", "accelerate.commands.launch", "--cpu"] if launcher == "accelerate" else torchrun()
    )
    flags = ["--mixed-precision", "bf16", "--gradient-accumulation", 2, "--batch-size", 4]
    flags += ["--set", "meta_gamma=0.5", "--set", "min_steps=0", "--epochs", 1]
    train = ["-m", "domainlens_cli", "train", "summarizer", data, "--output", tmp_path / "model"]
    assert python(*launch, *train, *flags, env=ON_CPU).count("ROUGE-1") == 1


@pytest.mark.slow
def test_trainer_fine_tunes_on_two_ranks(tmp_path):
    rows = [{"text": MIXED, "labels": ["law"]}, {"text": LAW, "labels": ["law"]}] * 21
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    script = [SCRIPT.parents[2] / "examples/fine_tune.py", "detnet-fast", "a.jsonl"]
    printed = python(*torchrun(), *script, "--output", "tuned", env=ON_CPU, cwd=tmp_path)
    assert printed.count("'eval_loss'") == 4
    assert printed.count("['law'") == 1


@pytest.mark.parametrize("precision", ["bf16", pytest.param("fp16", marks=cuda)])
@pytest.mark.parametrize(
    ("train", "rows", "options"),
    [
        (train_detector, labelled_documents, {"preset": "fast", "min_steps": 0}),
        (train_detector, labelled_documents, {"preset": "paper-star", **TINY_DETECTOR}),
        (train_summarizer, summarized_documents, {"preset": "fast", "min_steps": 0}),
        (train_summarizer, summarized_documents, {"preset": "paper-meta", **TINY_SUMMARIZER}),
    ],
)
def test_mixed_precision(tmp_path, train, rows, options, precision):
    options = options | {"epochs": 2, "validation": rows(8)}
    assert math.isfinite(
        train(rows(32), tmp_path / "a", mixed_precision=precision, **options).score
    )
    train(rows(32), tmp_path / "b", **options)
    mixed, full = (load_file(tmp_path / name / "model.safetensors") for name in "ab")
    assert any(not torch.equal(mixed[name], full[name]) for name in full)
    assert all(
        mixed[name].dtype == full[name].dtype and mixed[name].isfinite().all() for name in full
    )


def test_a_tracker_receives_the_loss_and_the_score(tmp_path):
    from accelerate.tracking import GeneralTracker

    class Recorder(GeneralTracker):
        name, requires_logging_directory, tracker = "recorder", False, None

        def log(self, values, step=None):
            logged.append((step, sorted(values)))

    logged = []
    rows = labelled_documents(32)
    options = {"preset": "paper-2h", "epochs": 1, "validations": 1, "validation": rows}
    train_detector(rows, tmp_path, trackers=[Recorder()], **options | TINY_DETECTOR)
    assert logged == [(1, ["loss"]), (2, ["loss", "macro_f1"])]


TOLERANCES = [("float32", 1e-3), ("float16", 0.01), ("bfloat16", 0.05)]


@cuda
@pytest.mark.parametrize(("dtype", "tolerance"), TOLERANCES)
@pytest.mark.parametrize("text", [MIXED, f"{MIXED}\n\n" * 500], ids=["short", "long"])
@pytest.mark.parametrize("task", ["domain-detection", "extractive-summarization"])
def test_a_gpu_agrees_with_the_cpu(task, text, dtype, tolerance):
    on_gpu = pipeline(task, device="cuda", dtype=dtype)
    assert on_gpu.model.device.type == "cuda"
    expected = pipeline(task, device="cpu")(text)["scores"]
    assert on_gpu(text)["scores"] == pytest.approx(expected, abs=tolerance)


@cuda
@pytest.mark.parametrize(("dtype", "tolerance"), TOLERANCES)
def test_a_named_encoder_follows_its_model_to_a_gpu(tmp_path, tiny_encoder, dtype, tolerance):
    options = {"preset": "accurate", "encoder": tiny_encoder, "epochs": 1, "min_steps": 0}
    train_detector(labelled_documents(32), tmp_path, validation=labelled_documents(8), **options)
    text = labelled_documents(1, 1)[0]["text"]

    def word_scores(**placement):
        detect = pipeline("domain-detection", str(tmp_path), level="word", **placement)
        [first, *_] = detect(text, domains=["sea", "space"])["sentences"]
        return [score for word in first["words"] for score in word["scores"].values()]

    expected = word_scores(device="cpu")
    assert word_scores(device="cuda", dtype=dtype) == pytest.approx(expected, abs=2 * tolerance)


@cuda
def test_a_table_is_distilled_on_the_gpu(tmp_path, tiny_encoder, monkeypatch):
    devices, read = set(), SentenceCache.read

    def recorded(cache, examples):
        devices.add(cache.encoder.encoder.device.type)
        return read(cache, examples)

    monkeypatch.setattr(SentenceCache, "read", recorded)
    result = train_detector(labelled_documents(64), tmp_path, encoder=tiny_encoder)
    assert devices == {"cuda"}
    assert result.score > 80
