"""Whether a report orders domains rightly, and what its review sheet's corrections are worth."""

import logging
import random
import tempfile
from collections import Counter
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import Any

from common import detector, macro_f1, parser, print_row, rows
from own_domains import GROUPS, unlabelled
from scipy.stats import spearmanr

import domainlens
from domainlens.labels.corrections import sentence_key

Row = dict[str, Any]
Labels = list[list[str]]

CORRECTIONS, DRAWS = 200, 5
COLUMNS = ("order", "order after the sheet", "F1", "F1 after the sheet", "F1 after random ones")


def true_labels(texts: list[Row]) -> Labels:
    return [labels for row in texts for labels in row["sentence_labels"]]


def order_agreement(found: Labels, true: Labels, names: list[str]) -> float:
    counts = (Counter(chain(*labels)) for labels in (found, true))
    return float(spearmanr(*([count[name] for name in names] for count in counts))[0])


def sentence_labels(results: list[Row]) -> Labels:
    return [sentence["labels"] for result in results for sentence in result["sentences"]]


def after_correcting(
    asked: list[str], train: list[Row], test: list[Row], names: list[str]
) -> Labels:
    """The labels of `test`. The true ones of `train` stand in for whoever fills in the sheet."""
    truth = dict(zip(chain(*(row["sentences"] for row in train)), true_labels(train), strict=True))
    sheet = [{"text": sentence, "correct": truth[sentence]} for sentence in asked]
    with tempfile.TemporaryDirectory() as folder:
        options = {"domains": names, "corrections": sheet or None, "validations": 0}
        domainlens.train_detector(unlabelled(train), folder, **options)
        return sentence_labels(detector(folder)(unlabelled(test)))


def measure(data: Path, name: str, split: str) -> list[float]:
    train = rows(data, f"passages/{name}/train")
    names = sorted({label for row in train for label in row["labels"]})
    if split == "test":
        reported = test = rows(data, f"passages/{name}/test")
    else:  # The passages have no validation split.
        reported, test, train = train, train[::3], train[1::3] + train[2::3]
    sheet = domainlens.report(unlabelled(train), names).review(CORRECTIONS)
    # Of sentences with the same words, a sheet has only one.
    distinct = list({sentence_key(one): one for row in train for one in row["sentences"]}.values())
    draws = [random.Random(seed).sample(distinct, CORRECTIONS) for seed in range(DRAWS)]
    report, true = domainlens.report(unlabelled(reported), names), true_labels(test)
    before, after, *by_chance = (
        after_correcting(asked, train, test, names)
        for asked in ([], [row["text"] for row in sheet], *draws)
    )
    return [
        order_agreement(sentence_labels(report["texts"]), true_labels(reported), names),
        order_agreement(after, true, names),
        macro_f1(before, true),
        macro_f1(after, true),
        fmean(macro_f1(found, true) for found in by_chance),
    ]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--split", default="test", choices=["validation", "test"])
    arguments = options.parse_args()
    logging.getLogger("domainlens").setLevel(logging.ERROR)
    print_row("set", *COLUMNS)
    table = []
    for name in GROUPS["passages"]:
        table.append(measure(arguments.data, name, arguments.split))
        print_row(name, *table[-1])
    print_row("mean", *map(fmean, zip(*table, strict=True)))
