"""The domain-shift paper's Table 4: training and testing on CNN/DailyMail, with its two sources."""

from shift_setup import CNNDM_LENGTH, Study, mean, scores, shift_parser

from paper_tools.experiment import print_table

SYSTEMS = {
    "Basic": "paper-basic",
    "Tag": "paper-tag",
    "Meta": "paper-meta",
    "BERT": "paper-bert",
    "BERT + Tag": "paper-bert-tag",
}

study = Study(shift_parser(__doc__).parse_args())
train, validation, test = (study.read(study.cnndm, s) for s in ("train", "validation", "test"))
models = {name: study.system(preset, train, validation) for name, preset in SYSTEMS.items()}
results = {
    name: scores(one, test, CNNDM_LENGTH) for name, one in ({"Lead-3": study.lead} | models).items()
}
table = [
    [
        name,
        f"{mean(one[..., 0]):.2f}",
        *(f"{value:.2f}" for value in one.mean(axis=(0, 1))[1:]),
        "" if name == "Basic" else f"{mean((one - results['Basic'])[..., 0]):+.2f}",
    ]
    for name, one in results.items()
]
print_table("Table 4", ["system", "R-1", "R-2", "R-L", "R-1 against Basic"], table)
