"""In place of DetNet's Table 6: the share of a summary's sentences that are in its domain.

Each synthetic document is summarized in 100 words for each domain that its sentences have.
DetRank is the paper's, and not the pipeline's default.
"""

import warnings
from functools import partial

import numpy as np
from detnet_setup import corpora, gap

from domainlens.errors import DomainLensWarning

from paper_tools.experiment import experiment_parser, print_table, remembered
from paper_tools.intervals import across_seeds


def every_sentence(rows, domain):
    return [range(len(row["sentences"])) for row in rows]


def ranked(summarize, rows, domain, steered=True):
    with warnings.catch_warnings(action="ignore", category=DomainLensWarning):
        results = summarize(rows, domain=domain if steered else None, exact=True)
    return [[sentence["index"] for sentence in result["sentences"]] for result in results]


def shares(choose, rows, domains):
    """For each document, the sum of its summaries' on-domain shares, and their number."""
    totals = np.zeros((len(rows), 2))
    for domain in domains:
        inside = [np.array([domain in one for one in row["sentence_labels"]]) for row in rows]
        holders = [at for at, flags in enumerate(inside) if flags.any()]
        for at, chosen in zip(holders, choose([rows[at] for at in holders], domain), strict=True):
            totals[at] += inside[at][list(chosen)].sum() / max(len(chosen), 1), 1
    return totals.tolist()


def percent(totals):
    return 100 * totals[:, 0].sum() / totals[:, 1].sum()


def compare(corpus, seed):
    """The `shares` of each method."""
    rows, summarize = corpus.synthetic(), corpus.pipeline("DetNet*", seed, "domain-summarization")
    methods = {
        "whole document": every_sentence,
        "TextRank": partial(ranked, summarize, steered=False),
        "DetRank": partial(ranked, summarize),
    }
    domains = summarize.model.config.domains
    return remembered(
        corpus.model("DetNet*", seed) / "shares",
        [rows, list(methods)],
        lambda: {name: shares(choose, rows, domains) for name, choose in methods.items()},
    )


corpus = corpora(experiment_parser(__doc__).parse_args())["en"]
runs = [compare(corpus, seed) for seed in corpus.seeds]
totals = {name: np.stack([run[name] for run in runs], axis=1) for name in runs[0]}
table = [
    [name, f"{across_seeds(percent, one):.1f}", f"{gap(totals, name, 'TextRank', percent):+.1f}"]
    for name, one in totals.items()
]
print_table("On-domain sentences, in percent", ["method", "share", "against TextRank"], table)
