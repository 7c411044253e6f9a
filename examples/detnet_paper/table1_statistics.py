"""DetNet's Table 1: the size of each corpus. Documents are counted whole, at any size."""

from statistics import fmean

from detnet_setup import corpora

from domainlens.processing.words import terms

from paper_tools.experiment import experiment_parser, print_table, read_split


def statistics(corpus):
    splits = {name: read_split(corpus.folder, name) for name in ("train", "validation", "test")}
    rows, synthetic = [row for split in splits.values() for row in split], corpus.synthetic()
    vocabulary, lengths = set(), []
    for row in rows:
        words = terms(row["text"])
        vocabulary.update(words)
        lengths.append(len(words))
    return {
        "all documents": f"{len(rows):,}",
        **{f"{name} documents": f"{len(split):,}" for name, split in splits.items()},
        "multilabel ratio": f"{fmean(len(row['labels']) > 1 for row in rows):.2%}",
        "average words": f"{fmean(lengths):,.0f}",
        "vocabulary size": f"{len(vocabulary):,}",
        "synthetic documents": f"{len(synthetic):,}",
        "synthetic sentences": f"{sum(len(row['sentences']) for row in synthetic):,}",
    }


options = experiment_parser(__doc__).parse_args()
columns = {corpus.folder.name: statistics(corpus) for corpus in corpora(options).values()}
rows = [[name, *(column[name] for column in columns.values())] for name in columns["wiki-en"]]
print_table("Table 1: statistics", ["", *columns], rows)
