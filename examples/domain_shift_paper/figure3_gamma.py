"""The domain-shift paper's Figure 3: the mean of ROUGE-1, -2 and -L as Meta's gamma rises."""

from matplotlib.figure import Figure
from shift_setup import Study, mean, scores, shift_parser

from paper_tools.experiment import print_table, save_figure

options = shift_parser(__doc__).parse_args()
study = Study(options)
data = study.seen("train"), study.seen("validation")
gammas = (0.0, 0.25, 0.5, 0.75)
models = {gamma: study.system("paper-meta", *data, meta_gamma=gamma) for gamma in gammas}
models[1.0] = study.system("paper-tag", *data)  # Eq. 4 with gamma at 1 is Tag's loss.

figure, columns = Figure(figsize=(9, 2.8), layout="constrained"), {}
panels = figure.subplots(1, 3, sharey=True)
for axes, (setting, test) in zip(panels, study.settings().items(), strict=True):
    results = {gamma: scores(model, *test).mean(axis=2) for gamma, model in models.items()}
    gaps = [mean(one - results[1.0]) for one in results.values()]
    columns[setting] = [
        f"{one.mean():.2f}" + (f", {gap:+.2f}" if gamma < 1 else "")
        for (gamma, one), gap in zip(results.items(), gaps, strict=True)
    ]
    axes.axhline(0, color="grey", linewidth=0.5)
    axes.vlines(list(models), [gap.low for gap in gaps], [gap.high for gap in gaps])
    axes.plot(list(models), [gap.value for gap in gaps], "o-")
    axes.set(title=setting, xlabel="gamma", xticks=list(models))
panels[0].set_ylabel("mean ROUGE, against Tag")
table = list(zip(models, *columns.values(), strict=True))
print_table("Mean ROUGE, and its gap to Tag", ["gamma", *columns], table)
save_figure(figure, options.runs, "shift_gamma")
