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
from ..summaries.pool import Pool
from ..summaries.ranking import choose_central, choose_sentences
from ..summaries.relevance import Focus, domain_focus, key_words
from .base import Result
from .detnet_runner import Detection, Detector, Domains
from .summarizer_runner import Prediction, Summarizer
from .summary_base import BUDGET_OPTIONS, SummaryPipeline


@dataclass(frozen=True)
class _Request:
    """`description` is the name and definition of a domain that is given at run time."""

    budget: Budget
    domain: str | None
    domains: Domains
    description: str
    exact: bool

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
    default_budget = Budget(max_words=100)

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
        self, budget: Budget, domain: str | None = None, domains: Any = None, exact: bool = False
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
        readable = [*compress(documents, english)]
        read = iter(self.summarizer(readable, request.description) if readable else ())
        detections = self.detector(documents, request.domains)
        return [
            replace(next(read) if is_read else Prediction(), detection=detection)
            for detection, is_read in zip(detections, english, strict=True)
        ]

    def _focus(self, pool: Pool, readings: list[Any], request: _Request) -> Focus | None:
        if request.domain is None or request.exact:
            return None
        words = key_words(request.description)
        detected = [one.detection.sentences[:, request.column] for one in readings]
        cosines = [
            np.zeros((len(scores), len(words))) if one.cosines is None else one.cosines[:, 1:]
            for one, scores in zip(readings, detected, strict=True)
        ]
        return domain_focus(pool, request.domain, np.hstack(detected), words, np.vstack(cosines))

    def _choose(
        self, pool: Pool, reading: Prediction, focus: Focus | None, request: _Request
    ) -> tuple[list[int], np.ndarray]:
        if reading.summary is not None:
            config = self.summarizer.model.config
            chosen = choose_sentences(pool, reading.summary, request.budget, config, focus)
            return chosen, reading.summary.scores
        shares = _walk(pool, reading.detection, request)
        if not request.exact:
            return choose_central(pool, shares, request.budget, focus), shares
        ranking = sorted(pool.eligible, key=lambda index: -shares[index])
        lines = [*map(pool.line, range(len(pool)))]
        return request.budget.fill(ranking, lines, len(ranking)), shares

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
