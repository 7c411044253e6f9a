"""The corpora, the systems and the scoring that the DetNet experiments share."""

import sys
from functools import cache, partial
from pathlib import Path

import numpy as np

import domainlens
from domainlens.configuration.default_domains import DEFAULT_DOMAINS
from domainlens.configuration.presets import DETECTOR_PRESETS
from domainlens.evaluation.baselines import LabeledLda, Major, TfidfSvm
from domainlens.metrics.significance import approximate_randomization
from domainlens.pipelines.loading import load_pipeline

sys.path.append(str(Path(__file__).parents[1]))

from paper_tools.experiment import (
    print_table,
    read_split,
    remembered,
    seeds_of,
    size_overrides,
    split_files,
    trained,
)
from paper_tools.intervals import across_seeds, label_counts, seed_mean

BASELINES = {"Major": Major, "L-LDA": LabeledLda, "TF-IDF + SVM": TfidfSvm}
NETWORKS = {
    "HierNet": "paper-hiernet",
    "MilNet": "paper-milnet",
    "DetNet-1H": "paper-1h",
    "DetNet-2H": "paper-2h",
    "DetNet*": "paper-star",
}
SYSTEMS = [*BASELINES, *NETWORKS]
CLAIMED_GAPS = [
    ("DetNet-1H", "L-LDA"),
    ("DetNet-1H", "HierNet"),
    ("DetNet-1H", "MilNet"),
    ("DetNet-2H", "DetNet-1H"),
    ("DetNet*", "DetNet-2H"),
]

PAPER_SENTENCES = 100
# The default definitions, translated.
CHINESE_DOMAINS = {
    "business": "公司、贸易与金钱。涉及银行、投资者、产业、就业、价格、利润和经济。",
    "government": "政治与国家治理。涉及选举、政党、议会、部长、公共政策和外交。",
    "health": "身心的疾病与照护。涉及疾病、症状、药物、治疗、医生、医院和公共卫生。",
    "law": "法律规则及其执行。涉及法院、法官、律师、诉讼、法规、权利、犯罪、警察和监狱。",
    "lifestyle": "人们的日常生活与喜好。涉及饮食、烹饪、时尚、美容、家居、爱好和假期。",
    "military": "武装力量与战争。涉及陆军、海军、空军、士兵、武器、战役和国防。",
    "general": "广义的知识与文化。涉及科学、数学、自然、地理、历史、宗教、艺术和体育。",
}


class Corpus:
    """One folder's documents, and the systems trained on them."""

    def __init__(self, options, language, folder):
        self.language, self.folder = language, folder
        self.overrides = size_overrides(options, Path(__file__).parent)
        self.seeds = seeds_of(options)
        self.runs = options.runs / "detnet" / folder.name
        self.baseline = cache(lambda system: BASELINES[system](self.documents("train")))

    def documents(self, split):
        """With the labels of whole documents, and never those of their sentences."""
        rows = read_split(self.folder, split, self.overrides.get("max_sentences", PAPER_SENTENCES))
        return [{name: row[name] for name in ("text", "sentences", "labels")} for row in rows]

    def synthetic(self):
        """The test documents of Algorithm 1, wherever they were built."""
        for split in ("test-sentences", "synthetic"):
            if split_files(self.folder, split):
                return read_split(self.folder, split)
        return read_split(self.folder.with_name(f"{self.folder.name}-synthetic"), "test")

    def pipeline(self, system, seed, task="domain-detection"):
        return load_pipeline(task, str(self.model(system, seed)))

    def model(self, system, seed):
        rows, preset = self.documents("train"), NETWORKS[system]
        recipe = DETECTOR_PRESETS[preset] | self.overrides | {"seed": seed}
        labels = {label for row in rows for label in row["labels"]}
        if recipe.get("prior") and labels <= DEFAULT_DOMAINS.keys():
            known = CHINESE_DOMAINS if self.language == "zh" else DEFAULT_DOMAINS
            recipe["domains"] = {name: known[name] for name in labels}
        validation = None
        if split_files(self.folder, "validation"):
            validation = self.documents("validation")
        else:
            recipe["validations"] = 0
        return trained(domainlens.train_detector, self.runs, rows, validation, preset, recipe)

    def predictions(self, system, seed, rows, context=True):
        """Each document's `labels`, and its `sentence_labels`.

        Without `context`, a network reads each sentence as the baselines do: by itself.
        """

        def by_baseline():
            predict = self.baseline(system).predict
            return [
                {"labels": labels, "sentence_labels": predict(row["sentences"])}
                for row, labels in zip(rows, predict(row["text"] for row in rows), strict=True)
            ]

        def by_network():
            detect = self.pipeline(system, seed)
            if not context:
                detect.model.config.window_size = 1
            return [
                {"labels": labels_of(one), "sentence_labels": [*map(labels_of, one["sentences"])]}
                for one in detect(rows)
            ]

        if system in NETWORKS:
            return remembered(self.model(system, seed) / "labels", [rows, context], by_network)
        inputs = self.documents("train"), rows
        return remembered(self.runs / BASELINES[system].__name__, inputs, by_baseline)

    def counts(self, system, rows, context=True):
        """[documents, seeds, ...]: of sentences if the rows label them, or else of documents."""
        runs = (self.predictions(system, seed, rows, context) for seed in self.seeds)
        return np.stack([counted(run, rows) for run in runs], axis=1)


def labels_of(result):
    """By the paper's rule, which the baselines follow too: above 0, or else the best."""
    scores = result["scores"]
    return [name for name in scores if scores[name] > 0] or [max(scores, key=scores.get)]


def counted(predictions, rows):
    pairs = [
        (found["sentence_labels"], row["sentence_labels"])
        if row.get("sentence_labels")
        else ([found["labels"]], [row["labels"]])
        for found, row in zip(predictions, rows, strict=True)
    ]
    domains = sorted({label for _, wanted in pairs for one in wanted for label in one})
    return np.array([label_counts(*pair, domains) for pair in pairs])


def corpora(options):
    """The corpus of each language that the data folder holds. English is needed."""
    found = {"en": Corpus(options, "en", options.data / "wiki-en")}
    for folder in (options.data / "mixed-zh", options.data / "wiki-zh"):
        if folder.is_dir():
            found["zh"] = Corpus(options, "zh", folder)
    return found


def marked_column(counts, statistic):
    """Each system's score and interval, with a dagger if it differs from the best (p < 0.05)."""
    mean = partial(seed_mean, statistic)
    best = max(counts.values(), key=mean)
    return [
        f"{across_seeds(statistic, one):.1f}"
        + "†" * (approximate_randomization(one, best, mean) < 0.05)
        for one in counts.values()
    ]


def gap(counts, first, second, statistic):
    """By how much one system beats another, on the same resampled documents."""
    both = np.stack([counts[first], counts[second]], axis=2)
    return across_seeds(lambda rows: statistic(rows[:, 0]) - statistic(rows[:, 1]), both)


def print_comparison(title, columns, statistic):
    """`columns` holds, for each test set, every system's counts."""
    cells = [marked_column(counts, statistic) for counts in columns.values()]
    print_table(title, ["system", *columns], list(zip(SYSTEMS, *cells, strict=True)))
    gaps = [
        [" - ".join(pair), *(f"{gap(one, *pair, statistic):+.1f}" for one in columns.values())]
        for pair in CLAIMED_GAPS
    ]
    print_table("The gaps that the paper claims", ["gap", *columns], gaps)
