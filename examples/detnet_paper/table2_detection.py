"""DetNet's Table 2: macro-F1 on the sentences of synthetic documents, and on real documents."""

from detnet_setup import SYSTEMS, corpora, print_comparison

from paper_tools.experiment import experiment_parser
from paper_tools.intervals import macro_f1

options = experiment_parser(__doc__).parse_args()
columns = {}
for language, corpus in corpora(options).items():
    for level, rows in (("sentences", corpus.synthetic()), ("documents", corpus.documents("test"))):
        columns[f"{level}, {language}"] = {name: corpus.counts(name, rows) for name in SYSTEMS}
print_comparison("Table 2: macro-F1", columns, macro_f1)
