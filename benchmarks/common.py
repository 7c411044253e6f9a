"""What the benchmarks share: their data, their models and their tables."""

import argparse
import functools
import time
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from transformers import logging

import domainlens
from domainlens.metrics.f1 import label_scores
from domainlens.pipelines.loading import load_pipeline
from domainlens.processing.document import as_document
from domainlens.reading.tables import read_table

MINILM = "sentence-transformers/all-MiniLM-L6-v2"

logging.disable_progress_bar()
warnings.simplefilter("ignore", domainlens.DomainLensWarning)


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--data", type=Path, required=True, help="see docs/benchmarks.md")
    return arguments


def rows(data, name):
    return list(read_table(data / f"{name}.jsonl.gz", ["text"]))


def detector(model, **options):
    return load_pipeline("domain-detection", model, **options)


def macro_f1(predictions, references):
    return label_scores(predictions, references)["macro_f1"]


class Quality(NamedTuple):
    """In percent.

    Attributes:
        misplaced: The errors of all the domains' counts, over the sum of their true counts.
        absent: The share of the texts given to domains that have none. NaN if all have some.
    """

    macro_f1: float
    micro_f1: float
    misplaced: float
    absent: float

    @classmethod
    def mean(cls, table: Iterable["Quality"]) -> "Quality":
        columns = np.ma.masked_invalid(list(table)).mean(axis=0)
        return cls(*columns.filled(np.nan).tolist())


def quality(found: list[list[str]], true: list[list[str]], names: list[str]) -> Quality:
    given, wanted = (
        np.array([[n in cell for n in names] for cell in one]) for one in (found, true)
    )
    right, counts, sizes = (given & wanted).sum(axis=0), given.sum(axis=0), wanted.sum(axis=0)
    return Quality(
        macro_f1=200 * float((right / (counts + sizes).clip(min=1))[sizes > 0].mean()),
        micro_f1=200 * right.sum() / (counts.sum() + sizes.sum()),
        misplaced=100 * np.abs(counts - sizes).sum() / sizes.sum(),
        absent=np.nan if sizes.all() else 100 * counts[sizes == 0].sum() / len(found),
    )


def best_domain(result):
    return [max(result["scores"], key=result["scores"].get)]


@functools.cache
def minilm():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM, device="cpu")


def opening(text, sentences=3):
    return " ".join(as_document(text).sentences[:sentences])


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def spread(ratios):
    return f"{np.median(ratios):.2f} ({ratios.min():.2f} to {ratios.max():.2f})"


def print_row(*cells):
    """One row of a Markdown table, printed as soon as it is measured."""
    shown = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)
