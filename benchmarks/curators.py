"""Whole documents on one core, beside fastText and model2vec, which corpus curators use.

Every system learns from wiki-en/train, and is timed from raw text on news-en/test.
"""

import os
import random
import re
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import fasttext
import torch
from common import MINILM, detector, macro_f1, parser, print_row, rows, seconds
from detection import logistic
from model2vec.distill import distill

Predict = Callable[[list[str]], list[list[str]]]

# Training on whole articles gained fastText under a point on the validation sets.
TRAINING_CHARACTERS = 2000
ROUNDS = 3


def fast_text(examples: list[tuple[str, list[str]]], **settings: Any) -> Predict:
    """Labels a text with its best domain, and with any other that is more likely than not."""

    def words(text: str) -> str:
        return " ".join(re.findall(r"\w+", text.lower()))

    def predict(texts: list[str]) -> list[list[str]]:
        ranked = zip(*model.predict(list(map(words, texts)), k=-1), strict=True)
        return [
            [name.removeprefix("__label__") for name in names[: max(1, (chances > 0.5).sum())]]
            for names, chances in ranked
        ]

    lines = [
        f"{' '.join(f'__label__{name}' for name in labels)} {words(text)}\n"
        for text, labels in examples
    ]
    random.Random(0).shuffle(lines)
    with TemporaryDirectory() as folder:
        (file := Path(folder, "train.txt")).write_text("".join(lines), encoding="utf-8")
        # With fewer threads, training can end in "Encountered NaN".
        model = fasttext.train_supervised(str(file), lr=0.5, thread=10, verbose=0, **settings)
    return predict


def detnet_fast() -> Predict:
    detect = detector("detnet-fast", level="document", device="cpu")
    return lambda texts: [result["labels"] for result in detect(texts)]


def main() -> None:
    data = parser(__doc__).parse_args().data
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    train, *tests = (rows(data, name) for name in ("wiki-en/train", "news-en/test", "wiki-en/test"))
    openings = [(row["text"][:TRAINING_CHARACTERS], row["labels"]) for row in train]
    fitted = fast_text(openings, loss="ova", epoch=25, dim=16, minCount=2)
    table = distill(MINILM)
    whole = logistic(train, partial(table.encode, max_length=None), 20)
    opening = logistic(train, partial(table.encode, max_length=512), 20)
    # Ours is made anew for each round, so that it remembers no words of the one before.
    systems: dict[str, Callable[[], Predict]] = {
        "detnet-fast": detnet_fast,
        "fastText": lambda: fitted,
        "model2vec": lambda: whole,
        "model2vec, first 512 tokens": lambda: opening,
    }
    news = [row["text"] for row in tests[0]]
    print_row("system", "documents a second", "news-en/test", "wiki-en/test")
    for name, build in systems.items():
        taken = statistics.median(seconds(partial(build(), news)) for _ in range(ROUNDS))
        scores = (
            macro_f1(build()([row["text"] for row in test]), [row["labels"] for row in test])
            for test in tests
        )
        print_row(name, len(news) / taken, *scores)


if __name__ == "__main__":
    main()
