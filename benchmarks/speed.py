"""Documents a second, from raw text to results, beside what one would use instead. Run it idle."""

import re
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import torch
from common import detector, in_turns, minilm, parser, print_row, rows, spread
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer

from domainlens.pipelines.loading import load_pipeline
from domainlens.processing.document import as_document


class SumyTokenizer:
    """Our splitter and a regular expression, which are faster than sumy's own NLTK."""

    language = "english"
    to_words = staticmethod(re.compile(r"\w+").findall)

    def to_sentences(self, paragraph):
        return as_document(paragraph).sentences


def lexrank(texts):
    rank = LexRankSummarizer()
    return [rank(PlaintextParser.from_string(text, SumyTokenizer()).document, 3) for text in texts]


def cold(work, processor=None):
    """A repeat must not profit from having met the same words before."""

    def run(texts):
        (processor or work.processor)._cache.clear()
        return work(texts)

    return run


def compare(texts, rounds, systems):
    """Each system's median rate, and how many times as fast it is as the first."""
    for work in systems.values():
        work(texts[:8])
    times = in_turns({name: partial(work, texts) for name, work in systems.items()}, rounds)
    first = next(iter(times.values()))
    for name, taken in times.items():
        ratio = "" if taken is first else spread(first / taken)
        print_row(name, len(texts) / statistics.median(taken), ratio)


def command(*arguments):
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)


options = parser(__doc__)
options.add_argument("--every", type=int, default=1, help="give the encoders every n-th document")
options.add_argument("--rounds", type=int, default=5)
arguments = options.parse_args()
news, rounds = [row["text"] for row in rows(arguments.data, "news-en/test")], arguments.rounds
characters = statistics.fmean(map(len, news))
print(f"{torch.get_num_threads()} threads, {characters:.0f} characters a document")
print_row("system", "documents a second", "times as fast as the first: median (range)")

fast = detector("detnet-fast")
floor = cold(partial(fast.processor, return_words=False), fast.processor)
compare(news, rounds, {"detnet-fast": cold(fast), "splitting and tokenising": floor})

split = {text: as_document(text).sentences for text in news}
encoders = {
    "sentence-transformers": lambda texts: minilm().encode([s for t in texts for s in split[t]]),
    "detnet-fast": cold(fast),
    "detnet-accurate": cold(detector("detnet-accurate")),
    "detnet-accurate, onnx": cold(detector("detnet-accurate", backend="onnx")),
}
compare(news[:: arguments.every], rounds, encoders)

summarize = cold(load_pipeline("extractive-summarization", "summarizer-fast"))
compare(news, rounds, {"sumy's LexRank": lexrank, "summarizer-fast": summarize})
publications = [row["text"] for row in rows(arguments.data, "publications/test")]
compare(publications, rounds, {"summarizer-fast, publications/test": summarize})

with tempfile.TemporaryDirectory() as folder:
    (note := Path(folder, "note.txt")).write_text(news[0], encoding="utf-8")
    commands = {
        "domainlens --help": command("-m", "domainlens_cli", "--help"),
        "domainlens detect note.txt": command("-m", "domainlens_cli", "detect", note),
        "importing transformers alone": command("-c", "from transformers import pipeline"),
    }
    for name, taken in in_turns(commands, rounds).items():
        print_row(f"{name}, seconds", spread(taken), "")
