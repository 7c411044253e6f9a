"""The phrases that name a cluster: frequent in it, rare outside it, and near to its meaning."""

import heapq
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from ..fitting.geometry import unit
from ..pipelines.domain_detection import DomainDetectionPipeline
from ..processing.stems import FUNCTION_WORDS, SMALL_TALK_STEMS, stems
from ..processing.words import word_spans
from .features import Features, encode

# The stems of a phrase's words, by which "card payments" and "Card payment" are one phrase.
Key = tuple[str, ...]

_MOST_WORDS, _LONGEST_WORD = 3, 40
# Phrases are taken from this many characters at the start of a passage.
_OPENING = 1000
_CANDIDATES, _KEPT = 50, 8
# A phrase's first and last words are this many times as frequent in its cluster as outside. That
# keeps function words off its ends, in any language.
_LEAST_LIFT = 2
# How much a phrase's frequency counts beside its meaning.
_FREQUENCY_POWER = 0.25
# In English, a phrase is a noun as often as it stands whole after one of these. One that never
# does keeps this share of its value.
_DETERMINERS = frozenset(["the", "a", "an", "my", "our", "your", "their", "his", "its", "of"])
_NO_NOUN, _OFTEN = 0.6, 0.25


class _Use(NamedTuple):
    spelling: str
    is_noun: bool


def keyphrases(
    passages: Sequence[str],
    features: Features,
    clusters: Sequence[np.ndarray],
    detector: DomainDetectionPipeline,
) -> list[list[str]]:
    """For each cluster, best first. Each phrase has a word that those before it lack."""
    held = [dict(_phrases(passage[:_OPENING])) for passage in passages]
    overall = Counter(chain.from_iterable(held))
    found: list[list[str]] = []
    for rows in clusters:
        members = [held[row] for row in rows]
        scores = _f1_scores(members, overall, len(passages))
        keys = heapq.nlargest(_CANDIDATES, scores, key=scores.__getitem__)
        if not keys:
            found.append([])
            continue
        uses = [[one[key] for one in members if key in one] for key in keys]
        phrases = list(map(_spelling, uses))
        vectors = unit(encode(detector, phrases) - features.centre)
        cosines = vectors @ unit(features.vectors[rows].mean(axis=0))
        values = cosines * np.array([scores[key] for key in keys]) ** _FREQUENCY_POWER
        nouns = [np.mean([use.is_noun for use in one]) for one in uses]
        values *= np.interp(nouns, [0, _OFTEN], [_NO_NOUN, 1])
        chosen: list[str] = []
        said: set[str] = set()
        for at in (-values).argsort(kind="stable"):
            if not said.issuperset(keys[at]):
                chosen.append(phrases[at])
                said.update(keys[at])
        found.append(chosen[:_KEPT])
    return found


def _spelling(uses: list[_Use]) -> str:
    """The commonest, without its capitals if it is also written so."""
    counts = Counter(use.spelling for use in uses)
    [(commonest, _)] = counts.most_common(1)
    return commonest.lower() if commonest.lower() in counts else commonest


def _f1_scores(
    members: list[dict[Key, _Use]], overall: Counter[Key], total: int
) -> dict[Key, float]:
    """How well each phrase would find the cluster's passages, if they were searched for it."""
    within, size = Counter(chain.from_iterable(members)), len(members)

    def is_telling(stem: str) -> bool:
        outside = overall[stem,] - within[stem,]
        return within[stem,] * (total - size) >= _LEAST_LIFT * outside * size

    return {
        key: 2 * count / (size + overall[key])
        for key, count in within.items()
        if (count > 1 or len(key) == 1) and is_telling(key[0]) and is_telling(key[-1])
    }


def _phrases(passage: str) -> Iterator[tuple[Key, _Use]]:
    """Runs of words that no punctuation parts, with a content word at each end."""
    text = unicodedata.normalize("NFC", passage).replace("\u2019", "'")
    spans = word_spans(text)
    words = [text[start:end].lower() for start, end in spans]
    keys = ["".join(stems(word)) for word in words]
    is_content = [
        word.partition("'")[0] not in FUNCTION_WORDS
        and key not in SMALL_TALK_STEMS
        and word[0].isalpha()
        and (len(word) > 1 or not word.isascii())
        and len(word) <= _LONGEST_WORD
        for word, key in zip(words, keys, strict=True)
    ]
    runs_on = [text[end:start] in ("", " ") for (_, end), (start, _) in pairwise(spans)] + [False]
    for first in (at for at, one in enumerate(is_content) if one):
        follows_determiner = first > 0 and words[first - 1] in _DETERMINERS
        for last in range(first, min(first + _MOST_WORDS, len(words))):
            if is_content[last]:
                is_whole = not (runs_on[last] and is_content[last + 1])
                use = _Use(text[spans[first][0] : spans[last][1]], follows_determiner and is_whole)
                yield tuple(keys[first : last + 1]), use
            if not runs_on[last]:
                break
