"""How much each sentence has to do with a query or a domain."""

import re
import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import DomainLensWarning
from ..processing.stems import content_stems, stems
from ..processing.words import terms
from .pool import Pool

# What the most relevant sentence gains over the least, in expected matches with a reference.
_PULL = 5.0
# The weights below were chosen on the validation sets of queries, and on questions to licences.
_MEANING_SHARE = 0.25
# A sentence that lacks a word gets credit for its most similar one: none at the first number's
# cosine, rising to the second number, which is less than the word itself would get.
_UNRELATED, _SYNONYM = 0.3, 0.9
# What a heading passes on of its own score. The sentence right under it takes that twice.
_HEADING_SHARE = 0.3
# A sentence answers a query if it has the first share of the best sentence's score. None does,
# unless that score is above the second number.
_NEAR_THE_BEST, _WEAKEST_ANSWER = 0.55, 0.3
# What a sentence adds to a detector's score by holding this many words of a domain's description.
_WORDS_BONUS, _ENOUGH_WORDS = 1.0, 2
# A sentence will do if it is this far along the way from an ordinary one to the best.
_WELL_IN_DOMAIN = 0.5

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

    def strays(self, passage: list[int]) -> bool:
        """Whether it brings in what is off the subject, as only the best sentence may."""
        return passage[-1] != self.best and bool((self.scores[passage] <= min(self.floor, 0)).any())

    @cached_property
    def best(self) -> int:
        return self.candidates[self.scores[self.candidates].argmax()]

    @property
    def pull(self) -> np.ndarray:
        """[sentences], what each is worth for being relevant: squared, so the best stand out."""
        margins = (self.scores - self.floor).clip(min=0)
        return _PULL * (margins / (margins[self.best] or 1)) ** 2


def key_words(phrase: str) -> list[str]:
    """Its distinct words, less the function words unless it has no others."""
    words = list(dict.fromkeys(terms(phrase)))
    return [word for word in words if content_stems(word)] or words


def query_focus(pool: Pool, query: str, cosines: np.ndarray) -> Focus:
    """Join meaning, the query's words or their like, headings, and the numbers of clauses.

    Args:
        cosines: [sentences, 1 + key words]: of the sentence with the query, then of its nearest
            token with each word.
    """
    words = _share_held(pool, key_words(query), cosines[:, 1:])
    scores = _MEANING_SHARE * cosines[:, 0] + (1 - _MEANING_SHARE) * words
    cited = _in_cited_clause(pool, query)
    is_answered = scores.max() > _WEAKEST_ANSWER or cited.any()
    scores = _under_headings(pool, scores) + cited
    floor = _NEAR_THE_BEST * scores[pool.eligible].max() if is_answered else np.inf
    return Focus.above(floor, scores, pool, f"No sentence answers {query!r}")


def domain_focus(
    pool: Pool, domain: str, detected: np.ndarray, words: list[str], cosines: np.ndarray
) -> Focus:
    """Join a detector's scores with headings, and with the words that describe the domain.

    Args:
        detected: [sentences], the detector's scores.
        words: No words are needed for a domain that the detector was trained on.
        cosines: [sentences, words], of the sentence's nearest token with each word.
    """
    if words:
        held = _share_held(pool, words, cosines) * max(len(words) / _ENOUGH_WORDS, 1)
        detected = detected + _WORDS_BONUS * held.clip(max=1)
    scores = _under_headings(pool, detected)
    eligible = scores[pool.eligible]
    # Training puts zero between a domain and the rest. A mere description is less sure of it.
    best, ordinary = eligible.max(), min(np.median(eligible), 0) if words else 0.0
    floor = ordinary + _WELL_IN_DOMAIN * (best - ordinary) if best > 0 else 0.0
    return Focus.above(floor, scores, pool, f"No sentence is in the domain {domain!r}")


def _share_held(pool: Pool, words: list[str], cosines: np.ndarray) -> np.ndarray:
    """[sentences], the share of `words` that each holds, rare ones counting for more."""
    wanted = [set(content_stems(word) or stems(word)) for word in words]
    lines = (set(stems(pool.line(position))) for position in range(len(pool)))
    exact = np.array([[word <= line for word in wanted] for line in lines])
    alike = _SYNONYM * ((cosines - _UNRELATED) / (1 - _UNRELATED)).clip(0, 1)
    alike[:, [word[0].isdigit() for word in words]] = 0  # 1984 is not nearly 1985.
    held = np.maximum(exact, alike)
    rarity = np.log((len(held) + 1) / (held.sum(axis=0) + 0.5))
    return held @ rarity / rarity.sum()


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
