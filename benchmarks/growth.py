"""Time and peak memory against the size of a document, and of a long run. One process a figure."""

import itertools
import multiprocessing
import re
from pathlib import Path

from common import parser, print_row, rows, seconds

from domainlens.pipelines.loading import load_pipeline

TASKS = {
    "domain-detection": ("detnet-fast", {}),
    "domain-summarization": ("detnet-fast", {"domain": "law"}),
    "extractive-summarization": ("summarizer-fast", {}),
}


def peak_megabytes():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) // 1024


def one_document(task, text):
    model, options = TASKS[task]
    pipe = load_pipeline(task, model, **options)
    pipe("The court has warmed up.")
    return f"{seconds(lambda: pipe(text)):.2f} s, {peak_megabytes()} MB"


def long_run(task, texts):
    """The peak after 1,000 documents, and after 10,000."""
    model, options = TASKS[task]
    results = load_pipeline(task, model, **options)(
        itertools.islice(itertools.cycle(texts), 10_000)
    )
    return [f"{peak_megabytes()} MB" for at, _ in enumerate(results, 1) if at in (1000, 10_000)]


def in_new_process(work, *arguments):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(work, arguments)


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    paragraphs = "\n\n".join(row["text"] for row in rows(data, "wiki-en/test"))
    print_row("task", "layout", "1 MB", "10 MB")
    for task in TASKS:
        for layout, text in [
            ("paragraphs", paragraphs),
            ("one line", " ".join(paragraphs.split())),
        ]:
            assert len(text) >= 10**7
            sizes = (in_new_process(one_document, task, text[: 10**power]) for power in (6, 7))
            print_row(task, layout, *sizes)
    print_row("task", "set", "peak after 1,000 documents", "after 10,000")
    for task, name in [
        ("domain-detection", "news-en"),
        ("extractive-summarization", "publications"),
    ]:
        texts = [row["text"] for row in rows(data, f"{name}/test")]
        print_row(task, name, *in_new_process(long_run, task, texts))
