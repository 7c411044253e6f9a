"""The domain-shift paper's Table 2: Basic trained on one source and tested on each, in ROUGE-1.

The diagonal holds the score itself, and the other cells their gap to their column's diagonal. A
source with no training split has no diagonal, so its column is set against Lead.
"""

import numpy as np
from matplotlib.figure import Figure
from shift_setup import MULTISUM_LENGTH, Study, by_source, mean, only, scores, shift_parser

from paper_tools.experiment import print_table, save_figure, split_files
from paper_tools.intervals import across_seeds

options = shift_parser(__doc__).parse_args()
study = Study(options)
models, test, columns = {}, [], []
for suffix in ("", "-unseen"):
    test += (rows := study.read(study.multisum, f"test{suffix}"))
    columns += by_source(rows)
    if split_files(study.multisum, f"train{suffix}"):
        train, validation = (
            study.read(study.multisum, s + suffix) for s in ("train", "validation")
        )
        for source in by_source(train):
            models[source] = study.system(
                "paper-basic", only(source, train), only(source, validation)
            )

results = {name: scores(model, test, MULTISUM_LENGTH)[..., 0] for name, model in models.items()}
lead, groups = scores(study.lead, test, MULTISUM_LENGTH)[..., 0], by_source(test)
gaps = {
    (row, column): (results[row] - results.get(column, lead))[groups[column]]
    for row in models
    for column in columns
}
cells = {pair: mean(gap) for pair, gap in gaps.items()}


def cell(row, column):
    if row == column:
        return f"{results[row][groups[row]].mean():.1f}"
    gap = cells[row, column]
    return f"{gap.value:+.1f}" + "†" * (not gap.low <= 0 <= gap.high)


names = [name if name in models else f"{name} (vs Lead)" for name in columns]
table = [[row, *(cell(row, column) for column in columns)] for row in models]
print_table("Table 2. †: the 95% interval leaves out 0", ["trained on", *names], table)
shifts = [np.mean([gaps[row, one] for row in models if row != one], axis=0) for one in models]
overall = across_seeds(lambda *samples: np.mean([one.mean() for one in samples]), *shifts)
between = [cells[row, column] for row in models for column in models if row != column]
losses, gains = sum(gap.high < 0 for gap in between), sum(gap.low > 0 for gap in between)
print(f"\nOf {len(between)} pairs of training sources, {losses} lose and {gains} gain.")
print(f"Mean change from training on another source: {overall:+.2f}")

values = np.array([[cells[row, column].value for column in columns] for row in models])
figure = Figure(figsize=(0.8 * len(columns) + 1.5, 0.55 * len(models) + 0.8))
axes, limit = figure.subplots(), np.abs(values).max() or 1
image = axes.imshow(values, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto")
for (row, column), value in np.ndenumerate(values):
    colour = "white" if abs(value) > 0.6 * limit else "black"
    axes.text(column, row, table[row][column + 1], ha="center", va="center", color=colour)
axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
axes.set_yticks(range(len(models)), models)
axes.set(xlabel="tested on", ylabel="trained on")
figure.colorbar(image, label="change in ROUGE-1")
save_figure(figure, options.runs, "shift_matrix")
