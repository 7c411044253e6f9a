"""`domainlens label`, start to finish: two workers against one, and memory against size."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from common import parser, print_row, rows, spread


def label(corpus, workers):
    """The seconds that a job takes on as many cores as workers, and its largest process in MB."""
    cores = sorted(os.sched_getaffinity(0))[:workers]
    with tempfile.TemporaryDirectory() as folder:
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


def measure(name, articles, size, workers):
    """Label `size` documents, going round `articles` as often as that takes."""
    with tempfile.TemporaryDirectory() as folder:
        with (corpus := Path(folder, "corpus.jsonl")).open("w") as file:
            cycled = itertools.islice(itertools.cycle(articles), size)
            file.writelines(json.dumps(row) + "\n" for row in cycled)
        taken, memory = label(corpus, workers)
    print_row(name, size, workers, taken, size / taken, memory)
    return taken


options = parser(__doc__)
options.add_argument("--scaling-documents", type=int, default=50_000)
options.add_argument("--rounds", type=int, default=3)
arguments = options.parse_args()
print_row("articles", "documents", "workers", "seconds", "documents a second", "peak memory, MB")

news = partial(measure, "news-en/test", rows(arguments.data, "news-en/test"))
compared = arguments.scaling_documents
ratios = [news(compared, 1) / news(compared, 2) for _ in range(arguments.rounds)]
news(10_000, 2)
news(100_000, 2)
# Repeated articles flatter the cache of tokenised words, so estimates come from these.
distinct = [{"text": row["text"]} for row in rows(arguments.data, "publications/train")]
measure("publications/train", distinct, len(distinct), 1)
characters = np.mean([len(row["text"]) for row in distinct])
print(f"The last corpus has {characters:.0f} characters a document.")
print(f"Two workers are {spread(np.array(ratios))} times as fast as one.")
