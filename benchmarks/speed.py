"""Speed from raw text to results, beside what one would use instead. Run it on an idle machine."""

import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from common import minilm, parser, print_row, rows, seconds, spread
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer

import domainlens
from domainlens.processing.document import as_document

ROOT = Path(__file__).resolve().parents[1]
# Neither the sample's size nor the teacher's quality changes how fast a model runs.
TEACHING_DOCUMENTS = 24

# Does its work once, and gives the characters that it read a second.
Trial = Callable[[], float]


class SumyTokenizer:
    """Our splitter and a regular expression, which are faster than sumy's own NLTK."""

    language = "english"
    to_words = staticmethod(re.compile(r"\w+").findall)

    def to_sentences(self, paragraph: str) -> list[str]:
        return as_document(paragraph).sentences


def lexrank(texts: list[str]) -> list[Any]:
    rank = LexRankSummarizer()
    return [rank(PlaintextParser.from_string(text, SumyTokenizer()).document, 3) for text in texts]


def sentence_transformers(texts: list[str]) -> Any:
    return minilm().encode([sentence for text in texts for sentence in as_document(text).sentences])


def rate(work: Callable[[list[str]], Any], texts: list[str]) -> float:
    work(["A first call is slow."])
    return sum(map(len, texts)) / seconds(partial(work, texts))


def ours(model: str | Path, texts: list[str], **options: Any) -> Trial:
    """A new pipeline each time, so that no round profits from the words of the one before."""
    return lambda: rate(domainlens.pipeline(model=model, device="cpu", **options), texts)


def compare(trials: dict[str, Trial], rounds: int) -> None:
    """Taking turns, the systems share the machine's slow spells. The first is the baseline."""
    rates = np.array([[trial() for trial in trials.values()] for _ in range(rounds)]).T
    for place, (name, own) in enumerate(zip(trials, rates, strict=True)):
        print_row(name, f"{np.median(own) / 1000:,.0f}", spread(own / rates[0]) if place else "")


def against_teacher(sample: list[str], news: list[str], few: list[str], rounds: int) -> None:
    train = partial(
        domainlens.train_detector,
        [{"text": text} for text in sample],
        domains=ROOT / "examples" / "topics.yaml",
    )
    with TemporaryDirectory() as folder:
        train(teacher := Path(folder, "teacher"), preset="accurate")
        train(pupil := Path(folder, "pupil"), teacher="accurate")
        compare({"the teacher": ours(teacher, few), "its pupil": ours(pupil, news)}, rounds)


def command_times(text: str, rounds: int) -> None:
    for arguments in (["--help"], ["detect", "-"]):
        command = [sys.executable, "-m", "domainlens_cli", *arguments]
        run = partial(subprocess.run, command, input=text.encode(), check=True, capture_output=True)
        taken = np.array([seconds(run) for _ in range(rounds)])
        print(f"domainlens {' '.join(arguments)} takes {spread(taken)} s.")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--every", type=int, default=24, help="encoders read every n-th document")
    options.add_argument("--rounds", type=int, default=3)
    arguments = options.parse_args()
    news, sample = (
        [row["text"] for row in rows(arguments.data, name)]
        for name in ("news-en/test", "news-en/validation")
    )
    few, rounds = news[:: arguments.every], arguments.rounds
    print(f"{torch.get_num_threads()} threads.")
    print_row("system", "thousand characters a second", "times its baseline: median (range)")

    encoders = {
        "sentence-transformers": partial(rate, sentence_transformers, few),
        "detnet-fast": ours("detnet-fast", news),
        "detnet-accurate": ours("detnet-accurate", few),
        "detnet-accurate, onnx": ours("detnet-accurate", few, backend="onnx"),
        "detnet-accurate, bfloat16": ours("detnet-accurate", few, dtype="bfloat16"),
    }
    compare(encoders, rounds)
    against_teacher(sample[:: len(sample) // TEACHING_DOCUMENTS], news, few, rounds)
    summarizers = {
        "sumy's LexRank": partial(rate, lexrank, few),
        "summarizer-fast": ours("summarizer-fast", news),
        "summarizer-accurate": ours("summarizer-accurate", few),
        "summarizer-accurate, onnx": ours("summarizer-accurate", few, backend="onnx"),
    }
    compare(summarizers, rounds)
    command_times(news[0], rounds)


if __name__ == "__main__":
    main()
