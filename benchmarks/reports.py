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
from domainlens.io.corrections import sentence_key

Row = dict[str, Any]

CORRECTIONS, DRAWS = 200, 5
COLUMNS = ("order", "F1", "with the sheet", "with random")


def order_agreement(texts: list[Row], names: list[str]) -> float:
    found = domainlens.report(unlabelled(texts), names)["domains"]
    true = Counter(name for row in texts for name in chain(*row["sentence_labels"]))
    return float(spearmanr([found[n]["sentences"] for n in names], [true[n] for n in names])[0])


def corrected_f1(train: list[Row], test: list[Row], names: list[str], asked: list[str]) -> float:
    """The true labels stand in for the person who fills in the sheet."""
    pairs = (zip(row["sentences"], row["sentence_labels"], strict=True) for row in train)
    truth = dict(chain(*pairs))
    sheet = [{"text": sentence, "correct": truth[sentence]} for sentence in asked]
    with tempfile.TemporaryDirectory() as folder:
        options = {"domains": names, "corrections": sheet or None, "validations": 0}
        domainlens.train_detector(unlabelled(train), folder, **options)
        results = detector(folder)(unlabelled(test))
    found = [sentence["labels"] for result in results for sentence in result["sentences"]]
    return macro_f1(found, [labels for row in test for labels in row["sentence_labels"]])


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
    return [
        order_agreement(reported, names),
        corrected_f1(train, test, names, []),
        corrected_f1(train, test, names, [row["text"] for row in sheet]),
        fmean(corrected_f1(train, test, names, asked) for asked in draws),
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
