"""A collection of texts, with what a detector makes of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import torch

from ..fitting.geometry import unit
from ..labels.corrections import Corrections
from ..processing.batching import batches
from ..processing.document import Document
from ..reading.file_documents import FileDocument
from .sources import source_id

# Told what is being done, and the share of that step that is done.
Progress = Callable[[str, float], object]

_SENTENCES_AT_A_TIME, _GENRE_SAMPLE = 1024, 2000


@dataclass(frozen=True, slots=True)
class LabelledText:
    """`scores` is [sentences, domains]. `corrected` holds the indices that a person labelled."""

    source: FileDocument
    document: Document
    labels: list[str]
    sentence_labels: list[list[str]]
    scores: np.ndarray
    corrected: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Sentence:
    text: LabelledText
    number: int
    index: int

    @property
    def words(self) -> str:
        return self.text.document.sentences[self.index]

    @property
    def labels(self) -> list[str]:
        return self.text.sentence_labels[self.index]

    @property
    def scores(self) -> np.ndarray:
        return self.text.scores[self.index]

    @property
    def is_corrected(self) -> bool:
        return self.index in self.text.corrected

    def cited(self) -> dict[str, Any]:
        """As a report quotes it. `document` is its text's index."""
        start, end = self.text.document.spans[self.index]
        place = {"start": start, "end": end, "document": self.number}
        return {"id": source_id(self.text.source), "text": self.words, **place}


@dataclass(frozen=True)
class LabelledTexts:
    texts: list[LabelledText]
    domains: list[str]
    detector: Any

    @cached_property
    def sentences(self) -> list[Sentence]:
        numbered = enumerate(self.texts)
        return [Sentence(one, n, at) for n, one in numbered for at in range(len(one.scores))]

    def directions(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """[sentences, width], as the detector reads each alone, less what all the texts share."""
        return unit(self._vectors(sentences) - self._genre)

    @torch.no_grad()
    def _vectors(self, sentences: Sequence[Sentence]) -> np.ndarray:
        model, parts = self.detector.model, []
        for batch in batches((one.words for one in sentences), len, _SENTENCES_AT_A_TIME):
            inputs = self.detector.processor([Document.from_sentences(batch)], return_words=False)
            encoded = model.model(**inputs.to(model.device), output_words=False)
            parts.append(unit(encoded.sentence_vectors.float().cpu().numpy()))
        return np.concatenate(parts)

    @cached_property
    def _genre(self) -> np.ndarray:
        return self._vectors(evenly(self.sentences, _GENRE_SAMPLE)).mean(axis=0)


def label_texts(
    sources: Sequence[FileDocument],
    documents: Sequence[Document],
    detector: Any,
    corrections: Corrections,
    progress: Progress,
    max_characters: int,
) -> LabelledTexts:
    """A sentence that a person has corrected keeps their labels, whatever the detector says."""
    domains = list(detector.model.config.scored_domains)
    texts: list[LabelledText] = []
    results = detector(iter(documents), max_characters=max_characters)
    for source, document, result in zip(sources, documents, results, strict=True):
        progress("Labelling", len(texts) / len(documents))
        found = [sentence["labels"] for sentence in result["sentences"]]
        rows = [list(sentence["scores"].values()) for sentence in result["sentences"]]
        scores = np.array(rows, np.float16).reshape(-1, len(domains))
        given = corrections.labels_of(document.sentences) if corrections else []
        right = {at: labels for at, labels in enumerate(given) if labels is not None}
        found, labels = [right.get(at, one) for at, one in enumerate(found)], result["labels"]
        if right:
            borne_out = (name for name in labels if name in chain(*found))
            labels = list(dict.fromkeys(chain(borne_out, *right.values())))
        texts.append(LabelledText(source, document, labels, found, scores, tuple(right)))
    return LabelledTexts(texts, domains, detector)


def evenly(items: Sequence[Any], most: int) -> list[Any]:
    """At most `most` of `items`, from all along them."""
    count = min(most, len(items))
    return [items[at * len(items) // count] for at in range(count)]
