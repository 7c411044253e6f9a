"""Labels and shares on tasks that are shaped as users' own are: uneven, and partly in no domain."""

import logging
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np
from common import Quality, detector, parser, print_row, quality, rows

from domainlens.fitting.fitter import fit
from domainlens.reading.columns import Row

LABELS = (0, 30, 100)
BINS = 10


def shown(task: Row, count: int) -> tuple[list[Row], list[int]]:
    """The rows, `count` of them with labels, and those that the next step leaves unlabelled.

    Each step's labels include the step before's. At most half of a task's rows get one.
    """
    order = random.Random(task["id"]).sample(range(len(task["texts"])), len(task["texts"]))
    given = set(order[: min(count, len(order) // 2)])
    data = [
        {"text": text, "labels": labels if at in given else None}
        for at, (text, labels) in enumerate(zip(task["texts"], task["labels"], strict=True))
    ]
    return data, [at for at in range(len(order)) if at not in given]


def scored(task: Row, results: list[Row], chosen: list[int]) -> Quality:
    found, true = [results[at]["labels"] for at in chosen], [task["labels"][at] for at in chosen]
    return quality(found, true, task["domains"])


def calibration_error(pairs: list[tuple[float, bool]]) -> float:
    """How far the best domain's probability is from how often it is right, in points."""
    chances, right = np.array(pairs).T
    bins = (chances * BINS).astype(int).clip(max=BINS - 1)
    return 100 * float(np.abs(np.bincount(bins, chances - right)).sum()) / len(pairs)


def measure(data: Path, split: str) -> None:
    qualities: defaultdict[tuple[str, str], list[Quality]] = defaultdict(list)
    gains: defaultdict[str, list[float]] = defaultdict(list)
    guesses: defaultdict[str, list[tuple[float, bool]]] = defaultdict(list)
    alone = detector("detnet-fast", level="document")
    for task in rows(data, f"uneven/{split}"):
        results = alone(task["texts"], domains=task["domains"])
        found = {"names alone": scored(task, results, list(range(len(results))))}
        for count in LABELS:
            (train, rest), step, before = shown(task, count), f"{count} labels", results
            results = fit(train, task["domains"])(task["texts"], level="document")
            found[step] = scored(task, results, rest)
            gains[step].append(found[step].micro_f1 - scored(task, before, rest).micro_f1)
            for at in rest:
                chances = results[at]["probabilities"]
                best = max(chances, key=chances.get)
                guesses[step].append((chances[best], best in task["labels"][at]))
        for step, one in found.items():
            for shape in ("all", task["shape"]):
                qualities[step, shape].append(one)
    print_row(
        "given",
        "tasks",
        *Quality._fields,
        "better than the step before",
        "worse",
        "most lost",
        "calibration error",
    )
    for (step, shape), table in sorted(qualities.items(), key=lambda item: item[0][1]):
        is_summed = shape == "all" and step in gains
        more = []
        if is_summed:
            change = np.array(gains[step])
            more = [
                100 * fmean(change > 0),
                100 * fmean(change < 0),
                change.min(),
                calibration_error(guesses[step]),
            ]
        print_row(step, shape, *Quality.mean(table), *more)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--split", default="test", choices=["validation", "test"])
    arguments = options.parse_args()
    logging.getLogger("domainlens").setLevel(logging.ERROR)
    measure(arguments.data, arguments.split)
