"""Which sentences answer a question, and whether any does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit, softmax

from .eligibility import leans_back
from .focus import Focus
from .matching import Likeness, match
from .passages import sequel
from .pool import Pool
from .questions import Question
from .rulings import disposition
from .weights import WEIGHTS, Features, weigh

RERANKED = 16
# In sentences.
_NEARBY = 3.0


@runtime_checkable
class Reranker(Protocol):
    @property
    def kind(self) -> str: ...

    def __call__(self, question: str, passages: Sequence[str], /) -> np.ndarray: ...


@dataclass(frozen=True)
class Evidence:
    """What one pass over a text finds.

    Attributes:
        method: Names the two tables that weigh it.
        positions: The sentences that may answer.
        sentences: Features of every sentence.
        whole: Features of the question, which say whether it is answered.
    """

    method: str
    positions: list[int]
    sentences: Features
    whole: Features

    @property
    def logits(self) -> np.ndarray:
        return weigh(f"answer, by {self.method}", self.sentences)

    @property
    def verdict_features(self) -> Features:
        return {**self.whole, "lead of the best": softmax(self.logits[self.positions]).max()}

    @property
    def answered_logit(self) -> np.ndarray:
        return weigh(f"answered, by {self.method}", self.verdict_features)


def question_focus(
    pool: Pool, question: Question, likeness: Likeness | None, reranker: Reranker | None = None
) -> Focus:
    evidence = first_pass(pool, question, likeness)
    if cited := _cited(pool, question, evidence.positions) or _order(pool, question):
        evidence = replace(evidence, positions=cited)
    if reranker is not None:
        evidence = second_pass(pool, question, evidence, reranker)
    logits, positions = evidence.logits, evidence.positions
    best = positions[logits[positions].argmax()]
    logits -= logits[best]
    chance = 1.0 if cited else float(expit(evidence.answered_logit))
    scores = np.zeros(len(pool))
    scores[positions] = chance * np.exp(logits[positions])
    document, index = pool.sentence(best)
    follow = (best - index + at for at in sequel(document, index))
    weights = WEIGHTS["summary for a question"]
    mass = np.inf if cited or question.is_about_the_whole else weights["mass"]
    return Focus(
        scores,
        candidates=nucleus(logits, positions, mass),
        pull=weights["pull"] * logits,
        answer=[best, *(position for position in follow if scores[position])],
        shortfall=None if chance > 0.5 else f"No sentence answers {question.text!r}",
    )


def nucleus(logits: np.ndarray, positions: list[int], mass: float) -> list[int]:
    """The fewest with this chance of holding the answer: many for a broad question."""
    ranking = np.array(positions)[np.argsort(-logits[positions], kind="stable")]
    return sorted(ranking[: softmax(logits[ranking]).cumsum().searchsorted(mass) + 1].tolist())


def first_pass(pool: Pool, question: Question, likeness: Likeness | None) -> Evidence:
    """Compare the question's words with every sentence's: by their vectors, or else spelling."""
    lines = [*map(pool.line, range(len(pool)))]
    matches = match(pool, lines, question.text, question.words, likeness)
    words = matches.near @ matches.weights
    sentences = {
        "words": words,
        "root of words": np.sqrt(words),
        "words just before": (matches.before - matches.near).clip(min=0) @ matches.weights,
        "words nearby": matches.nearby @ matches.weights,
        "pairs of words": matches.pairs,
        "kind of answer": np.array([*map(question.has_the_kind_of_answer, lines)]),
        "is a question": np.array([line.endswith(("?", "？")) for line in lines]),
    }
    norms = np.ones(len(question.words)) if likeness is None else likeness.norms
    missing = 1 - matches.nearby.mean(axis=1).max()
    whole = {
        "bias": np.ones(()),
        "telling words in one passage": (matches.nearby @ norms).max() / norms.sum(),
        "words missing from it, by the log of the length": missing * np.log(len(pool)),
        "words in one sentence": matches.near.mean(axis=1).max(),
        "has a name or a number": np.array(question.has_a_name),
    }
    if likeness is None:
        return Evidence("spelling", pool.answerable, sentences, whole)
    sentences["meaning"] = likeness.whole
    sentences["meaning nearby"] = gaussian_filter1d(likeness.whole, _NEARBY)
    return Evidence("vectors", pool.answerable, sentences, whole)


def second_pass(pool: Pool, question: Question, first: Evidence, reranker: Reranker) -> Evidence:
    """The reranker reads the best few. The rest count as the worst of those, so stay behind."""
    logits, positions = first.logits, np.array(first.positions)
    best = positions[np.argsort(-logits[positions], kind="stable")[:RERANKED]].tolist()
    read = reranker(question.text, [_in_context(pool, position) for position in best])
    scores = np.full(len(pool), read.min())
    scores[best] = read
    whole = {**first.whole, "reranker": read.max()}
    sentences = {"first pass": logits, "reranker": scores}
    return Evidence(reranker.kind, first.positions, sentences, whole)


def _in_context(pool: Pool, position: int) -> str:
    """A sentence, after its heading and after the sentence that it leans on."""
    before = {pool.headings.item(position)} - {-1, position}
    if leans_back(*pool.sentence(position)):
        before.add(position - 1)
    return " ".join(map(pool.line, [*sorted(before), position]))


def _order(pool: Pool, question: Question) -> list[int]:
    """A court's order has none of the words of "Who won?"."""
    is_asked = question.asks_who_won and len(pool.documents) == 1
    return disposition(pool.documents[0], pool.body) if is_asked else []


def _cited(pool: Pool, question: Question, positions: list[int]) -> list[int]:
    """Those that open with a number that the question cites, or stand under a heading that does."""
    if (cited := question.cited_clause) is None:
        return []
    opening = {at for at in range(len(pool)) if cited.match(pool.line(at))}
    return [at for at in positions if at in opening or pool.headings[at] in opening]
