"""Summarize one document, by what a summarizer or a walk says that its sentences are worth."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..configuration.configuration_summarizer import SummarizerConfig
from ..processing.document import Document
from .budget import Budget
from .composing import Merit, compose
from .coverage import Coverage
from .pool import Pool
from .relevance import Focus

# Bonuses are in expected matches with a reference, of which a good sentence gains about 3.
# The first sentence names what the rest speak of, and counts for more if it says what that is.
_OPENING_BONUS, _DEFINITION_BONUS = 1.0, 3.0
_DEFINES = re.compile(r"\b(?:is|was|are|were|refers to) (?:an?|the|one of)\b")
# A conversation takes a few sentences to come to its subject, so its bonus fades over those.
_TALK_BONUS, _TALK_OPENING = 3.0, 4
# The author has summarized under these headings already.
_OVERVIEW_BONUS = 2.0
_OVERVIEW = re.compile(r"[\W\d]*(?:abstract|(?:executive )?summary|conclusions?)\b", re.IGNORECASE)
_MOST_CENTRAL_BONUS = 3.0
# The predicted words are those of a general summary, so a focused one leans more on the logits.
_FOCUSED_SCORE_WEIGHT, _FOCUSED_WORD_WEIGHT = 1.5, 0.5


@dataclass(frozen=True)
class SummaryPrediction:
    """What a summarizer says about one document.

    Attributes:
        logits: [sentences].
        sentence_lengths: [sentences], in tokens.
        token_ids: [tokens].
        opens_word: [tokens], whether a token is the one that stands for its word.
        word_probabilities: [tokens, uses], if the model predicts the summary's words.
        knows_source: Whether the model has a tag for the document's source.
    """

    logits: np.ndarray
    sentence_lengths: np.ndarray
    token_ids: np.ndarray
    opens_word: np.ndarray
    word_probabilities: np.ndarray | None
    knows_source: bool = False

    @property
    def scores(self) -> np.ndarray:
        """[sentences], the probability that each belongs in the summary."""
        return expit(self.logits)


def choose_sentences(
    pool: Pool,
    prediction: SummaryPrediction,
    budget: Budget,
    config: SummarizerConfig,
    focus: Focus | None = None,
) -> list[int]:
    """The indices of a summary's sentences, in document order."""
    logits, chances = prediction.logits.astype(np.float64), prediction.word_probabilities
    if chances is None:  # The paper's models rank by their own scores alone.
        return sorted(compose(pool, Merit(Coverage.of_nothing(len(pool)), logits), budget, focus))
    bonuses, cost = config.score_weight * logits, config.word_cost
    if focus is not None:
        bonuses = _FOCUSED_SCORE_WEIGHT * logits
        chances, cost = _FOCUSED_WORD_WEIGHT * chances, _FOCUSED_WORD_WEIGHT * cost
    if not prediction.knows_source:  # A tag has learnt where its source puts what matters.
        bonuses += _layout_bonuses(*pool.sentence(pool.eligible[0]), is_general=focus is None)
    merit = Merit(_expected_words(prediction, chances, cost), bonuses)
    return sorted(compose(pool, merit, budget, focus))


def choose_central(
    pool: Pool, shares: np.ndarray, budget: Budget, focus: Focus | None
) -> list[int]:
    """The same from each sentence's share of a walk, for text that no summarizer has read."""
    merit = Merit(Coverage.of_nothing(len(pool)), _MOST_CENTRAL_BONUS * shares / shares.max())
    return sorted(compose(pool, merit, budget, focus))


def _layout_bonuses(document: Document, first: int, is_general: bool) -> np.ndarray:
    sections = [unit.section for unit in document.units]
    overviews = {title for title in set(sections) if title and _OVERVIEW.match(title)}
    bonuses = _OVERVIEW_BONUS * np.array([title in overviews for title in sections])
    if document.units[first].speaker:
        bonuses += is_general * _TALK_BONUS * np.exp(-np.arange(len(bonuses)) / _TALK_OPENING)
    else:
        defines = _DEFINES.search(document.sentences[first])
        bonuses[first] += _DEFINITION_BONUS if defines else _OPENING_BONUS * is_general
    return bonuses


def _expected_words(prediction: SummaryPrediction, chances: np.ndarray, cost: float) -> Coverage:
    is_word, count = prediction.opens_word, len(prediction.logits)
    sentence = np.repeat(np.arange(count), prediction.sentence_lengths)[is_word]
    words = prediction.token_ids[is_word]
    _, firsts, terms = np.unique(words, return_index=True, return_inverse=True)
    return Coverage(terms, np.bincount(sentence, minlength=count), chances[is_word][firsts], cost)
