"""The domain-shift paper's Table 1: statistics, Lead and the oracle, on whole articles."""

from collections import Counter

import numpy as np
from shift_setup import MULTISUM_LENGTH, Study, choices, only, rouge_of, shift_parser

from domainlens.metrics.fragments import fragment_statistics
from domainlens.metrics.oracle import greedy_oracle

from paper_tools.experiment import print_table, read_split, split_files
from paper_tools.intervals import bootstrap


def rouge_cell(scores):
    first, second, longest = scores.T
    return f"{bootstrap(np.mean, first):.1f} / {second.mean():.1f} / {longest.mean():.1f}"


corpus = Study(shift_parser(__doc__).parse_args()).multisum
table = []
for suffix in ("", "-unseen"):
    splits = [name + suffix for name in ("train", "validation", "test")]
    sizes = [
        Counter(row["source"] for row in read_split(corpus, split))
        if split_files(corpus, split)
        else Counter()
        for split in splits
    ]
    for source in sorted(sizes[-1]):
        rows = only(source, read_split(corpus, splits[-1]))
        fragments = [fragment_statistics(" ".join(r["sentences"]), r["summary"]) for r in rows]
        measures = np.mean([list(one.values()) for one in fragments], axis=0)
        lead = rouge_of(choices(None, rows, MULTISUM_LENGTH), rows)
        oracle = rouge_of([greedy_oracle(r["sentences"], r["summary"]) for r in rows], rows)
        table.append(
            [
                source + " (unseen)" * bool(suffix),
                " / ".join(f"{size[source]:,}" for size in sizes),
                *(f"{measure:.2f}" for measure in measures),
                *map(rouge_cell, (lead, oracle)),
            ]
        )
header = ["source", "train / validation / test", "coverage", "density", "compression"]
print_table("Table 1", [*header, "Lead R-1 / 2 / L", "oracle R-1 / 2 / L"], table)
