"""How often a one-sentence answer is right, and how well `answered` tells when there is none."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import torch
from common import MINILM, parser, print_row
from questions import (
    CROSS_ENCODER,
    ENGLISH,
    FOREIGN,
    MULTILINGUAL_ENCODER,
    Asked,
    Remembered,
    questions,
)

import domainlens
from domainlens.encoders.rerankers import SentenceEncoder
from domainlens.summaries.bm25 import bm25_factors

# The index of the chosen sentence, and a score for the question's being answered at all.
System = Callable[[Asked], tuple[int, float]]

options = parser(__doc__)
options.add_argument("--split", default="test", choices=["test", "validation"])
options.add_argument("--sets", nargs="+", default=[*ENGLISH, *FOREIGN])
options.add_argument("--rerankers", nargs="*", help="in place of the usual ones")
options.add_argument("--cache", type=Path, help="a folder to keep the rerankers' scores in")
arguments = options.parse_args()
torch.set_grad_enabled(False)
summarize = domainlens.pipeline("extractive-summarization", num_sentences=1)
encoder = cache(partial(SentenceEncoder, device="cpu"))


def bm25(asked: Asked) -> tuple[int, float]:
    queries, matches = bm25_factors([*asked.document.sentences, asked.query])
    scores = (queries[[-1]] @ matches.T).toarray()[0]
    return scores[:-1].argmax(), scores[:-1].max() / max(scores[-1], 1e-9)


@cache
def vectors(model: str, *texts: str) -> torch.Tensor:
    return encoder(model).vectors([*texts])


def cosine(model: str, asked: Asked) -> tuple[int, float]:
    scores = vectors(model, *asked.document.sentences) @ vectors(model, asked.query)[0]
    return int(scores.argmax()), float(scores.max())


def ours(reranker: str | None, asked: Asked) -> tuple[int, float]:
    reader = reranker and Remembered(reranker, arguments.cache)
    result = summarize(asked.document, query=asked.query, reranker=reader)
    [sentence] = result["sentences"]
    return asked.document.indices.index(sentence["index"]), result["answered"]


def measure(system: System, asked: list[Asked], has_threshold: bool) -> tuple[float, float | str]:
    """A baseline has no threshold, so it gets the best one for the set, which flatters it."""
    chosen, scores = map(np.array, zip(*map(system, asked), strict=True))
    has_answer = np.array([one.answers.any() for one in asked])
    right = np.array([one.answers[index] for one, index in zip(asked, chosen, strict=True)])
    if has_answer.all():
        share = f"{100 * scores.mean():.0f}% said to be" if has_threshold else ""
        return 100 * right.mean(), share
    said = scores >= np.c_[[True] if has_threshold else scores]
    balanced = said[:, has_answer].mean(axis=1) + 1 - said[:, ~has_answer].mean(axis=1)
    return 100 * right[has_answer].mean(), 50 * balanced.max()


print_row("set", "system", "right, %", "answered, balanced accuracy")
for name in arguments.sets:
    asked = questions(arguments.data, name, arguments.split)
    model = MULTILINGUAL_ENCODER if name in FOREIGN else MINILM
    print_row(name, "BM25", *measure(bm25, asked, False))
    print_row(name, f"cosine, {model}", *measure(partial(cosine, model), asked, False))
    usual = [model] if name in FOREIGN else [CROSS_ENCODER, model]
    for reranker in [None, *(usual if arguments.rerankers is None else arguments.rerankers)]:
        print_row(name, reranker or "domainlens", *measure(partial(ours, reranker), asked, True))
