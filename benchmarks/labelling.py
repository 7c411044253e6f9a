"""`domainlens label`, start to finish: two workers against one, and memory against size."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from common import parser, print_row, rows


def label(lines: list[str], workers: int) -> tuple[float, int]:
    """The seconds that a job takes on as many cores as workers, and its largest process in MB."""
    cores = sorted(os.sched_getaffinity(0))[:workers]
    with TemporaryDirectory() as folder:
        with (corpus := Path(folder, "corpus.jsonl")).open("w") as file:
            file.writelines(lines)
        command = [sys.executable, "-m", "domainlens_cli", "label", corpus, Path(folder, "out")]
        command += ["--workers", str(workers), "--level", "sentence"]
        start = time.perf_counter()
        process = subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return time.perf_counter() - start, usage.ru_maxrss // 1024


options = parser(__doc__)
options.add_argument("--repeats", type=int, default=3, help="copies of the corpus in the last job")
arguments = options.parse_args()
texts = [row["text"] for row in rows(arguments.data, "publications/train")]
lines = [json.dumps({"text": text}) + "\n" for text in texts]
print(f"{sum(map(len, texts)) / len(texts):,.0f} characters a document.")
print_row("documents", "workers", "documents a second", "core-hours a billion", "largest process")
for job, workers in [(lines, 1), (lines, 2), (lines * arguments.repeats, 2)]:
    taken, memory = label(job, workers)
    hours = 1e9 / len(job) * taken * workers / 3600
    print_row(f"{len(job):,}", workers, round(len(job) / taken), round(hours), f"{memory} MB")
