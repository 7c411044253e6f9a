"""What the two summarization pipelines share: lengths, many texts as one, and the results."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import DomainLensWarning, InputError
from ..processing.batching import batches
from ..processing.document import Document, is_single_document, members_of
from ..summaries.budget import LENGTH_OPTIONS, Budget
from ..summaries.composing import trim
from ..summaries.consensus import choose_together, in_fixed_order
from ..summaries.focus import Focus
from ..summaries.pool import Pool
from .base import DocumentPipeline, Result
from .summarizer_runner import Prediction
from .summary_results import by_sentence, summary_result

BUDGET_OPTIONS = (*LENGTH_OPTIONS, "tokenizer")
_MOST_TOKENS = 2_500_000


@dataclass(frozen=True)
class TextsTogether(Document):
    """Texts to summarize as one. It has no sentences of its own, so batches pass it by."""

    members: Sequence[Document] = ()


@dataclass(frozen=True)
class SummaryRequest:
    """`budget` is `None` for the default length, which depends on the text."""

    budget: Budget | None

    @property
    def is_focused(self) -> bool:
        """Whether the summary is for a question or a domain."""
        raise NotImplementedError


class SummaryPipeline(DocumentPipeline):
    """Its `_forward` gives a `Prediction` of each document."""

    def __init__(self, *args: Any, tokenizer: Any = None, **kwargs: Any) -> None:
        """`tokenizer` only counts `max_tokens`. The model reads with its processor's."""
        super().__init__(*args, **kwargs)
        self._forward_params["tokenizer"] = tokenizer

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        if "query" in options and {"domain", "domains"} & {*options, *self.arguments}:
            raise InputError(
                "Give a query or a domain, not both. query= is for the extractive-summarization "
                "task, and domain= for domain-summarization."
            )
        return super()._sanitize_parameters(**options)

    def _merged(self, options: dict[str, Any]) -> dict[str, Any]:
        """A call's length option replaces the pipeline's, even one of another kind."""
        merged = super()._merged(options)
        lengths = _lengths(options) or _lengths(self._forward_params)
        tokenizer = merged.get("tokenizer")
        budget = Budget(**lengths, tokenizer=tokenizer) if lengths else None
        others = {name: value for name, value in merged.items() if name not in BUDGET_OPTIONS}
        return others | {"budget": budget}

    def preprocess(self, item: Any, position: int = 0, *args: Any) -> Document:  # type: ignore[override]
        read = super().preprocess
        if not _is_collection(item):
            return read(item, position, *args)
        if is_single_document(item["texts"]):
            raise InputError(f"The 'texts' of document {position} must be a list of strings.")
        members = [read(text, at, *args) for at, text in enumerate(members_of(item["texts"]))]
        if isinstance(source := item.get("source"), str):
            members = [replace(one, source=one.source or source) for one in members]
        return TextsTogether("", [], members=members)

    def postprocess(  # type: ignore[override]
        self, prediction: Prediction | None, document: Document, request: Any
    ) -> Result:
        if isinstance(document, TextsTogether):
            return self._together(document.members, request)
        pool = Pool([document])
        if prediction is None:
            return _of_nothing(request)
        focus = self._focus(pool, [prediction], request)
        budget = self._budget(pool, focus, request, is_one_text=True)
        if focus and focus.answer and budget.max_tokens:
            chosen, scores = trim(pool, budget, focus), focus.scores
        else:
            chosen, scores = self._choose(pool, prediction, budget, focus, request)
        result = summary_result(pool, chosen, scores, focus, in_order=sorted(chosen))
        return result | _verdict(focus, request)

    def _check_language(self, document: Document, request: Any) -> None:
        for text in document.members if isinstance(document, TextsTogether) else [document]:
            super()._check_language(text, request)

    def _budget(self, pool: Pool, focus: Focus | None, request: Any, is_one_text: bool) -> Budget:
        raise NotImplementedError

    def _most_tokens(self, request: Any) -> int | None:
        return _MOST_TOKENS

    def _choose(
        self, pool: Pool, reading: Prediction, budget: Budget, focus: Focus | None, request: Any
    ) -> tuple[list[int], np.ndarray]:
        """One document's summary, and how much each of its sentences matters."""
        raise NotImplementedError

    def _focus(self, pool: Pool, readings: list[Any], request: Any) -> Focus | None:
        """What the request is about, from the readings of the pool's documents."""
        raise NotImplementedError

    def _together(self, documents: Sequence[Document], request: Any) -> Result:
        numbers = in_fixed_order(documents)
        pool = Pool([documents[number] for number in numbers])
        scores_by_text: list[list[float]] = [[] for _ in documents]
        if not numbers:
            return _of_nothing(request) | {"scores": scores_by_text}
        readings, salience = self._skim(pool.documents, request)
        focus = self._focus(pool, readings, request)
        budget = self._budget(pool, focus, request, is_one_text=False)
        if focus and focus.answer and budget.max_tokens:
            chosen = trim(pool, budget, focus)
        else:
            chosen = choose_together(pool, budget, focus, salience)
        scores = focus.scores if focus else salience
        result = summary_result(pool, chosen, scores, focus, in_order=chosen)
        for sentence, position in zip(result["sentences"], chosen, strict=True):
            sentence["document"] = numbers[pool.locate(position)[0]]
        for number, part in zip(numbers, np.split(scores, pool.starts[1:-1]), strict=True):
            scores_by_text[number] = by_sentence([documents[number]], part)
        return result | {"scores": scores_by_text} | _verdict(focus, request)

    def _skim(
        self, documents: Sequence[Document], request: Any
    ) -> tuple[list[Prediction], np.ndarray]:
        """Read many texts, keeping of the summarizer's large output only each sentence's score."""
        readings, salience = [], []
        with self.device_placement(), self.get_inference_context()():
            for batch in batches(documents, lambda document: len(document.text)):
                for document, reading in zip(batch, self._forward(batch, request), strict=True):
                    summary = reading.summary
                    salience.append(summary.scores if summary else np.ones(len(document.spans)))
                    readings.append(replace(reading, summary=None))
        return readings, np.concatenate(salience)


def _of_nothing(request: SummaryRequest) -> Result:
    result: Result = {"summary_text": "", "sentences": [], "scores": []}
    return result | {"answered": False} if request.is_focused else result


def _verdict(focus: Focus | None, request: SummaryRequest) -> Result:
    shortfall = focus and focus.shortfall
    if shortfall:
        message = f"{shortfall}, so the summary is only what comes nearest."
        warnings.warn(message, DomainLensWarning, stacklevel=2)
    return {"answered": not shortfall} if request.is_focused else {}


def _is_collection(item: Any) -> bool:
    """A row with a text of its own is that text, whatever its other columns are called."""
    if not isinstance(item, Mapping) or "texts" not in item:
        return False
    return item.get("text") is None and item.get("sentences") is None


def _lengths(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in LENGTH_OPTIONS if options.get(name) is not None}
