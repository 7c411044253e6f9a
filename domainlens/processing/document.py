"""The one place where a caller's documents enter."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from ..errors import InputError
from .sentences import sentence_spans
from .structure import find_units
from .units import Mark, Unit
from .words import Span, has_words, word_spans

MAX_CHARACTERS = 10_000_000


@dataclass(frozen=True)
class Document:
    """A text with the offsets of its sentences. A text with no words has no sentences."""

    text: str
    spans: list[Span]
    source: str | None = None
    marks: tuple[Mark, ...] = ()

    @cached_property
    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def words(self) -> list[list[Span]]:
        """The offsets of each sentence's words, counted in that sentence."""
        return [word_spans(sentence) for sentence in self.sentences]

    @cached_property
    def units(self) -> list[Unit]:
        """What each sentence is, and where it stands."""
        return find_units(self.text, self.spans, self.marks)

    @classmethod
    def from_sentences(cls, sentences: list[str], source: str | None = None) -> "Document":
        """Take sentences as they are; offsets count in the sentences joined by newlines."""
        text = "\n".join(sentences)
        starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
        spans = [(at, at + len(sentence)) for at, sentence in zip(starts, sentences, strict=False)]
        return cls(text, spans if has_words(text) else [], source)


def is_single_document(inputs: object) -> bool:
    """False for a collection of documents. Bytes and numbers count as one (wrong) document."""
    return isinstance(inputs, str | bytes | Mapping) or not isinstance(inputs, Iterable)


def as_document(item: Any, position: int = 0, max_characters: int | None = None) -> Document:
    """Read a `str`, `{"text": ...}` or `{"sentences": [...]}`; a dict may carry a `"source"`."""
    if isinstance(item, Document):
        return item
    fields = item if isinstance(item, Mapping) else {"text": item}
    source = fields.get("source")
    source = source if isinstance(source, str) else None
    if (sentences := fields.get("sentences")) is not None:
        if is_single_document(sentences):
            raise InputError(f"The 'sentences' of document {position} must be a list of strings.")
        where = f"A sentence of document {position}"
        document = Document.from_sentences([_string(one, where) for one in sentences], source)
        check_size(len(document.text), max_characters, f"Document {position}")
        return document
    if "text" not in fields:
        keys = ", ".join(map(repr, fields)) or "no keys"
        raise InputError(f"Document {position} needs 'text' or 'sentences', but has {keys}.")
    text = _string(fields["text"], f"Document {position}")
    check_size(len(text), max_characters, f"Document {position}")
    return Document(text, sentence_spans(text), source)


def check_size(characters: int, limit: int | None, where: object) -> None:
    if limit is not None and characters > limit:
        raise InputError(
            f"{where} is over the limit of {limit:,} characters for one document. "
            "Raise it with max_characters=, or --max-characters."
        )


def _string(value: object, where: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{where} is of type {type(value).__name__}, not a string.")
    return str(value)
