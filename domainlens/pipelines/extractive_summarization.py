"""The `extractive-summarization` task."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..modeling.modeling_summarizer import SummarizerForExtractiveSummarization
from ..processing.document import Document
from ..summaries.budget import Budget
from ..summaries.pool import Pool
from ..summaries.ranking import choose_sentences
from ..summaries.relevance import Focus, key_words, query_focus
from .summarizer_runner import Prediction, Summarizer
from .summary_base import BUDGET_OPTIONS, SummaryPipeline


@dataclass(frozen=True)
class _Request:
    budget: Budget
    source: str | None
    query: str | None


class ExtractiveSummarizationPipeline(SummaryPipeline):
    """Summarizes a document, or `{"texts": [...]}` as one, in its own sentences.

    Keyword Args:
        query: A question or a phrase, for a summary of only what bears on it.
        num_sentences, max_words, max_tokens, ratio: The length; at most one. The default is 3
            sentences.
        tokenizer: What counts `max_tokens`.
        source: The publication or genre, for documents that do not name their own. One that the
            model does not know takes the unknown tag.
    """

    model_class = SummarizerForExtractiveSummarization
    arguments = ("query", *BUDGET_OPTIONS, "source")
    default_budget = Budget(num_sentences=3)
    foreign_text_warning = (
        "This model reads English only, and some of the text is in another language. Use the "
        "domain-summarization task with detnet-multilingual: --model detnet-multilingual."
    )

    def _request(  # type: ignore[override]
        self, budget: Budget, source: str | None = None, query: str | None = None
    ) -> _Request:
        if query is not None and not (isinstance(query, str) and key_words(query)):
            raise InputError(f"query must be a question or a phrase, not {query!r}.")
        return _Request(budget, source, query)

    def _forward(  # type: ignore[override]
        self, documents: list[Document], request: _Request
    ) -> list[Prediction]:
        sourced = [replace(one, source=one.source or request.source) for one in documents]
        return Summarizer(self.model, self.processor)(sourced, request.query)

    def _focus(self, pool: Pool, readings: list[Any], request: _Request) -> Focus | None:
        if request.query is None:
            return None
        return query_focus(pool, request.query, np.vstack([one.cosines for one in readings]))

    def _choose(
        self, pool: Pool, reading: Prediction, focus: Focus | None, request: _Request
    ) -> tuple[list[int], np.ndarray]:
        assert reading.summary is not None
        chosen = choose_sentences(pool, reading.summary, request.budget, self.model.config, focus)
        return chosen, reading.summary.scores
