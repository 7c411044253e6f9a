"""DetNet's processor."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .document import Document
from .domains import definition_sentences
from .processing_base import SentenceProcessor, readable
from .words import without_ligatures, word_spans


class DetNetProcessor(SentenceProcessor):
    """Prepares documents for DetNet.

    Unless it is called with `return_words=False`, it also maps tokens to whole words:
    `word_tokens` lists the tokens of each word in turn, and `word_lengths` [words] counts them.
    """

    def definition_ids(
        self, domains: Mapping[str, str], templates: Sequence[str]
    ) -> list[list[list[int]]]:
        """What `DetNetForDomainDetection.encode_definitions` takes.

        Args:
            domains: A map from each name to its definition, which may be empty.
            templates: What stands in for an empty one: the config's `name_templates`.
        """
        return [
            self.token_ids(definition_sentences(name, definition, templates))
            for name, definition in domains.items()
        ]

    def _inputs(  # type: ignore[override]
        self, documents: list[Document], return_words: bool = True
    ) -> dict[str, np.ndarray]:
        inputs = self._pack(documents)
        if return_words:
            inputs |= self._align_words(documents, inputs["sentence_lengths"])
        return inputs

    def _align_words(self, documents: list[Document], lengths: np.ndarray) -> dict[str, np.ndarray]:
        """A word takes every token that overlaps it: in Chinese, one token can span two words."""
        texts = [readable(sentence) for document in documents for sentence in document.sentences]
        spans = [
            words if (spelt := without_ligatures(sentence)) == sentence else word_spans(spelt)
            for document in documents
            for sentence, words in zip(document.sentences, document.words, strict=True)
        ]
        encodings: list[Any] = self._backend().encode_batch(texts, add_special_tokens=False)
        tokens: list[int] = []
        counts: list[int] = []
        starts = lengths.cumsum() - lengths
        for sentence, encoding, start in zip(spans, encodings, starts, strict=True):
            pieces = np.array(encoding.offsets, np.int64).reshape(-1, 2)
            words = np.array(sentence, np.int64).reshape(-1, 2)
            firsts = start + pieces[:, 1].searchsorted(words[:, 0], side="right")
            ends = start + pieces[:, 0].searchsorted(words[:, 1])
            for first, end in zip(firsts.tolist(), ends.tolist(), strict=True):
                tokens += range(first, end)
                counts.append(max(end - first, 0))
        return {
            "word_tokens": np.array(tokens, np.int64),
            "word_lengths": np.array(counts, np.int64),
        }
