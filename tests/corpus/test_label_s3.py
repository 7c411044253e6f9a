import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from corpus_helpers import ids, make_rows, read_rows, write_table
from loopback_s3 import READER, running_s3
from s3fs import S3FileSystem

from domainlens.corpus import DomainLabeler

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("weed"), reason="needs SeaweedFS, which .ci/run installs"),
]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("AWS_", "FSSPEC_S3"))]:
            patch.delenv(name)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        with running_s3(tmp_path_factory.mktemp("s3")) as (client, environment):
            for name, value in environment.items():
                patch.setenv(name, value)
            client.mkdir("corpora")
            yield client


class Bucket:
    def __init__(self, client, folder):
        self.client, self.folder = client, folder
        self.address = f"s3://corpora/{folder.name}"

    def put(self, name, rows):
        file = write_table(self.folder / "uploads" / name, rows)
        self.client.put_file(str(file), f"{self.address}/{name}")
        return f"{self.address}/{name}"

    def rows(self, name):
        copy = self.folder / "download"
        shutil.rmtree(copy, ignore_errors=True)
        self.client.get(f"{self.address}/{name}/", str(copy), recursive=True)
        return read_rows(copy)


@pytest.fixture
def bucket(server, tmp_path, label):
    S3FileSystem.clear_instance_cache()  # A client keeps the credentials that it first found.
    return Bucket(server, tmp_path)


def test_a_corpus_is_labelled_where_it_lives(bucket, command, small_shards, tmp_path):
    rows = make_rows(80)
    for at, name in enumerate(["a.jsonl.zst", "b.csv.gz", "c/d.parquet", "c/e f.jsonl"]):
        bucket.put(name, rows[20 * at : 20 * at + 20])
    bucket.put(".hidden/f.jsonl", rows)
    arguments = [bucket.address, f"{bucket.address}/out", "--compression", "zstd", "--workers", 1]
    [counts] = command("label", *arguments, "--json").json
    assert (ids(bucket.rows("out/data")), counts["written"]) == (ids(rows), 80)
    assert {file.name for file in tmp_path.iterdir()} == {"uploads", "download"}

    bucket.client.rm_file(bucket.client.ls(f"{bucket.address}/out/data")[1])
    assert command("label", *arguments, "--json").json == [counts]
    assert ids(bucket.rows("out/data")) == ids(rows)
    assert "differs in: keep" in command("label", *arguments, "--keep", "law").err
    bucket.put("b.csv.gz", rows[:20])
    assert "differs in: inputs" in command("label", *arguments).err


def test_a_glob_leaves_out_what_a_job_wrote(bucket, command, label):
    rows = make_rows(6)
    first, _ = bucket.put("x/a.jsonl", rows[:3]), bucket.put("y/b.jsonl", rows[3:])
    assert command("label", first, f"{bucket.address}/x/out").status == 0
    label(f"{bucket.address}/**/*.jsonl")
    assert ids(label.rows) == ids(rows)


@pytest.mark.parametrize(
    ("key", "output", "message"),
    [
        (None, "s3://corpora/out", "Unable to locate credentials"),
        ("stranger", "s3://corpora/out", "does not exist in our records"),
        (READER, "s3://corpora/out", "could not be written: Access Denied"),
    ],
)
def test_credentials_fail_before_any_work(bucket, command, monkeypatch, key, output, message):
    path = write_table(bucket.folder / "a.jsonl", make_rows(3))
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", key or "")
    monkeypatch.setattr(DomainLabeler, "label", lambda *_: pytest.fail("A row was labelled."))
    assert message in command("label", path, output).error
    assert list(bucket.folder.iterdir()) == [path]


def test_a_missing_input_is_named(bucket, label):
    assert "gone.jsonl could not be read" in label.error(f"{bucket.address}/gone.jsonl")


def test_kill_9_loses_nothing(bucket):
    rows = make_rows(4000, repeats=12)
    inputs = [bucket.put("a.jsonl.zst", rows[:2000]), bucket.put("b.csv", rows[2000:])]
    arguments = [*inputs, f"{bucket.address}/out", "--compression", "gzip", "--json", "--workers"]
    command = [sys.executable, "-m", "domainlens_cli", "label", *arguments]
    with subprocess.Popen([*command, "2"], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not bucket.client.find(f"{bucket.address}/out/data"):
            time.sleep(0.02)
        process.kill()
        process.communicate(timeout=30)  # The pipe closes once the workers have gone too.
    assert 0 < len(bucket.rows("out/data")) < len(rows)
    counts = json.loads(subprocess.check_output([*command, "1"]))
    assert ids(bucket.rows("out/data")) == ids(rows)
    assert counts["read"] == counts["written"] == len(rows)
