"""Where `segments=True` cuts five joined BBC articles of different categories, from their names."""

import random
from collections.abc import Callable
from itertools import accumulate, pairwise

import numpy as np
from common import detector, parser, print_row, rows

from domainlens.processing.document import as_document

DOCUMENTS = 60
# What is kept of each article, and what stands between two.
LAYOUTS: dict[str, tuple[Callable[[str], str], str]] = {
    "as published": (str.strip, "\n\n"),
    "without titles": (lambda text: text.partition("\n")[2].strip(), "\n\n"),
    "on one line": (lambda text: " ".join(text.partition("\n")[2].split()), " "),
}


def f1(found: list[list[int]], true: list[list[int]]) -> float:
    """A true cut is found by one that is no more than a sentence away."""
    pairs = zip(found, true, strict=True)
    hits = sum(any(abs(a - b) <= 1 for a in cuts) for cuts, gold in pairs for b in gold)
    return 200 * hits / sum(map(len, [*found, *true]))


options = parser(__doc__)
options.add_argument("--split", default="test", choices=["test", "validation"])
arguments = options.parse_args()
articles: dict[str, list[str]] = {}
for row in rows(arguments.data, f"categories/bbc/{arguments.split}"):
    articles.setdefault(row["labels"][0], []).append(row["text"])
detect = detector("detnet-fast", domains=sorted(articles), segments=True)

print_row("layout", "F1 of cuts", "segments", "text labelled right, %", "F1 of changes of label")
for layout, (kept, joint) in LAYOUTS.items():
    rng, true, cuts, changes, right = random.Random(0), [], [], [], []
    for _ in range(DOCUMENTS):
        names = rng.sample(sorted(articles), len(articles))
        parts = [kept(rng.choice(articles[name])) for name in names]
        offsets = [*accumulate(len(part) + len(joint) for part in parts[:-1])]
        result = detect(document := as_document(joint.join(parts)))
        starts = np.array([start for start, _ in document.spans])
        firsts = starts.searchsorted([one["start"] for one in result["segments"]])
        true.append(starts.searchsorted(offsets).tolist())
        cuts.append(firsts[1:].tolist())
        labels = pairwise(sentence["labels"] for sentence in result["sentences"])
        changes.append([at for at, (a, b) in enumerate(labels, start=1) if a != b])
        for index, start in enumerate(starts):
            segment = result["segments"][firsts.searchsorted(index, "right") - 1]
            right.append(names[np.searchsorted(offsets, start, "right")] in segment["labels"])
    count = 1 + sum(map(len, cuts)) / DOCUMENTS
    print_row(layout, f1(cuts, true), count, 100 * np.mean(right), f1(changes, true))
