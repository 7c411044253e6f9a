"""Turn a summarizer's predictions into what each sentence is worth."""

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

_OPENING_BONUS, _DEFINITION_BONUS = 0.5, 3.0
_CENTRALITY_RANGE = 3.0
_DEFINES = re.compile(r"\b(?:is|was|are|were|refers to) (?:an?|the|one of)\b")


@dataclass(frozen=True)
class SummaryPrediction:
    """What a summarizer says about one document.

    Attributes:
        logits: [sentences].
        sentence_lengths: [sentences], in tokens.
        token_ids: [tokens].
        opens_word: [tokens], whether a token is the one that stands for its word.
        word_probabilities: [tokens, uses], if the model predicts the summary's words.
    """

    logits: np.ndarray
    sentence_lengths: np.ndarray
    token_ids: np.ndarray
    opens_word: np.ndarray
    word_probabilities: np.ndarray | None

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
    """The indices of the sentences of one document's summary, in document order."""
    merit = _predicted_merit(prediction, config)
    if config.predicts_words:  # The paper's models rank by their own scores alone.
        merit.bonuses[pool.eligible[0]] += _opening_bonus(*pool.sentence(pool.eligible[0]), focus)
    return sorted(compose(pool, merit, budget, focus))


def choose_central(
    pool: Pool, shares: np.ndarray, budget: Budget, focus: Focus | None
) -> list[int]:
    """The same from each sentence's share of a walk, for text that no summarizer has read."""
    merit = Merit(Coverage.of_nothing(len(pool)), shares / shares.max() * _CENTRALITY_RANGE)
    return sorted(compose(pool, merit, budget, focus))


def _opening_bonus(document: Document, first: int, focus: Focus | None) -> float:
    """A text's first sentence names what the rest speak of, and may say what it is."""
    if document.units[first].speaker:
        return 0.0
    if _DEFINES.search(document.sentences[first]):
        return _DEFINITION_BONUS
    return 0.0 if focus else _OPENING_BONUS


def _predicted_merit(prediction: SummaryPrediction, config: SummarizerConfig) -> Merit:
    logits, is_word = prediction.logits.astype(np.float64), prediction.opens_word
    if prediction.word_probabilities is None:
        return Merit(Coverage.of_nothing(len(logits)), logits)
    sentence = np.repeat(np.arange(len(logits)), prediction.sentence_lengths)[is_word]
    _, firsts, terms = np.unique(
        prediction.token_ids[is_word], return_index=True, return_inverse=True
    )
    chances = prediction.word_probabilities[is_word][firsts]
    lengths = np.bincount(sentence, minlength=len(logits))
    return Merit(Coverage(terms, lengths, chances, config.word_cost), config.score_weight * logits)
