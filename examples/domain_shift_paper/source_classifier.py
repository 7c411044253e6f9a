"""The domain-shift paper's Section 2.2: can an article's source be told from its text?"""

import numpy as np
from shift_setup import Study, by_source, shift_parser

from domainlens.evaluation.baselines import Major, TfidfSvm

from paper_tools.experiment import print_table, remembered
from paper_tools.intervals import bootstrap

study = Study(shift_parser(__doc__).parse_args())
train, test = (study.read(study.multisum, split) for split in ("train", "test"))
labelled = [{"text": row["text"], "labels": [row["source"]]} for row in train]
texts, sources = [row["text"] for row in test], np.array([row["source"] for row in test])


def best_guesses():
    systems = {"commonest source": Major, "TF-IDF + SVM": TfidfSvm}
    return {
        name: [labels[0] for labels in system(labelled).predict(texts)]
        for name, system in systems.items()
    }


groups, table = by_source(test), []
for name, guesses in remembered(study.runs / "sources", [labelled, texts], best_guesses).items():
    right = 100 * (sources == guesses)
    each = [f"{right[at].mean():.1f}" for at in groups.values()]
    table.append([name, f"{bootstrap(np.mean, right):.1f}", *each])
print_table("Accuracy, in percent", ["classifier", "all", *groups], table)
