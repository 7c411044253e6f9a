"""What fitting `fast` costs: seconds and peak memory, by the number of rows and of domains."""

import json
import logging
import multiprocessing
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from common import detector, parser, print_row, rows, seconds

import domainlens

# Rows, domains, and whether the rows are labelled.
CASES = [(2000, 77, False), (2000, 77, True), (1_000_000, 77, False)]
CASES += [(4000, domains, labelled) for labelled in (False, True) for domains in (500, 2000)]


def measure(data: Path, count: int, domains: int, labelled: bool) -> tuple[float, int, float]:
    """Banking77's questions, repeated. Past its own 77, domains are named by other texts."""
    logging.getLogger("domainlens").setLevel(logging.ERROR)
    train = rows(data, "categories/banking77/train")
    names = sorted({row["labels"][0] for row in train})
    if domains > len(names):
        train = [
            {"text": row["text"], "labels": [f"{at % domains} {train[at % domains]['text']}"]}
            for at, row in enumerate(train)
        ]
        names = [row["labels"][0] for row in train[:domains]]
    with tempfile.TemporaryDirectory() as folder:
        file, model = Path(folder, "rows.jsonl"), Path(folder, "model")
        with file.open("w", encoding="utf-8") as lines:
            for row in islice(cycle(train), count):
                print(json.dumps(row if labelled else {"text": row["text"]}), file=lines)
        fitting = seconds(lambda: domainlens.train_detector(file, model, domains=names))
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    detect = detector("detnet-fast", level="document")
    return fitting, megabytes, seconds(lambda: detect(train[:500], domains=names))


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    print_row("rows", "domains", "labelled", "seconds", "MB", "seconds for 500 texts, unfitted")
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        for case in CASES:
            print_row(*case, *pool.submit(measure, data, *case).result())
