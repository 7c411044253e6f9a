"""Complaints and praise: a sentiment classifier reads a sample of what is said of each domain."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..discovery.passages import shuffled
from ..pipelines.sentiment import SIDES, SentimentClassifier
from ..processing.document import Document
from ..processing.words import Span
from ..reading.columns import Row
from ..summaries.budget import Budget
from ..summaries.consensus import summarize_together
from .labelled import LabelledTexts, Progress, Sentence, evenly

# The domains share this many phrases, and none has more than the second number.
_MOST_PHRASES, _MOST_FOR_A_DOMAIN = 1500, 300
# A phrase is on a side with this probability. A classifier that knows no "neutral" is that sure of
# much that is neither, so quotations come only from this share of a side, its surest.
_CLEAR, _QUOTABLE = 0.99, 0.25
# The surest of a few stray complaints may be none. So a side with less than this share of its
# domain is quoted only where it is also among the surest of the whole report.
_LARGE = 1 / 3
_QUOTATIONS = 3


@dataclass(frozen=True)
class _Phrase:
    sentence: Sentence
    span: Span

    @property
    def words(self) -> str:
        return self.sentence.text.document.text[slice(*self.span)]

    def cited(self) -> Row:
        start, end = self.span
        return self.sentence.cited() | {"text": self.words, "start": start, "end": end}


def add_tones(
    report: Row, collection: LabelledTexts, classifier: SentimentClassifier, progress: Progress
) -> None:
    """To each domain, the `tone` of as many phrases as were `read`."""
    names = list(report["domains"])
    members, left = collection.members(report["unit"]), _MOST_PHRASES
    read = {}
    # Smallest first, so that the large ones get what the small ones leave.
    for at, name in enumerate(sorted(names, key=lambda name: (len(members[name]), name))):
        progress("Reading the tone", at / len(names))
        sample = _sample(members[name], min(_MOST_FOR_A_DOMAIN, max(1, left // (len(names) - at))))
        phrases = [_phrase_on(name, sentence) for sentence in sample]
        read[name] = phrases, classifier([phrase.words for phrase in phrases]).T
        left -= len(phrases)
    everywhere = np.hstack([chances for _, chances in read.values()])
    bars = [np.quantile([_CLEAR, *one[one >= _CLEAR]], 1 - _QUOTABLE) for one in everywhere]
    for name, (phrases, chances) in read.items():
        sides = {side: _side(phrases, chances[at], bars[at]) for at, side in enumerate(SIDES)}
        report["domains"][name]["tone"] = sides | {"read": len(phrases)}


def _sample(sentences: list[Sentence], size: int) -> list[Sentence]:
    """The same in any order of rows. A sentence that is repeated is drawn as much more often."""
    ranks = {one: at for at, one in enumerate(shuffled(one.words for one in sentences))}
    return evenly(sorted(sentences, key=lambda one: (ranks.get(one.words, -1), one.words)), size)


def _phrase_on(name: str, sentence: Sentence) -> _Phrase:
    """A sentence is cut only where its subject changes, since a clause alone may lose its "not"."""
    whole = sentence.text.document.spans[sentence.index]
    phrases, is_on_it = sentence.text.phrases.get(sentence.index, []), list[bool]()
    for phrase in phrases:
        is_on_it.append(name in phrase["labels"] if phrase["labels"] else any(is_on_it[-1:]))
    pairs = groupby(zip(is_on_it, phrases, strict=True), key=lambda pair: pair[0])
    runs = [[phrase for _, phrase in run] for is_kept, run in pairs if is_kept]
    spans = [(run[0]["start"], run[-1]["end"]) for run in runs]
    return _Phrase(sentence, max(spans, key=lambda one: one[1] - one[0], default=whole))


def _side(phrases: Sequence[_Phrase], chances: np.ndarray, bar: float) -> Row:
    """`bar` is the probability that a quotation needs, unless the side is a large one."""
    clear: list[int] = np.flatnonzero(chances >= _CLEAR).tolist()
    share = len(clear) / max(len(phrases), 1)
    # Out of its sentence, "nothing fancy" may pass for a complaint.
    usable = [at for at in clear if phrases[at].words == phrases[at].sentence.words] or clear
    ranked = sorted({phrases[at].words: at for at in usable}.values(), key=lambda at: -chances[at])
    surest = ranked[: min(math.ceil(_QUOTABLE * len(ranked)), 2 * _QUOTATIONS)]
    quotable = [phrases[at] for at in surest if chances[at] >= bar or share >= _LARGE]
    documents = [Document.from_sentences([phrase.words]) for phrase in quotable]
    chosen = summarize_together(documents, Budget(_QUOTATIONS)) if documents else []
    return {"share": share, "summary": [quotable[at].cited() for at, _ in chosen]}
