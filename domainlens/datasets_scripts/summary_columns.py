"""The columns that the two summarization corpora share."""

from datasets import List, Value

from ..metrics.fragments import fragment_statistics
from ..metrics.oracle import greedy_oracle
from ..reading.columns import Row
from .builder import TEXT, TEXTS
from .split_files import split_sentences

SUMMARY_COLUMNS = {
    "id": TEXT,
    "source": TEXT,
    "sentences": TEXTS,
    "summary": TEXT,
    "oracle": List(Value("int32")),
    **dict.fromkeys(("coverage", "density", "compression"), Value("float64")),
}
NO_TEXT = "left out for having no text or no summary"


def summary_row(text: str, summary: str, summary_lines: list[str]) -> Row | None:
    """The sentences, oracle and statistics of an article, or `None` if either side is empty."""
    sentences, reference = split_sentences(text), "\n".join(summary_lines)
    if not sentences or not reference:
        return None
    return {
        "sentences": sentences,
        "summary": reference,
        "oracle": greedy_oracle(sentences, reference),
        **fragment_statistics(text, summary),
    }
