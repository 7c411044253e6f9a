"""How well discovered categories match the true ones, with BERTopic beside them."""

import logging
from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean

import numpy as np
from common import minilm, parser, print_row
from scipy.optimize import linear_sum_assignment

import domainlens
from domainlens.discovery.categories import Discovery
from domainlens.processing.document import as_document
from domainlens.processing.domains import label_key
from domainlens.reading.files import Reading
from domainlens.reading.tables import read_table
from domainlens.reporting.discover import run_discovery

Labels = Sequence[Sequence[Hashable]]


def matched_f1(found: Labels, true: Labels) -> float:
    """The mean F1 of the true categories, each matched to a different one of those found."""

    def matrix(labels: Labels) -> np.ndarray:
        names = list(dict.fromkeys(name for row in labels for name in row))
        return np.array([[name in row for name in names] for row in labels], float)

    ours, theirs = matrix(found), matrix(true)
    scores = 2 * theirs.T @ ours / (theirs.sum(axis=0)[:, None] + ours.sum(axis=0))
    return 100 * float(scores[linear_sum_assignment(-scores)].sum()) / len(scores)


def clusters(found: Discovery, texts: list[str]) -> Labels:
    """Each text has the cluster of its first sentence that was read."""
    names = {
        label_key(found.passages.sentences[row][0]): [category.name]
        for category in found.categories
        for row in category.rows
    }
    keys = (map(label_key, as_document(text).sentences) for text in texts)
    return [next((names[key] for key in one if key in names), []) for one in keys]


def bertopic(texts: list[str]) -> Labels:
    """With its defaults. An outlier is in no topic."""
    from bertopic import BERTopic

    np.random.seed(0)
    topics, _ = BERTopic(embedding_model=minilm()).fit_transform(texts)
    return [[topic] if topic >= 0 else [] for topic in topics]


def measure(texts: list[str], true: Labels, with_bertopic: bool) -> list[float]:
    found = run_discovery(texts, Reading(), None, None, None, None)
    reported = [text["labels"] for text in domainlens.report(texts, found.domains)["texts"]]
    systems = [clusters(found, texts), reported, *([bertopic(texts)] if with_bertopic else [])]
    return [len(found.categories), *(matched_f1(labels, true) for labels in systems)]


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--split", default="test", choices=["validation", "test"])
    options.add_argument("--bertopic", action="store_true", help="on the first task of each kind")
    arguments = options.parse_args()
    logging.getLogger("domainlens").setLevel(logging.ERROR)
    sets = defaultdict(list)
    for task in read_table(arguments.data / f"uneven/{arguments.split}.jsonl.gz", ["texts"]):
        name, _, draw = task["id"].partition(f"-{task['shape']}-")
        if task["shape"] in ("even", "falling") and (draw == "0" or not arguments.bertopic):
            sets[name].append(task)
    print_row("set", "found", "clusters", "a report's labels", *["BERTopic"] * arguments.bertopic)
    table = []
    for name, tasks in sets.items():
        scores = [measure(one["texts"], one["labels"], arguments.bertopic) for one in tasks]
        table.append(list(map(fmean, zip(*scores, strict=True))))
        print_row(name, *table[-1])
    print_row("mean", *map(fmean, zip(*table, strict=True)))
