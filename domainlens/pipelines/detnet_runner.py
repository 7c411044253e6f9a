"""Run a detector on documents, for its own domains or for those given at run time."""

import copy
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

from ..errors import InputError
from ..modeling.detnet_head import PackedText
from ..modeling.modeling_detnet import DetNetForDomainDetection
from ..processing.document import Document
from ..processing.domains import as_domains
from ..processing.processing_detnet import DetNetProcessor
from ..processing.words import Span
from ..sharing.card_edits import with_domains
from .predictions import split

Item = TypeVar("Item")

_MOST_REMEMBERED = 10_000


@dataclass(frozen=True)
class Domains:
    """The domains of a call. `definitions` is `None` for the model's own."""

    names: list[str]
    definitions: Tensor | None = None


@dataclass(frozen=True)
class Detection:
    """One document's scores.

    Attributes:
        words: Each sentence's word offsets, with their scores.
        phrases: Each sentence's phrases, as their numbers of tokens, with their scores.
        probabilities: Those of the document, and of its sentences.
    """

    document: np.ndarray
    sentences: np.ndarray
    salience: np.ndarray
    words: list[tuple[list[Span], np.ndarray]] | None = None
    phrases: list[tuple[np.ndarray, np.ndarray]] | None = None
    probabilities: tuple[np.ndarray, np.ndarray] | None = None


class Detector:
    def __init__(self, model: DetNetForDomainDetection, processor: DetNetProcessor) -> None:
        self.model, self.processor = model, processor
        self._encoded: dict[tuple[str, str], Tensor] = {}

    @property
    def saved_domains(self) -> dict[str, str] | None:
        """Those of the pipeline that the model was saved from, if that was given any."""
        return dict(self.model.config.pipeline_domains or ()) or None

    def model_for(self, given: Any) -> DetNetForDomainDetection:
        """The model as it is to be saved, so that it is loaded with the `given` domains."""
        if given is None:
            return self.model
        self.domains(given)  # Refuses what could not be loaded again.
        domains, model = as_domains(given), copy.copy(self.model)
        model.config = copy.deepcopy(model.config)  # Other pipelines may share the model.
        model.config.pipeline_domains = [[name, text] for name, text in domains.items()]
        model.edit_card(partial(with_domains, domains=domains))
        return model

    @torch.no_grad()
    def domains(self, given: Any = None) -> Domains:
        """Encode definitions, or recall them: a pipeline is often called once a document."""
        config = self.model.config
        if given is None:
            return Domains(config.domains)
        if config.prior is None:
            raise InputError(
                "This model was trained without definitions, so it knows only its own domains: "
                f"{', '.join(config.domains)}. Use a bundled detector for other domains."
            )
        domains = as_domains(given)
        if len(self._encoded) > _MOST_REMEMBERED:
            self._encoded = {k: self._encoded[k] for k in domains.items() if k in self._encoded}
        if new := dict(pair for pair in domains.items() if pair not in self._encoded):
            ids = self.processor.definition_ids(new, config.name_templates)
            self._encoded.update(zip(new.items(), self.model.encode_definitions(ids), strict=True))
        return Domains(list(domains), torch.stack([self._encoded[key] for key in domains.items()]))

    def __call__(
        self,
        documents: list[Document],
        domains: Domains,
        with_words: bool = False,
        with_phrases: bool = False,
    ) -> list[Detection]:
        reads_phrases = self.model.config.probabilistic and domains.definitions is None
        inputs = self.processor(
            documents, return_words=with_words, return_phrases=with_phrases or reads_phrases
        ).to(self.model.device)
        output = self.model(**inputs, definitions=domains.definitions)
        lengths = inputs["document_lengths"]
        columns: dict[str, Iterable[Any]] = {
            "document": output.document_scores.float().cpu().numpy(),
            "sentences": split(output.sentence_scores, lengths),
            "salience": split(output.sentence_salience, lengths),
        }
        if with_words:
            spans = [sentence for document in documents for sentence in document.words]
            scores = split(output.word_scores, torch.tensor([*map(len, spans)]))
            columns["words"] = _by_document(zip(spans, scores, strict=True), lengths)
        if with_phrases:
            sizes = inputs["phrase_lengths"]
            text = PackedText(inputs["input_ids"], inputs["sentence_lengths"], lengths, None, sizes)
            parts = (split(one, text.phrase_counts) for one in (sizes, output.phrase_scores))
            columns["phrases"] = _by_document(zip(*parts, strict=True), lengths)
        if output.document_probabilities is not None:
            whole = output.document_probabilities.cpu().numpy()
            by_sentence = split(output.sentence_probabilities, lengths)
            columns["probabilities"] = zip(whole, by_sentence, strict=True)
        rows = zip(*columns.values(), strict=True)
        return [Detection(**dict(zip(columns, row, strict=True))) for row in rows]


def _by_document(sentences: Iterator[Item], lengths: Tensor) -> list[list[Item]]:
    return [list(islice(sentences, length)) for length in lengths.tolist()]
