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
from .weights import WEIGHTS, Features, at, weigh

RERANKED = 10
# In sentences.
_NEARBY = 3.0
# A paraphrase of an answer mostly gets less than an even chance, but seldom less than this.
_HOPELESS = 0.01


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
        verdict: Features of the whole text, which say whether it answers at all.
    """

    method: str
    positions: list[int]
    sentences: Features
    verdict: Features

    @property
    def logits(self) -> np.ndarray:
        return weigh(f"answer, by {self.method}", self.sentences)

    @property
    def answered_logit(self) -> np.ndarray:
        return weigh(f"answered, by {self.method}", self.verdict)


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
    for position in pool.asked:
        scores[position] = scores[position + 1]
    document, index = pool.sentence(best)
    follow = [best - index + later for later in sequel(document, index)]
    if all(map(pool.row, follow)):  # A long table is cut short, but not of its best rows.
        follow.sort(key=lambda position: -scores[position])
    weights = WEIGHTS["summary for a question"]
    mass = np.inf if cited or question.is_about_the_whole else weights["mass"]
    answers = "answers" if chance < _HOPELESS else "clearly answers"
    return Focus(
        scores,
        candidates=nucleus(logits, positions, mass),
        pull=weights["pull"] * logits,
        answer=[best, *(position for position in follow if scores[position])],
        shortfall=None if chance > 0.5 else f"No sentence {answers} {question.text!r}",
    )


def nucleus(logits: np.ndarray, positions: list[int], mass: float) -> list[int]:
    """The fewest with this chance of holding the answer: many for a broad question."""
    ranking = np.array(positions)[np.argsort(-logits[positions], kind="stable")]
    return sorted(ranking[: softmax(logits[ranking]).cumsum().searchsorted(mass) + 1].tolist())


def first_pass(pool: Pool, question: Question, likeness: Likeness | None) -> Evidence:
    """Compare the question's words with every sentence's: by their vectors, or else spelling."""
    lines = [*map(pool.line, range(len(pool)))]
    matches = match(pool, lines, question.text, question.words, likeness)
    sentences = {
        "words": np.sqrt(matches.near @ matches.weights),
        "words just before": (matches.before - matches.near).clip(min=0) @ matches.weights,
        "words nearby": matches.nearby @ matches.weights,
        "words of its heading": matches.heading @ matches.weights,
        "pairs of words": matches.pairs,
    }
    near, nearby = matches.near[pool.answerable], matches.nearby[pool.answerable]
    verdict = {
        "bias": np.ones(()),
        "words in one sentence": (near @ matches.weights).max(),
        "words in one passage": np.average((near + nearby) / 2, 1, matches.norms).max(),
    }
    if likeness is None:
        return _with_replies(pool, Evidence("spelling", pool.answerable, sentences, verdict))
    sentences |= {
        "kind of answer": np.array([*map(question.has_the_kind_of_answer, lines)]),
        "meaning": likeness.whole,
        "meaning nearby": gaussian_filter1d(likeness.whole, _NEARBY),
    }
    # A question with names mostly keeps to its answer's words, so it needs more of them.
    verdict["names and numbers"] = np.array(question.share_of_names)
    return _with_replies(pool, Evidence("vectors", pool.answerable, sentences, verdict))


def _with_replies(pool: Pool, evidence: Evidence) -> Evidence:
    """A reply stands in for its question, with the features of whichever has more of the words."""
    words, sources = evidence.sentences["words"], np.arange(len(pool))
    for position in pool.asked:
        if words[position] > words[position + 1]:
            sources[position + 1] = position
    positions = sorted(set(evidence.positions) - set(pool.asked))
    return replace(evidence, positions=positions, sentences=at(evidence.sentences, sources))


def second_pass(pool: Pool, question: Question, first: Evidence, reranker: Reranker) -> Evidence:
    """The reranker reads the best few. The rest count as the worst of those, so stay behind."""
    logits, positions = first.logits, np.array(first.positions)
    best = positions[np.argsort(-logits[positions], kind="stable")[:RERANKED]].tolist()
    read = reranker(question.text, [_in_context(pool, position) for position in best])
    scores = np.full(len(pool), read.min())
    scores[best] = read
    verdict = {
        "bias": np.ones(()),
        "first pass": first.answered_logit,
        "reranker": read.max(),
        "names and numbers": first.verdict.get("names and numbers", np.zeros(())),
    }
    sentences = {"first pass": logits, "reranker": scores}
    return Evidence(reranker.kind, first.positions, sentences, verdict)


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
    opening = {one for one in range(len(pool)) if cited.match(pool.line(one))}
    return [one for one in positions if one in opening or pool.headings[one] in opening]
