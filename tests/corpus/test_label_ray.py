import json
import os
import subprocess
import sys

import pytest
from corpus_helpers import ids, make_rows, read_rows, write_table

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="uses SIGKILL")]

# Runs in every Python process of the job, Ray's own too. It stops and notes any attempt to reach
# beyond loopback, and kills a worker as it opens the input while there are fuses left.
SITE = """
import glob, os, sys

def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        place = arguments[1] if event == "socket.connect" else arguments
        if not isinstance(place, str) and place[0] not in ("127.0.0.1", "localhost", "::1", None):
            with open("{folder}/contacts", "a") as log:
                print(sys.orig_argv[:3], place[0], file=log)
            raise OSError("Only loopback may be reached.")
    elif event == "open" and str(arguments[0]).endswith("a.parquet"):
        if "default_worker" in sys.argv[0]:
            for fuse in glob.glob("{folder}/fuse*"):
                os.remove(fuse)
                os.kill(os.getpid(), 9)

sys.addaudithook(watch)
"""


def run_on_ray(folder, rows, workers, fuses):
    (folder / "sitecustomize.py").write_text(SITE.format(folder=folder))
    for number in range(fuses):
        (folder / f"fuse{number}").touch()
    environment = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"}
    environment["PYTHONPATH"] = os.pathsep.join([str(folder), *sys.path])
    places = [write_table(folder / "a.parquet", rows), folder / "out"]
    options = ["--executor", "ray", "--workers", str(workers), "--keep", "health", "--json"]
    command = [sys.executable, "-m", "domainlens_cli", "label", *places, *options]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)


def test_a_killed_worker_starts_again_and_nothing_outside_is_contacted(tmp_path):
    rows = make_rows(400, repeats=12)
    outcome = run_on_ray(tmp_path, rows, workers=2, fuses=1)
    assert outcome.returncode == 0, outcome.stderr
    assert ids(read_rows(tmp_path / "out" / "data")) == ids(rows[::3])
    assert json.loads(outcome.stdout)["read"] == 400
    assert not list(tmp_path.glob("fuse*"))
    assert [file.read_text() for file in tmp_path.glob("contacts")] == []


def test_a_worker_that_is_always_killed_fails_the_job(tmp_path):
    outcome = run_on_ray(tmp_path, make_rows(3), workers=1, fuses=4)
    assert "it was killed" in outcome.stderr.splitlines()[-1]
    assert (outcome.returncode, len(list(tmp_path.glob("fuse*")))) == (1, 1)
