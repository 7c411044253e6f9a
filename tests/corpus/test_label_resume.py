import json
import shutil
import subprocess
import sys
import time
from collections import Counter

import pytest
from corpus_helpers import ids, make_rows, write_table
from filelock import FileLock

import domainlens
from domainlens.corpus import DomainLabeler, ledger, stores
from domainlens.corpus.plan import InputFile, Plan


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.csv", "a.parquet"])
def test_a_rerun_labels_only_what_is_left(label, tmp_path, small_shards, monkeypatch, name):
    rows = make_rows(60)
    path = write_table(tmp_path / name, rows)
    mark_done, real_label, labelled = ledger.Ledger.mark_done, DomainLabeler.label, []

    def stop_at_third(self, shard, counts):  # After its data is in place: the worst moment.
        if shard.endswith("2"):
            raise OSError("No space left on device")
        mark_done(self, shard, counts)

    def counting(self, documents):
        labelled.extend(documents)
        return real_label(self, documents)

    with monkeypatch.context() as patch:
        patch.setattr(ledger.Ledger, "mark_done", stop_at_third)
        assert "No space left" in label.error(path)
    assert 0 < len(label.rows) < 60
    monkeypatch.setattr(DomainLabeler, "label", counting)
    counts = label(path)
    assert ids(label.rows) == ids(rows)
    assert 0 < len(labelled) < 45
    assert counts["written"] == 60
    health = sum("health" in row["domain_labels"] for row in label.rows)
    assert counts["domains"]["health"]["labelled"] == health

    labelled.clear()
    assert (label(path), labelled) == (counts, [])


@pytest.mark.parametrize(
    ("options", "setting"),
    [
        (["--keep", "law"], "keep"),
        (["--level", "sentence"], "level"),
        (["--threshold", "0.5"], "threshold"),
        (["--format", "parquet"], "format"),
        (["--dtype", "float32"], "dtype"),
        (["--domain", "law"], "summary"),
    ],
)
def test_other_options_are_refused(label, tmp_path, options, setting):
    path = write_table(tmp_path / "a.jsonl", make_rows(3))
    label(path)
    before = label.rows
    assert f"differs in: {setting}" in label.error(path, *options)
    assert label.rows == before


def test_domains_in_another_order_are_refused(label, tmp_path):
    path, domains = write_table(tmp_path / "a.jsonl", make_rows(3)), tmp_path / "domains.yaml"
    domains.write_text("war: Armies.\ncare: Doctors.\n")
    label(path, "--domains", domains)
    domains.write_text("care: Doctors.\nwar: Armies.\n")
    assert "differs in: domains" in label.error(path, "--domains", domains)


def test_deleted_results_are_made_again(label, tmp_path, small_shards):
    path = write_table(tmp_path / "a.jsonl", [*make_rows(30), {"id": "no text"}])
    counts, rows, rejects = label(path), label.rows, label.rejects
    min(label.output.glob("data/*")).unlink()
    shutil.rmtree(label.output / "rejects")
    assert (label(path), label.rows, label.rejects) == (counts, rows, rejects)


def as_of_an_earlier_release(output):
    """That had other bundled models, and recorded no flag that was off."""
    saved = json.loads((file := output / ".state/job.json").read_text())
    saved = {name: value for name, value in saved.items() if value is not False}
    file.write_text(json.dumps(saved | {"version": "0.1.0", "model": "0" * 64}))


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_finished_job_of_an_earlier_release_gives_its_counts(label, tmp_path):
    counts = label(path := write_table(tmp_path / "a.jsonl", make_rows(3)))
    as_of_an_earlier_release(label.output)
    before = contents(label.output)
    assert label(path) == counts
    assert "domainlens 0.1.0 finished this job" in label.stderr
    assert "differs in: keep." in label.error(path, "--keep", "law")
    assert "differs in: strip_html." in label.error(path, "--strip-html")
    own = shutil.copytree(domainlens.checkpoint("detnet-fast"), tmp_path / "model")
    assert "differs in: model." in label.error(path, "--model", own)
    assert contents(label.output) == before


@pytest.mark.parametrize("lost", [".state/done/*", ".state/ends/*", "data/*"])
def test_an_unfinished_job_of_an_earlier_release_is_refused(label, tmp_path, small_shards, lost):
    label(path := write_table(tmp_path / "a.jsonl", make_rows(30)))
    as_of_an_earlier_release(label.output)
    max(label.output.glob(lost)).unlink()
    before = contents(label.output)
    assert "an unfinished job of domainlens 0.1.0. Finish it with that" in label.error(path)
    assert contents(label.output) == before


def test_a_model_is_known_by_its_content(label, tmp_path):
    path = write_table(tmp_path / "a.jsonl", make_rows(3))
    model = shutil.copytree(domainlens.checkpoint("detnet-fast"), tmp_path / "model")
    assert label(path) == label(path, "--model", model)
    with (model / "model.safetensors").open("r+b") as weights:
        weights.seek(-4, 2)
        last = weights.read(1)
        weights.seek(-4, 2)
        weights.write(bytes([last[0] ^ 1]))
    assert "differs in: model" in label.error(path, "--model", model)


def test_a_changed_input_is_refused(label, tmp_path):
    label(write_table(tmp_path / "a.jsonl", make_rows(3)))
    assert "differs in: inputs" in label.error(write_table(tmp_path / "a.jsonl", make_rows(4)))


def test_a_folder_of_other_data_is_refused(label, tmp_path):
    write_table(label.output / "data" / "mine.jsonl", make_rows(1))
    assert "holds other data" in label.error(write_table(tmp_path / "a.jsonl", make_rows(3)))


def test_a_folder_in_use_is_refused(label, tmp_path, monkeypatch):
    monkeypatch.setattr(stores, "_LOCK_SECONDS", 0)
    (label.output / ".state").mkdir(parents=True)
    with FileLock(label.output / ".state" / "lock"):
        assert "Another job" in label.error(write_table(tmp_path / "a.jsonl", make_rows(3)))


@pytest.mark.parametrize("workers", [1, 2, 3, 7, 16])
def test_one_file_is_spread_over_all_workers(workers):
    plan = Plan([InputFile("a", 1_000_001, 0)])
    shares = Counter(plan.owner(0, shard, workers) for shard in range(100))
    assert sorted(shares) == list(range(workers))
    assert max(shares.values()) - min(shares.values()) <= 3


@pytest.mark.parametrize("workers", [1, 2, 5, 40])
def test_workers_open_few_files_but_all_that_they_own_shards_in(workers):
    plan = Plan([InputFile("a", size, 0) for size in (0, 5, 10**9, 0, 77, 10**8, 10**9, 0)])
    opened = [list(plan.files_of(worker, workers)) for worker in range(workers)]
    assert sum(map(len, opened)) < len(plan.files) + workers
    for file in range(len(plan.files)):
        assert all(file in opened[plan.owner(file, shard, workers)] for shard in range(50))


@pytest.mark.slow
@pytest.mark.parametrize(("name", "output_format"), [("a.jsonl.gz", "jsonl"), ("a.csv", "parquet")])
def test_kill_9_loses_nothing(label, tmp_path, name, output_format):
    rows = make_rows(3000, repeats=12)
    path = write_table(tmp_path / name, rows)
    arguments = ["label", path, label.output, "--format", output_format, "--json", "--workers"]
    command = [sys.executable, "-m", "domainlens_cli", *arguments]
    with subprocess.Popen([*command, "2"], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(label.output.glob(".state/done/*")):
            time.sleep(0.01)
        process.kill()
        process.communicate(timeout=10)  # The pipe closes once the workers have gone too.
    assert 0 < len(label.rows) < len(rows)
    done = [
        label.output / "data" / f"{one.name}.{output_format}"
        for one in label.output.glob(".state/done/*")
    ]
    written_at = [file.stat().st_mtime_ns for file in done]

    counts = json.loads(subprocess.check_output([*command, "3"]))
    assert ids(label.rows) == ids(rows)
    assert counts["read"] == counts["written"] == len(rows)
    assert [file.stat().st_mtime_ns for file in done] == written_at
