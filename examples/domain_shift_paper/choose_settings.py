"""Choose the relabelling rate, Meta's inner step and gamma, one after another, on validation data.

One source is left out of training. A setting scores the mean of two ROUGE-1 figures: on the
training sources, and on that one.
"""

import numpy as np
from shift_setup import MULTISUM_LENGTH, Study, only, scores, shift_parser

from paper_tools.experiment import print_table
from paper_tools.intervals import across_seeds

SEARCH = [
    ("paper-tag", "unknown_tag_rate", [0.1, 0.2, 0.5], {}),
    ("paper-meta", "meta_step_size", [0.01, 0.1, 1.0], {"meta_gamma": 0.5}),
    ("paper-meta", "meta_gamma", [0.25, 0.5, 0.75], {}),
]

parser = shift_parser(__doc__)
parser.add_argument("--leave-out", help="the source; by default the first in the alphabet")
options = parser.parse_args()
study = Study(options)
train, validation = study.seen("train"), study.seen("validation")
sources = sorted({row["source"] for row in validation})
if (left_out := options.leave_out or sources[0]) not in sources:
    parser.error(f"--leave-out must be one of {', '.join(sources)}.")
unseen = only(left_out, validation)
train, seen = ([row for row in rows if row["source"] != left_out] for rows in (train, validation))

chosen, table = {}, []
for preset, name, values, fixed in SEARCH:
    results = {}
    for value in values:
        model = study.system(preset, train, seen, **chosen, **fixed, **{name: value})
        results[value] = [scores(model, rows, MULTISUM_LENGTH)[..., 0] for rows in (seen, unseen)]
    chosen[name] = max(results, key=lambda value: sum(map(np.mean, results[value])))
    for value, both in results.items():
        gaps = map(np.subtract, both, results[chosen[name]])
        behind = across_seeds(lambda one, other: (one.mean() + other.mean()) / 2, *gaps)
        verdict = "chosen" if value == chosen[name] else f"{behind:+.2f}"
        table.append([name, value, *(f"{one.mean():.2f}" for one in both), verdict])
header = ["setting", "value", "training sources", left_out, "mean, against the best"]
print_table("ROUGE-1 on validation data", header, table)
