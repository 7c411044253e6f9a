"""The domain-shift paper's Figure 2: where the oracle's and the models' sentences stand."""

import numpy as np
from matplotlib.figure import Figure
from shift_setup import MULTISUM_LENGTH, Study, by_source, choices, mean, shift_parser

from domainlens.metrics.oracle import greedy_oracle

from paper_tools.experiment import print_table, save_figure

options = shift_parser(__doc__).parse_args()
study = Study(options)
train, validation, test = (study.seen(split) for split in ("train", "validation", "test"))
chosen = {
    name: [choices(one, test, MULTISUM_LENGTH) for one in study.system(preset, train, validation)]
    for name, preset in {"Basic": "paper-basic", "Tag": "paper-tag"}.items()
}
oracle = [[greedy_oracle(row["sentences"], row["summary"]) for row in test]]
groups, bins = by_source(test), np.linspace(0, 1, 7)

figure = Figure(figsize=(2.3 * len(groups), 4), layout="constrained")
grid = figure.subplots(2, len(groups), sharex=True, sharey=True, squeeze=False)
for row, name in zip(grid, chosen, strict=True):
    for axes, (source, members) in zip(row, groups.items(), strict=True):
        for label, runs in (("oracle", oracle), (name, chosen[name])):
            places = [
                i / len(test[at]["sentences"]) for run in runs for at in members for i in run[at]
            ]
            axes.hist(places, bins, density=True, alpha=0.55, label=label)
        axes.set_title(source)
    row[-1].legend()
figure.supxlabel("relative position")
figure.supylabel("density")

systems = {"oracle": oracle} | chosen
opens = [
    np.transpose([[100 * (0 in one) for one in run] for run in runs]) for runs in systems.values()
]
table = [[source, *(f"{mean(one[at]):.0f}" for one in opens)] for source, at in groups.items()]
print_table("Summaries that hold the first sentence, in percent", ["source", *systems], table)
save_figure(figure, options.runs, "shift_positions")
