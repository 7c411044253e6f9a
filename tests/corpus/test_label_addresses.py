import shutil
import sys
import threading
from uuid import uuid4

import fsspec
import pytest
from corpus_helpers import ids, make_rows, read_rows, write_table
from fsspec.implementations.memory import MemoryFile
from huggingface_hub import HfFileSystem, constants
from sharing.loopback_hub import TOKEN, LoopbackHub

from domainlens.corpus import hub_store
from domainlens.corpus.ledger import Ledger
from domainlens.corpus.stores import Store
from domainlens.errors import InputError


@pytest.fixture
def hub(monkeypatch, tmp_path, label):
    with LoopbackHub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "no-token"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield server
        server.shutdown()
    HfFileSystem.clear_instance_cache()


def committed_rows(hub, repo, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, content in hub.files(repo).items():
        if name.startswith("data/"):
            (folder / name.removeprefix("data/")).write_bytes(content)
    return read_rows(folder)


def test_from_the_hub_to_the_hub(hub, command, tmp_path, small_shards):
    rows = make_rows(60)
    files = {"en/a.parquet": rows[:30], "en/b.jsonl.zst": rows[30:]}
    uploads = {name: write_table(tmp_path / name, one).read_bytes() for name, one in files.items()}
    hub.commit("me/crawl", uploads | {"README.md": b"A crawl."})
    arguments = [
        "label",
        "hf://datasets/me/crawl",
        "hf://datasets/me/out",
        "--workers",
        1,
        "--json",
    ]
    [counts] = command(*arguments).json
    assert ids(committed_rows(hub, "me/out", tmp_path / "copy")) == ids(rows)
    assert "me/out" in hub.private
    shards = [name for name in hub.files("me/out") if name.startswith("data/")]
    assert len(hub.commits["me/out"]) < len(shards)

    hub.commit("me/out", {shards[1]: None})
    assert command(*arguments).json == [counts]
    assert ids(committed_rows(hub, "me/out", tmp_path / "copy")) == ids(rows)


def test_a_commit_that_another_got_ahead_of_is_sent_again(hub, command, tmp_path, monkeypatch):
    def settle(*_):
        hub.commit_status = 200
        return 0

    hub.commit_status = 412
    monkeypatch.setattr(hub_store.random, "uniform", settle)
    path = write_table(tmp_path / "a.jsonl", make_rows(3))
    assert command("label", path, "hf://datasets/me/out", "--json").json[0]["written"] == 3


def test_the_hub_needs_a_token(hub, command, tmp_path, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    path = write_table(tmp_path / "a.jsonl", make_rows(3))
    assert "could not be written: " in command("label", path, "hf://datasets/me/out").error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.jsonl", "s4://bucket/out"], "Protocol not known: s4"),
        (["s4://bucket/a.jsonl", "out"], "Protocol not known: s4"),
        (["a.jsonl", "sftp://127.0.0.1/out"], "needs another package"),
        (["a.jsonl", "http://127.0.0.1/out"], "cannot be written to"),
        (["a.jsonl", "a.jsonl"], "is a file"),
    ],
)
def test_a_bad_address_leaves_nothing(command, tmp_path, monkeypatch, arguments, message):
    monkeypatch.setitem(sys.modules, "paramiko", None)
    path = write_table(tmp_path / "a.jsonl", make_rows(3))
    assert message in command("label", *arguments).error
    assert list(tmp_path.iterdir()) == [path]


def test_archives_and_file_addresses(label, command, tmp_path):
    rows = make_rows(6)
    write_table(tmp_path / "in" / "a.jsonl", rows[:3])
    write_table(tmp_path / "in" / "b" / "c.csv.gz", rows[3:])
    archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "in")
    for number, given in enumerate([f"zip://**::file://{archive}", f"file://{tmp_path}/in"]):
        outcome = command("label", given, f"file://{tmp_path}/{number}")
        assert outcome.status == 0, outcome.err
        assert ids(read_rows(tmp_path / str(number) / "data")) == ids(rows)


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.parquet"])
def test_a_lost_connection_stops_the_job_and_rejects_nothing(label, tmp_path, monkeypatch, name):
    rows, address = make_rows(300), f"memory://{uuid4().hex}/{name}"
    fsspec.filesystem("memory").pipe_file(address, write_table(tmp_path / name, rows).read_bytes())
    read = MemoryFile.read

    def failing(file, *size):
        if (label.output / ".state" / "job.json").exists():
            raise RuntimeError("Server disconnected")
        return read(file, *size)

    with monkeypatch.context() as patch:
        patch.setattr(MemoryFile, "read", failing)
        assert f"{address} could not be read: Server disconnected" in label.error(address)
    assert (label(address)["rejected"], ids(label.rows)) == (0, ids(rows))


def test_of_two_jobs_that_start_at_once_one_is_refused():
    class Overtaken(Store):
        def writing(self, name):
            with Ledger(Store(self.address)).opened({"keep": "law"}):
                return super().writing(name)

    ledger = Ledger(Overtaken(f"memory://{uuid4().hex}"))
    with pytest.raises(InputError, match="Another job"), ledger.opened({"keep": "health"}):
        pass
