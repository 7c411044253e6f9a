"""Score a pipeline's results against references."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import tee
from typing import Any

from ..metrics.f1 import label_scores
from ..metrics.oracle import greedy_oracle
from ..metrics.rouge import mean_rouge, rouge
from ..processing.document import as_document
from ..processing.processing_summarizer import source_name
from ..reading.columns import Row
from ..summaries.budget import Budget

SUMMARY_SYSTEMS = ("model", "lead", "oracle")


def detection_report(detect: Callable[..., Any], rows: Iterable[Row]) -> dict[str, Any]:
    """Macro-F1 and each domain's scores, for `documents` and `sentences` where they have labels."""
    pairs = defaultdict(list)
    rows, documents = tee(rows)
    for row, result in zip(rows, detect(documents), strict=True):
        if row.get("labels") is not None:
            pairs["documents"].append((result["labels"], row["labels"]))
        if row.get("sentence_labels"):
            found = [sentence["labels"] for sentence in result["sentences"]]
            both = zip(found, row["sentence_labels"], strict=True)
            pairs["sentences"] += [pair for pair in both if pair[1] is not None]
    return {
        level: {"count": len(known), **label_scores(*zip(*known, strict=True))}
        for level, known in pairs.items()
    }


def summary_scores(summarize: Any, rows: Iterable[Row], **length: Any) -> list[Row]:
    """Each row's `source`, and the ROUGE of the model, Lead and the oracle at the same length."""
    budget, language = Budget(**length), summarize.model.config.language
    rows, copies = tee(rows)
    documents, inputs = tee(
        as_document(row, language=language).with_whole_quotations() for row in copies
    )
    scores = []
    for row, document, result in zip(rows, documents, summarize(inputs, **length), strict=True):
        sentences, reference = document.sentences, row["summary"]
        lead = budget.fill(range(len(sentences)), sentences, len(sentences))
        oracle = greedy_oracle(sentences, reference, limit=len(lead))
        chosen = [document.indices.index(sentence["index"]) for sentence in result["sentences"]]
        scored: Row = {"source": source_name(row.get("source"))}
        for system, indices in zip(SUMMARY_SYSTEMS, (chosen, lead, oracle), strict=True):
            lines = [" ".join(sentences[index].split()) for index in indices]
            scored[system] = rouge("\n".join(lines), reference)
        scores.append(scored)
    return scores


def summary_report(scores: list[Row]) -> dict[str, Any]:
    """The means of `summary_scores`, `overall` and for each of the `sources`."""

    def means(group: list[Row]) -> dict[str, Any]:
        systems = {name: mean_rouge([one[name] for one in group]) for name in SUMMARY_SYSTEMS}
        return {"count": len(group), **systems}

    sources = sorted({one["source"] for one in scores} - {""})
    return {
        "overall": means(scores),
        "sources": {name: means([s for s in scores if s["source"] == name]) for name in sources},
    }
