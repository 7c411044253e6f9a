"""DetNet's Table 3, sentence columns, and Table 4: macro-F1 against people's labels."""

from statistics import fmean

from detnet_setup import SYSTEMS, corpora, print_comparison

from domainlens.metrics.f1 import label_scores

from paper_tools.experiment import experiment_parser, print_table, read_split
from paper_tools.intervals import macro_f1

LANGUAGES = {"sib200-en": "en", "sib200-zh": "zh", "cap-sotu": "en"}


def domain_f1(corpus, rows):
    """The F1 of DetNet* in each domain, averaged over the seeds."""
    wanted, runs = [row["labels"] for row in rows], []
    for seed in corpus.seeds:
        found = [one["labels"] for one in corpus.predictions("DetNet*", seed, rows)]
        runs.append(label_scores(found, wanted)["domains"])
    return {domain: fmean(run[domain]["f1"] for run in runs) for domain in set().union(*wanted)}


options = experiment_parser(__doc__).parse_args()
by_language = corpora(options)
columns, by_domain = {}, {}
for name, language in LANGUAGES.items():
    if corpus := by_language.get(language):
        rows = read_split(options.data / "human-sentences", name)
        rows = [{"sentences": [r["text"]], "text": r["text"], "labels": r["labels"]} for r in rows]
        columns[name] = {system: corpus.counts(system, rows) for system in SYSTEMS}
        by_domain[name] = domain_f1(corpus, rows)
print_comparison("Table 3: macro-F1 on sentences", columns, macro_f1)

table = [
    [domain, *(f"{one[domain]:.1f}" if domain in one else "" for one in by_domain.values())]
    for domain in sorted(set().union(*by_domain.values()))
]
print_table("Table 4: the F1 of DetNet* in each domain", ["domain", *by_domain], table)
