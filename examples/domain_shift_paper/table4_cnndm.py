"""The domain-shift paper's Table 4: training and testing on CNN/DailyMail, with its two sources."""

from shift_setup import CNNDM_LENGTH, Study, mean, scores, shift_parser

from domainlens.evaluation.experiment import print_table, sample

SYSTEMS = {
    "Basic": "paper-basic",
    "Tag": "paper-tag",
    "Meta": "paper-meta",
    "BERT": "paper-bert",
    "BERT + Tag": "paper-bert-tag",
}
SMALL_TRAIN = 6000

options = shift_parser(__doc__).parse_args()
study = Study(options)
train, validation, test = (study.read(study.cnndm, s) for s in ("train", "validation", "test"))
train = sample(train, SMALL_TRAIN if options.small else None)
for title, models, size in study.panels(SYSTEMS, train, validation):
    rows = sample(test, size)
    results = {
        name: scores(m, rows, CNNDM_LENGTH) for name, m in ({"Lead-3": study.lead} | models).items()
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
    print_table(f"Table 4{title}", ["system", "R-1", "R-2", "R-L", "R-1 against Basic"], table)
