"""Macro-F1, micro-F1 and misplaced shares of the labels that a user gets, by what they give."""

import logging
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from common import MINILM, Quality, best_domain, detector, minilm, parser, print_row, quality, rows
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

import domainlens
from domainlens.labels.rules import choose_labels

Row = dict[str, Any]
Labels = list[list[str]]

GROUPS = {
    "single": ["banking77", "hwu64", "dbpedia14", "huffpost", "bbc", "ohsumed"],
    "several": ["mams", "reuters21578"],
    "passages": ["semeval16-restaurants", "oposum-tv", "oposum-boots", "opp115"],
}
EXAMPLES = 8
# The baselines read this many tokens of a text.
BASELINE_TOKENS = 128
# Where a text may have no label, the cosine that the baseline's best name must reach.
BASELINE_COSINE = 0.2
# The topic of `detnet-topics` that each of the editors' stands for. The mapping is model-written.
EDITORS_TOPICS = {
    "arts": "entertainment arts_and_entertainment",
    "conflict": "us_military isis",
    "crime": "supreme_court justice criminal_justice",
    "disaster": "disaster",
    "economy": "business trade economy_and_jobs banking_and_finance",
    "health": "ebola coronavirus healthcare opioid_crisis",
    "lifestyle": "food travel fashion",
    "politics": "politics elections us_house us_senate us_congress",
    "science": "technology science",
    "sport": "sport sports",
}
TOPICS = {name: topic for topic, names in EDITORS_TOPICS.items() for name in names.split()}


def unlabelled(train: list[Row]) -> list[Row]:
    return [{key: row[key] for key in ("text", "sentences") if key in row} for row in train]


def few_labelled(train: list[Row]) -> list[Row]:
    """The first eight rows of each category keep their labels."""
    seen: Counter[str] = Counter()
    shown = []
    for row in train:
        is_shown = any(seen[name] < EXAMPLES for name in row["labels"])
        seen.update(row["labels"] if is_shown else ())
        shown.append(row if is_shown else {"text": row["text"]})
    return shown


def document_labelled(train: list[Row]) -> list[Row]:
    return [{"sentences": row["sentences"], "labels": row["labels"]} for row in train]


@dataclass(frozen=True)
class Case:
    """`shown` makes what the user has of the training rows. With none, there are only names."""

    groups: tuple[str, ...]
    shown: Callable[[list[Row]], list[Row]] | None = None
    systems: tuple[str, ...] = ("fast", "accurate")
    options: dict[str, Any] = field(default_factory=dict)
    every: int = 1


CASES = {
    "names": Case(tuple(GROUPS)),
    "text": Case(
        ("single", "several"), unlabelled, ("fast", "taught", "accurate"), {"exhaustive": True}
    ),
    "open": Case(tuple(GROUPS), unlabelled, ("fast",)),
    "third": Case(("single", "several"), unlabelled, ("fast",), every=3),
    "examples": Case(("single", "several"), few_labelled),
    "documents": Case(("passages",), document_labelled),
    "sentences": Case(("passages",), list, ("fast",)),
}


@dataclass(frozen=True)
class Task:
    train: list[Row]
    test: list[Row]
    names: list[str]
    options: dict[str, Any]

    def score(self, found: Labels) -> Quality:
        return quality(found, units(self.test)[1], self.names)


def units(data: list[Row]) -> tuple[list[str], Labels]:
    """What is labelled, with its labels. Sentences with none of their own take their document's."""
    if data and "sentences" in data[0]:
        cells = (r.get("sentence_labels", [r["labels"]] * len(r["sentences"])) for r in data)
        return [s for row in data for s in row["sentences"]], [c for one in cells for c in one]
    return [row["text"] for row in data], [row["labels"] for row in data]


def ours(system: str, task: Task, bf16: bool) -> Labels:
    with tempfile.TemporaryDirectory() as folder:
        if task.train:
            recipe = {"teacher": "accurate"} if system == "taught" else {"preset": system}
            options = task.options | recipe | {"mixed_precision": "bf16" if bf16 else None}
            domainlens.train_detector(
                task.train, folder, domains=task.names, validations=0, **options
            )
        detect = (
            detector(folder) if task.train else detector(f"detnet-{system}", domains=task.names)
        )
    if system == "accurate":
        remember_vectors(detect.model.get_word_encoder(), bf16)
    results = detect(task.test)
    if "sentences" in task.test[0]:
        results = [sentence for result in results for sentence in result["sentences"]]
    return [result["labels"] for result in results]


VECTORS: dict[bytes, torch.Tensor] = {}


def remember_vectors(encoder: Any, bf16: bool) -> None:
    """Every `accurate` model reads the test texts with the same frozen encoder, so once will do."""
    encode = encoder.to(torch.bfloat16 if bf16 else torch.float32).sentence_means

    def remembered(input_ids: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        key = torch.cat([input_ids, lengths]).numpy().tobytes()
        if key not in VECTORS:
            VECTORS[key] = encode(input_ids, lengths).float()
        return VECTORS[key]

    encoder.sentence_means = remembered


@cache
def embed(texts: tuple[str, ...]) -> np.ndarray:
    return minilm().encode(list(texts), normalize_embeddings=True).astype(np.float32)


def baseline(task: Task) -> Labels:
    """MiniLM: logistic regression where there are labels, and else the cosine to the names."""
    vectors = embed(tuple(units(task.test)[0]))
    texts, labels = units([row for row in task.train if "labels" in row])
    by_sentence = "sentences" in task.test[0]
    if not texts:
        cosines = vectors @ embed(tuple(f"This text is about {name}." for name in task.names)).T
        may_be_none = by_sentence or any(set(r["labels"]) - set(task.names) for r in task.test)
        floor = BASELINE_COSINE if may_be_none else -1
        return [[task.names[row.argmax()]] if row.max() > floor else [] for row in cosines]
    model = LogisticRegression(C=10, class_weight="balanced", max_iter=1000)
    if all(len(cell) == 1 for cell in labels):
        return model.fit(embed(tuple(texts)), np.ravel(labels)).predict(vectors)[:, None].tolist()
    targets = MultiLabelBinarizer(classes=task.names).fit_transform(labels)
    scores = OneVsRestClassifier(model).fit(embed(tuple(texts)), targets).decision_function(vectors)
    return choose_labels(scores, task.names, fallback=not by_sentence)


def setfit(task: Task) -> Labels:
    """One epoch of five pairs of each kind for every example."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    texts, labels = units([row for row in task.train if "labels" in row])
    model = SetFitModel.from_pretrained(MINILM)
    examples = Dataset.from_dict({"text": texts, "label": np.ravel(labels).tolist()})
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(folder, num_iterations=5, report_to="none", save_strategy="no")
        Trainer(model, settings, train_dataset=examples).train()
    return [[str(name)] for name in model.predict(units(task.test)[0])]


def make_task(data: Path, group: str, name: str, case: Case, split: str) -> Task:
    folder = f"passages/{name}" if group == "passages" else f"categories/{name}"
    train = rows(data, f"{folder}/train")
    # The passages have no validation split.
    test = (
        train if (group, split) == ("passages", "validation") else rows(data, f"{folder}/{split}")
    )
    names = sorted({label for row in train for label in row["labels"]})[:: case.every]
    return Task(case.shown(train) if case.shown else [], test, names, case.options)


def topic_recall(data: Path, split: str, source: str) -> None:
    """The share of each topic's articles that have it as their best of the 17."""
    test = rows(data, f"categories/bbc/{split}")
    if source == "news":  # Only this part has its editors' topics.
        test = [row | {"labels": [row["topic"]]} for row in rows(data, "news-en/validation")]
    test = [row for row in test if row["labels"][0] in TOPICS]
    names = detector("detnet-topics").model.config.definitions
    vectors = embed(tuple(row["text"] for row in test)) @ embed(tuple(names.values())).T
    systems = {
        "detnet-topics": map(best_domain, detector("detnet-topics")(test)),
        "detnet-fast": map(best_domain, detector("detnet-fast")(test, domains=names)),
        "MiniLM": ([list(names)[best]] for best in vectors.argmax(axis=1)),
    }
    for system, found in systems.items():
        right: dict[str, list[bool]] = {}
        for [best], row in zip(found, test, strict=True):
            [label] = row["labels"]
            right.setdefault(TOPICS[label], []).append(best == TOPICS[label])
        recalls = {topic: 100 * fmean(right[topic]) for topic in sorted(right)}
        each = (f"{topic} {recall:.0f}" for topic, recall in recalls.items())
        print_row("topics", source, system, fmean(recalls.values()), *each)


def chinese_names(data: Path) -> None:
    """`detnet-multilingual`, given SIB-200's topics by their English names."""
    test = rows(data, "human-sentences/sib200-zh")
    names, true = sorted({row["topic"] for row in test}), [[row["topic"]] for row in test]
    results = detector("detnet-multilingual")(test, domains=names, level="document")
    print_row("names", "sib200-zh", *quality([one["labels"] for one in results], true, names)[:3])


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--cases", nargs="+", default=[*CASES, "topics", "chinese"])
    options.add_argument("--systems", nargs="+", default=["fast", "taught", "accurate", "MiniLM"])
    options.add_argument("--sets", nargs="+", help="only these")
    options.add_argument("--split", default="test", choices=["validation", "test"])
    options.add_argument("--bf16", action="store_true", help="run MiniLM in bfloat16")
    arguments = options.parse_args()
    logging.getLogger("domainlens").setLevel(logging.ERROR)
    others = {"MiniLM": baseline, "SetFit": setfit}
    if "MiniLM" in arguments.systems:
        minilm().to(torch.bfloat16 if arguments.bf16 else None).max_seq_length = BASELINE_TOKENS
    for title in filter(CASES.__contains__, arguments.cases):
        for group in CASES[title].groups:
            names = [name for name in GROUPS[group] if name in (arguments.sets or [name])]
            tasks = [
                make_task(arguments.data, group, n, CASES[title], arguments.split) for n in names
            ]
            for system in (*CASES[title].systems, *others):
                if tasks and system in arguments.systems:
                    label = others.get(system, lambda task, s=system: ours(s, task, arguments.bf16))
                    scores = [task.score(label(task)) for task in tasks]
                    each = (
                        " / ".join(f"{x:.1f}" for x in one[:3])
                        for one in (Quality.mean(scores), *scores)
                    )
                    print_row(title, group, system, *each)
    if "topics" in arguments.cases:
        for source in ("bbc", "news"):
            topic_recall(arguments.data, arguments.split, source)
    if "chinese" in arguments.cases:
        chinese_names(arguments.data)
