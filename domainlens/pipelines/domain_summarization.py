"""The `domain-summarization` task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from ..checkpoints import checkpoint
from ..errors import InputError, check_choice
from ..modeling.modeling_detnet import DetNetForDomainDetection
from ..modeling.modeling_summarizer import SummarizerForExtractiveSummarization
from ..processing.document import Document
from ..processing.domains import as_domains
from ..processing.language import is_foreign
from ..processing.processing_summarizer import SummarizerProcessor
from ..summaries.budget import Budget
from ..summaries.detrank import detrank, paper_detrank
from ..summaries.focus import Focus
from ..summaries.matching import key_words
from ..summaries.pool import Pool
from ..summaries.ranking import choose_central, choose_sentences
from ..summaries.relevance import described_features, described_focus, trained_focus
from .base import Result
from .detnet_runner import Detection, Detector, Domains
from .summarizer_runner import Prediction, Summarizer, joined_likeness
from .summary_base import BUDGET_OPTIONS, SummaryPipeline, SummaryRequest
from .summary_results import summary_result


@dataclass(frozen=True)
class _Request(SummaryRequest):
    """`description` is the name and definition of a domain that is given at run time."""

    domain: str | None
    domains: Domains
    description: str
    exact: bool

    @property
    def is_focused(self) -> bool:
        return self.domain is not None

    @property
    def column(self) -> int:
        return self.domains.names.index(str(self.domain))


class DomainSummarizationPipeline(SummaryPipeline):
    """Summarizes what a document, or `{"texts": [...]}` as one, says in one domain.

    The detector says which sentences belong. Which of them matter is said by the bundled
    summarizer in English, and by DetRank in other languages.

    Keyword Args:
        domain: The domain. With none, this is TextRank.
        domains: A list of names, or a map of names to definitions, that `domain` is one of.
        num_sentences, max_words, max_tokens, ratio: The length; at most one. The default is 100
            words.
        tokenizer: What counts `max_tokens`.
        exact: The paper's DetRank: in quadratic time, steering gently, and filling the length
            whether or not the sentences are in the domain.
    """

    model_class = DetNetForDomainDetection
    arguments = ("domain", "domains", *BUDGET_OPTIONS, "exact")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.detector = Detector(self.model, self.processor)

    @cached_property
    def summarizer(self) -> Summarizer:
        folder = checkpoint("summarizer-fast")
        model = SummarizerForExtractiveSummarization.from_pretrained(folder).to(self.device)
        return Summarizer(model, SummarizerProcessor.from_pretrained(folder))

    def _model_to_save(self) -> Any:
        return self.detector.model_for(self._forward_params.get("domains"))

    def _request(  # type: ignore[override]
        self,
        budget: Budget | None,
        domain: str | None = None,
        domains: Any = None,
        exact: bool = False,
    ) -> _Request:
        saved = self.detector.saved_domains
        if domains is None and saved and (domain is not None or len(saved) == 1):
            domains = saved
        domains = None if domains is None else as_domains(domains)
        known = self.detector.domains(domains)
        if domains is not None and domain is None and len(known.names) == 1:
            [domain] = known.names
        if domain is not None or domains is not None:
            check_choice("domain", domain, known.names)
        description = "" if domains is None else f"{domain} {domains[domain]}"
        return _Request(budget, domain, known, description, exact)

    def _forward(  # type: ignore[override]
        self, documents: list[Document], request: _Request
    ) -> list[Prediction]:
        if request.domain is None:
            return [Prediction()] * len(documents)
        english = [not (request.exact or is_foreign(document.text)) for document in documents]
        readable, phrase = [*compress(documents, english)], request.description
        read = iter(self.summarizer(readable, phrase, key_words(phrase)) if readable else ())
        detections = self.detector(documents, request.domains)
        return [
            replace(next(read) if is_read else Prediction(), detection=detection)
            for detection, is_read in zip(detections, english, strict=True)
        ]

    def _focus(self, pool: Pool, readings: list[Any], request: _Request) -> Focus | None:
        if request.domain is None:
            return None
        detected = np.hstack([one.detection.sentences[:, request.column] for one in readings])
        if not key_words(request.description):
            return trained_focus(pool, request.domain, detected)
        likeness = joined_likeness(pool, readings)
        features = described_features(pool, request.description, detected, likeness)
        return described_focus(pool, request.domain, *features)

    def _budget(
        self, pool: Pool, focus: Focus | None, request: _Request, is_one_text: bool
    ) -> Budget:
        return request.budget or Budget(max_words=100)

    def postprocess(  # type: ignore[override]
        self, prediction: Prediction | None, document: Document, request: _Request
    ) -> Result:
        if prediction is None or not request.exact:
            return super().postprocess(prediction, document, request)
        pool = Pool([document])
        shares = _walk(pool, prediction.detection, request)
        ranking = sorted(pool.eligible, key=lambda index: -shares[index])
        lines, budget = [*map(pool.line, range(len(pool)))], self._budget(pool, None, request, True)
        chosen = budget.fill(ranking, lines, len(ranking))
        ranked = sorted(chosen, key=lambda index: -shares[index])
        result = summary_result(pool, ranked, shares, None, in_order=chosen)
        if focus := self._focus(pool, [prediction], request):
            result["answered"] = not focus.shortfall
        return result

    def _choose(
        self,
        pool: Pool,
        reading: Prediction,
        budget: Budget,
        focus: Focus | None,
        request: _Request,
    ) -> tuple[list[int], np.ndarray]:
        if reading.summary is not None:
            config = self.summarizer.model.config
            chosen = choose_sentences(pool, reading.summary, budget, config, focus)
            return chosen, reading.summary.scores
        shares = _walk(pool, reading.detection, request)
        return choose_central(pool, shares, budget, focus), shares

    def _together(self, documents: Sequence[Document], request: _Request) -> Result:
        if request.exact:
            raise InputError("exact is the paper's DetRank, which summarizes one text at a time.")
        return super()._together(documents, request)


def _walk(pool: Pool, detection: Detection | None, request: _Request) -> np.ndarray:
    """[sentences], each one's share of DetRank's walk over those that are eligible."""
    [document], eligible = pool.documents, pool.eligible
    sentences, shares = [document.sentences[index] for index in eligible], np.zeros(len(pool))
    signal = salience = None
    if detection is not None:
        signal = detection.sentences[eligible, request.column]
        salience = detection.salience[eligible]
    shares[eligible] = (
        paper_detrank(sentences, signal, salience) if request.exact else detrank(sentences, signal)
    )
    return shares
