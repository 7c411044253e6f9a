"""How far a report's shares are from the truth, and whether its intervals and changes hold."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from common import parser, print_row, rows
from own_domains import GROUPS
from scipy.stats import binomtest

import domainlens
from domainlens.labels.corrections import read_corrections
from domainlens.processing.document import as_document
from domainlens.reading.columns import Row
from domainlens.reading.tables import read_table
from domainlens.reporting.changes import changes
from domainlens.reporting.estimates import Estimator
from domainlens.reporting.figures import size
from domainlens.reporting.predictions import estimator_for
from domainlens.reporting.sampling import draw_sample

Labels = list[list[str]]
Figures = Iterator[tuple[str, float]]

CHECKED = (30, 100)
GROUP_COUNTS, SHUFFLES = (2, 4, 12), 3
ROWS_A_MONTH, SHARES = 1000, (0.1, 0.2)


@dataclass(frozen=True)
class Task:
    """Each of `texts` has its true labels as `truth`, and perhaps `sentence_truth`."""

    texts: list[Row]
    domains: list[str]
    shape: str = ""

    def report(self) -> domainlens.Report:
        """The groups differ in their mix: half of each domain's texts are in one of four."""
        random, given = np.random.default_rng(0), []
        for text in self.texts:
            own = sum(map(self.domains.index, text["truth"]))
            part = (own if random.random() < 0.5 else random.integers(4)) % 4
            content = {name: text[name] for name in ("text", "sentences") if name in text}
            given.append(content | {"part": str(part)})
        return domainlens.report(given, self.domains, by="part")

    def units(self, report: Row, group: str | None = None) -> Labels:
        pairs = zip(self.texts, report["texts"], strict=True)
        texts = [text for text, one in pairs if one["sentences"] and group in (None, one["group"])]
        if report["unit"] == "text":
            return [text["truth"] for text in texts]
        return [*chain.from_iterable(text["sentence_truth"] for text in texts)]

    def answer(self, row: Row, unit: str) -> list[str]:
        text = self.texts[row["id"]]
        if unit == "text":
            return text["truth"]
        sentences = [sentence.strip() for sentence in text["sentences"]]
        return text["sentence_truth"][sentences.index(row["text"].strip())]

    def shares(self, labels: Labels) -> np.ndarray:
        return np.mean([[name in one for name in self.domains] for one in labels], axis=0)


def uneven(data: Path, split: str) -> Iterator[Task]:
    for task in read_table(data / f"uneven/{split}.jsonl.gz", ["texts"]):
        pairs = zip(task["texts"], task["labels"], strict=True)
        texts = [{"text": text, "truth": labels} for text, labels in pairs]
        yield Task(texts, list(task["domains"]), task["shape"])


def passages(data: Path, split: str) -> Iterator[Task]:
    """They have no validation split. Alone, a test split has under 100 reviews: a sheet's worth."""
    for name in GROUPS["passages"]:
        splits = ["train", "test"] if split == "test" else ["train"]
        texts = [
            {
                "sentences": r["sentences"],
                "truth": r["labels"],
                "sentence_truth": r["sentence_labels"],
            }
            for one in splits
            for r in rows(data, f"passages/{name}/{one}")
        ]
        domains = sorted({label for text in texts for label in text["truth"]})
        # By sentence too, as a table with a row for each would be.
        pairs = (zip(text["sentences"], text["sentence_truth"], strict=True) for text in texts)
        yield Task([{"text": one, "truth": labels} for one, labels in chain(*pairs)], domains)
        if len(texts) > 2 * max(CHECKED) or name == "opp115":
            yield Task(texts, domains)


def misplaced(found: np.ndarray | list[float], true: np.ndarray) -> float:
    return 100 * abs(found - true).sum() / true.sum()


def estimator_after(task: Task, report: domainlens.Report, sheet: list[Row]) -> Estimator:
    """As a report with that sheet makes it. The detector that has seen no answer is at hand."""
    documents, answers = [*map(as_document, task.texts)], read_corrections(sheet, task.domains)
    known = documents, [None] * len(documents), answers, task.domains
    return estimator_for(draw_sample(documents, answers), *known, lambda _: report.detector)


def estimates(estimator: Estimator, report: Row, group: str | None = None) -> np.ndarray:
    """[3, domains]: the shares, and the ends of their intervals."""
    numbers = [at for at, text in enumerate(report["texts"]) if group in (None, text["group"])]
    return np.array([[*one.values()] for one in estimator(numbers)[:-1] if one]).T


def inside(found: np.ndarray, true: np.ndarray) -> list[float]:
    """Of the domains that occur. One that does not is nearly always inside its interval."""
    return [*100.0 * ((found[1] - 1e-6 <= true) & (true <= found[2] + 1e-6))[true > 0]]


def share_figures(task: Task, first: domainlens.Report) -> Figures:
    unit, true = first["unit"], task.shares(task.units(first))
    guessed = [size(first, first["domains"][name], unit) for name in task.domains]
    yield "misplaced, unchecked", misplaced(guessed, true)
    for count in CHECKED:
        sheet = [row | {"correct": task.answer(row, unit)} for row in first.review(count)]
        estimator = estimator_after(task, first, sheet)
        counted = task.shares([row["correct"] for row in sheet])
        found, tries = estimates(estimator, first), len(sheet)
        wilson = [
            binomtest(round(p * tries), tries).proportion_ci(method="wilson") for p in counted
        ]
        yield f"{count}: misplaced", misplaced(found[0], true)
        yield f"{count}: misplaced by counting those rows", misplaced(counted, true)
        yield from ((f"{count}: % inside the interval", one) for one in inside(found, true))
        yield f"{count}: width, to Wilson's", (found[2] - found[1]).sum() / np.diff(wilson).sum()
        for name in first["groups"]:
            found, own = estimates(estimator, first, name), task.shares(task.units(first, name))
            yield from ((f"{count}: % inside, in groups", one) for one in inside(found, own))
            if own.any():
                yield f"{count}: misplaced, in groups", misplaced(found[0], own)


def change_figures(task: Task, report: Row, random: np.random.Generator) -> Figures:
    """On the labels of a report with nothing checked."""
    by_sentence = report["unit"] == "sentence"
    labels = [
        [one["labels"] for one in (text["sentences"] if by_sentence else [text])]
        for text in report["texts"]
    ]
    for count in GROUP_COUNTS * SHUFFLES:
        parts = np.array_split(random.permutation(len(labels)), count)
        groups = {f"2031-{at + 1:02}": part.tolist() for at, part in enumerate(parts)}
        yield (
            "% of random groupings with a claim",
            100 * bool(changes(labels, task.domains, groups)),
        )
    for name in task.domains if task.shape == "even" else ():
        is_in = np.array([name in text["truth"] for text in task.texts])
        months = {
            f"2031-0{at + 1}": [
                *random.choice(np.flatnonzero(is_in), round(share * ROWS_A_MONTH)),
                *random.choice(np.flatnonzero(~is_in), round((1 - share) * ROWS_A_MONTH)),
            ]
            for at, share in enumerate(SHARES)
        }
        claims = {(one["domain"], one["change"]) for one in changes(labels, task.domains, months)}
        yield "% of rises found", 100 * ((name, "rose") in claims)


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--split", default="test", choices=["validation", "test"])
    arguments = options.parse_args()
    logging.getLogger("domainlens").setLevel(logging.ERROR)
    print_row("set", "measure", "mean", "of")
    for tasks in (uneven, passages):
        figures, random = defaultdict(list), np.random.default_rng(0)
        for task in tasks(arguments.data, arguments.split):
            first = task.report()
            for name, value in chain(
                share_figures(task, first), change_figures(task, first, random)
            ):
                figures[name].append(value)
        for name, values in figures.items():
            print_row(tasks.__name__, name, float(np.mean(values)), len(values))
