"""How much each sentence has to do with a query or a domain."""

import re
import warnings
from dataclasses import dataclass

import numpy as np

from ..errors import DomainLensWarning, InputError
from ..processing.words import has_words, terms
from .pool import Pool
from .stems import content_stems, stems

# What the most relevant sentence gains over the least, in expected matches with a reference.
_PULL = 5.0
# The weights below were chosen on the validation sets of queries, and on questions to licences.
_MEANING_SHARE = 0.25
# A word's nearest in a sentence counts from this cosine up, and never for as much as itself.
_UNRELATED, _SYNONYM = 0.3, 0.9
# What a heading passes on of its own score. The sentence right under it takes that twice.
_HEADING_SHARE = 0.3
# A sentence answers if it scores this share of the best, and the best if it scores this much.
_NEAR_THE_BEST, _WEAKEST_ANSWER = 0.55, 0.3
# What holding a domain's very name adds to a detector's score.
_NAME_BONUS = 0.3

_CLAUSE = r"(?:section|clause|article|paragraph|chapter|part|§) ?"
_CITED_CLAUSE = re.compile(rf"(?<!\w)(?:{_CLAUSE}|(?=\d+\.\d))(\d+(?:\.\d+)*)", re.IGNORECASE)


@dataclass(frozen=True)
class Focus:
    """What a summary is to be about.

    Attributes:
        scores: [sentences], how relevant each is.
        candidates: The positions of those that are eligible and relevant enough.
        floor: The score that a sentence must pass for that.
    """

    scores: np.ndarray
    candidates: list[int]
    floor: float = 0.0

    @classmethod
    def above(cls, floor: float, scores: np.ndarray, pool: Pool, if_none: str) -> "Focus":
        """With no sentence above the floor, warn with `if_none` and take the nearest."""
        candidates = [position for position in pool.eligible if scores[position] > floor]
        if not candidates:
            message = f"{if_none}, so the summary is the nearest one."
            warnings.warn(message, DomainLensWarning, stacklevel=2)
        return cls(scores, candidates or [max(pool.eligible, key=scores.__getitem__)], floor)

    @property
    def relevance(self) -> np.ndarray:
        """[sentences], the scores brought into the range from 0 to 1."""
        return self.scores.clip(min=0) / max(self.scores.max(), 1)

    @property
    def best(self) -> int:
        return self.candidates[self.scores[self.candidates].argmax()]

    @property
    def pull(self) -> np.ndarray:
        """[sentences], what each is worth for being relevant."""
        margins = (self.scores - self.floor).clip(min=0)
        return _PULL * margins / (margins[self.best] or 1)


@dataclass(frozen=True)
class Query:
    """A question or a phrase."""

    text: str

    def __post_init__(self) -> None:
        if not isinstance(self.text, str) or not has_words(self.text):
            raise InputError(f"query must be a question or a phrase, not {self.text!r}.")

    @property
    def words(self) -> list[str]:
        return _key_words(self.text)


def query_focus(pool: Pool, query: Query, cosines: np.ndarray) -> Focus:
    """Join meaning, the query's words or their like, headings, and the numbers of clauses.

    Args:
        cosines: [sentences, 1 + words]: of the sentence with the query, then of its nearest token
            with each of the query's words.
    """
    likeness = _SYNONYM * ((cosines[:, 1:] - _UNRELATED) / (1 - _UNRELATED)).clip(0, 1)
    likeness[:, [word[0].isdigit() for word in query.words]] = 0  # 1984 is not nearly 1985.
    words = _share_held(np.maximum(_holds(pool, query.words), likeness))
    scores = _MEANING_SHARE * cosines[:, 0] + (1 - _MEANING_SHARE) * words
    scores = _under_headings(pool, scores) + _in_cited_clause(pool, query.text)
    best = scores[pool.eligible].max()
    floor = _NEAR_THE_BEST * best if best > _WEAKEST_ANSWER else _WEAKEST_ANSWER
    return Focus.above(floor, scores, pool, f"No sentence answers {query.text!r}")


def domain_focus(pool: Pool, domain: str, detected: np.ndarray) -> Focus:
    """Join a detector's scores, [sentences], with the domain's own name and with headings."""
    named = _share_held(_holds(pool, _key_words(domain)))
    scores = _under_headings(pool, detected + _NAME_BONUS * named)
    return Focus.above(0.0, scores, pool, f"No sentence is in the domain {domain!r}")


def _key_words(phrase: str) -> list[str]:
    """Its distinct words, less the function words unless it has no others."""
    words = list(dict.fromkeys(terms(phrase)))
    return [word for word in words if content_stems(word)] or words


def _holds(pool: Pool, words: list[str]) -> np.ndarray:
    """[sentences, words], whether each has the word in some form, or is spoken by it."""
    wanted = [set(content_stems(word) or stems(word)) for word in words]
    lines = (set(stems(pool.line(position))) for position in range(len(pool)))
    return np.array([[word <= line for word in wanted] for line in lines], bool)


def _share_held(held: np.ndarray) -> np.ndarray:
    """[sentences, words] -> [sentences], with words weighted by how few sentences hold them."""
    rarity = np.log((len(held) + 1) / (held.sum(axis=0) + 0.5))
    return held @ rarity / (rarity.sum() or 1)


def _under_headings(pool: Pool, scores: np.ndarray) -> np.ndarray:
    headings = pool.headings
    passed_on = _HEADING_SHARE * np.where(headings >= 0, scores[headings].clip(min=0), 0)
    return scores + passed_on * (1 + (np.arange(len(pool)) == headings + 1))


def _in_cited_clause(pool: Pool, query: str) -> np.ndarray:
    """[sentences], 1 where a sentence or its heading opens with a number that the query cites."""
    inside = np.zeros(len(pool))
    if numbers := "|".join(map(re.escape, _CITED_CLAUSE.findall(query))):
        opens = re.compile(rf"\W{{0,6}}(?:{_CLAUSE})?(?:{numbers})(?!\w)", re.IGNORECASE)
        inside[:] = [bool(opens.match(pool.line(position))) for position in range(len(pool))]
    return np.maximum(inside, np.where(pool.headings >= 0, inside[pool.headings], 0))
