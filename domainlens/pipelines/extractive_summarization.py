"""The `extractive-summarization` task."""

import math
import os
import warnings
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from ..encoders.rerankers import load_reranker
from ..errors import DomainLensWarning
from ..modeling.modeling_summarizer import SummarizerForExtractiveSummarization
from ..processing.document import Document
from ..summaries.answers import Reranker, question_focus
from ..summaries.budget import Budget
from ..summaries.focus import Focus
from ..summaries.pool import Pool
from ..summaries.questions import Question
from ..summaries.ranking import choose_central, choose_sentences
from .summarizer_runner import Prediction, Summarizer, joined_likeness
from .summary_base import BUDGET_OPTIONS, SummaryPipeline, SummaryRequest, TextsTogether

_RerankerName = str | os.PathLike[str]

# Sentences in a summary of the default length.
_FEWEST, _MOST = 3, 10


@dataclass(frozen=True)
class _Request(SummaryRequest):
    source: str | None
    question: Question | None
    reranker: Reranker | None

    @property
    def is_focused(self) -> bool:
        return self.question is not None


class ExtractiveSummarizationPipeline(SummaryPipeline):
    """Summarizes a document, or `{"texts": [...]}` as one, in its own sentences.

    Keyword Args:
        query: A question or a phrase, for a summary of only what bears on it.
        reranker: The Hub id or the folder of a cross-encoder or a sentence encoder, which reads
            a question's best candidates. A multilingual one serves for other languages.
        num_sentences, max_words, max_tokens, ratio: The length; at most one. The default is 3
            sentences, and up to 10 for a long document.
        tokenizer: What counts `max_tokens`.
        source: The publication or genre, for documents that do not name their own. One that the
            model does not know takes the unknown tag.
    """

    model_class = SummarizerForExtractiveSummarization
    arguments = ("query", "reranker", *BUDGET_OPTIONS, "source")
    foreign_text_warning = (
        "This model reads English only, and some of the text is in another language. Use the "
        "domain-summarization task with detnet-multilingual: --model detnet-multilingual."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._rerankers: dict[str, Reranker] = {}
        self._reranker(self._forward_params.get("reranker"))  # A wrong one is told at once.

    def _reranker(self, given: _RerankerName | Reranker | None) -> Reranker | None:
        if given is None or isinstance(given, Reranker):
            return given
        if str(given) not in self._rerankers:
            self._rerankers[str(given)] = load_reranker(given, self.device)
        return self._rerankers[str(given)]

    def _request(  # type: ignore[override]
        self,
        budget: Budget | None,
        source: str | None = None,
        query: str | None = None,
        reranker: _RerankerName | Reranker | None = None,
    ) -> _Request:
        question = None if query is None else Question(query)
        return _Request(budget, source, question, self._reranker(reranker))

    def _check_language(self, document: Document, request: _Request) -> None:
        texts = document.members if isinstance(document, TextsTogether) else [document]
        if request.question is None:
            super()._check_language(document, request)
        elif request.reranker is None and any(map(self._cannot_read, texts)):
            message = (
                "This model reads English only, so the question was matched by its spelling. Give "
                "a multilingual reranker: --reranker "
                "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
            )
            warnings.warn(message, DomainLensWarning, stacklevel=2)

    def _forward(  # type: ignore[override]
        self, documents: list[Document], request: _Request
    ) -> list[Prediction]:
        summarizer, question = Summarizer(self.model, self.processor), request.question
        sourced = [replace(one, source=one.source or request.source) for one in documents]
        if question is None:
            return summarizer(sourced)
        can_read = [not self._cannot_read(document) for document in documents]
        read = iter(summarizer([*compress(sourced, can_read)], question.text, question.words))
        return [next(read) if is_read else Prediction() for is_read in can_read]

    def _focus(self, pool: Pool, readings: list[Prediction], request: _Request) -> Focus | None:
        if (question := request.question) is None:
            return None
        focus = question_focus(pool, question, joined_likeness(pool, readings), request.reranker)
        return None if focus.shortfall and question.is_about_the_whole else focus

    def _budget(
        self, pool: Pool, focus: Focus | None, request: _Request, is_one_text: bool
    ) -> Budget:
        budget = request.budget
        if focus and focus.shortfall and (budget is None or budget.unit == "sentences"):
            return Budget(num_sentences=1)
        if budget is not None:
            return budget
        grown = math.isqrt(len(pool.eligible)) // 2 if is_one_text else 0
        return Budget(num_sentences=min(max(len(focus.answer) if focus else grown, _FEWEST), _MOST))

    def _choose(
        self,
        pool: Pool,
        reading: Prediction,
        budget: Budget,
        focus: Focus | None,
        request: _Request,
    ) -> tuple[list[int], np.ndarray]:
        if reading.summary is None:
            return choose_central(pool, np.ones(len(pool)), budget, focus), np.ones(len(pool))
        chosen = choose_sentences(pool, reading.summary, budget, self.model.config, focus)
        return chosen, reading.summary.scores
