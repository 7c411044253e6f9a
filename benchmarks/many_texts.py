"""Time and peak memory of one summary of many reviews. One process a figure."""

import random
from typing import Any

from common import parser, print_row, rows, seconds
from growth import in_new_process, peak_megabytes

from domainlens.pipelines.loading import load_pipeline
from domainlens.processing.document import as_document

SUMMARIES: dict[str, tuple[str, str, dict[str, Any]]] = {
    "general": ("extractive-summarization", "summarizer-fast", {}),
    "query": ("extractive-summarization", "summarizer-fast", {"query": "Is the staff friendly?"}),
    "domain": ("domain-summarization", "detnet-fast", {"domains": ["price"]}),
}
SENTENCES_A_REVIEW = 5


def measure(kind: str, sentences: list[str], count: int) -> str:
    """The reviews are drawn from real reviews' sentences, so that no two are the same."""
    rng = random.Random(0)
    texts = [" ".join(rng.sample(sentences, SENTENCES_A_REVIEW)) for _ in range(count)]
    task, model, options = SUMMARIES[kind]
    summarize = load_pipeline(task, model, **options)
    return f"{seconds(lambda: summarize({'texts': texts})):.0f} s, {peak_megabytes()} MB"


options = parser(__doc__)
options.add_argument("--counts", type=int, nargs="+", default=[10_000, 100_000])
options.add_argument("--kinds", nargs="+", default=list(SUMMARIES), choices=list(SUMMARIES))
arguments = options.parse_args()
sets = [rows(arguments.data, f"collections/{name}/test") for name in ("fewsum", "opinosis")]
texts = [text for collections in sets for row in collections for text in row["texts"]]
sentences = [sentence for text in texts for sentence in as_document(text).sentences]
print_row("summary", *(f"{count:,} reviews" for count in arguments.counts))
for kind in arguments.kinds:
    print_row(kind, *(in_new_process(measure, kind, sentences, n) for n in arguments.counts))
