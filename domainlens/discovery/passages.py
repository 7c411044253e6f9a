"""What is clustered: whole texts where each keeps to a subject, and otherwise their sentences."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..fitting.geometry import agreement, unit
from ..pipelines.domain_detection import DomainDetectionPipeline
from ..processing.document import Document
from ..processing.domains import label_key
from ..processing.non_answers import is_non_answer
from .features import Features, encode

# Every passage is compared with every other.
MOST_PASSAGES = 4000
# By the kind of word encoder. A Hub encoder reads about 200 sentences a second on two cores.
_MOST_SENTENCES = {"static": 40_000, "hub": 4000}
# However many texts share those sentences, each keeps this many.
_FEWEST_SENTENCES = 8
# Texts stay whole if they have fewer sentences than this on average,
_SHORT = 1.5
# or if there are this many, and the sentences of each correlate this much.
_FEWEST_TEXTS, _ONE_SUBJECT = 50, 0.1


@dataclass(frozen=True)
class Passages:
    unit: Literal["text", "sentence"]
    sentences: list[list[str]]
    features: Features

    @property
    def texts(self) -> list[str]:
        return [" ".join(sentences) for sentences in self.sentences]


def shuffled(texts: Iterable[str]) -> list[str]:
    """Each text once, in an order that follows from the texts, so that any first n are a sample."""
    distinct = {label_key(text): text for text in sorted(set(texts))}
    keys = sorted(distinct, key=lambda key: hashlib.blake2b(ascii(key).encode()).digest())
    return [distinct[key] for key in keys]


def read_passages(documents: Iterable[Document], detector: DomainDetectionPipeline) -> Passages:
    """At least one of the documents must say something."""
    texts = _sample(documents, _MOST_SENTENCES.get(detector.model.config.word_encoder, 40_000))
    lengths = np.array([len(text) for text in texts])
    sentences = [sentence for text in texts for sentence in text]
    vectors = encode(detector, sentences)
    are_many = len(texts) >= _FEWEST_TEXTS
    if lengths.mean() < _SHORT or (are_many and agreement(vectors, lengths) >= _ONE_SUBJECT):
        means = unit(np.add.reduceat(vectors, lengths.cumsum() - lengths))
        return Passages("text", texts, Features.of([" ".join(text) for text in texts], means))
    rows = {sentence: row for row, sentence in enumerate(sentences)}
    chosen = shuffled(rows)[:MOST_PASSAGES]
    features = Features.of(chosen, vectors[[rows[sentence] for sentence in chosen]])
    return Passages("sentence", [[sentence] for sentence in chosen], features)


def _sample(documents: Iterable[Document], most_sentences: int) -> list[list[str]]:
    by_text = {"\n".join(document.sentences): document for document in documents}
    order = shuffled(text for text in by_text if not is_non_answer(text))[:MOST_PASSAGES]
    longest = max(_FEWEST_SENTENCES, most_sentences // len(order))
    texts: list[list[str]] = []
    for text in order:
        sentences = [one for one in by_text[text].sentences if not is_non_answer(one)] or [text]
        texts.append(sentences[:longest])
        if (most_sentences := most_sentences - len(texts[-1])) <= 0:
            break
    return texts
