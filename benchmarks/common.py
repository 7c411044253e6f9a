"""What the benchmarks share: their data, their models and their tables."""

import argparse
import functools
import time
import warnings
from pathlib import Path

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
