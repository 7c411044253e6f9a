"""The words that set a group of sentences apart from the rest."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import TypeVar

from .stems import FUNCTION_WORDS
from .words import terms

Group = TypeVar("Group", bound=Hashable)


def telling_words(
    sentences: Iterable[str], groups: Iterable[Collection[Group]], most: int = 8
) -> dict[Group, list[str]]:
    """For each group, the words that are both common in it and rare outside it, best first.

    Args:
        groups: For each sentence, the groups that it is in.
    """
    overall: Counter[str] = Counter()
    within: defaultdict[Group, Counter[str]] = defaultdict(Counter)
    sizes: Counter[Group] = Counter()
    total = 0
    for sentence, names in zip(sentences, groups, strict=True):
        words = dict.fromkeys(filter(_has_content, terms(sentence))).keys()
        overall.update(words)
        sizes.update(names)
        total += 1
        for name in names:
            within[name].update(words)

    def best(name: Group) -> list[str]:
        inside, outside = sizes[name] + 1, total - sizes[name] + 1
        weights = {
            word: count * math.log((count + 1) / inside * outside / (overall[word] - count + 1))
            for word, count in within[name].items()
        }
        return heapq.nlargest(most, weights, key=weights.__getitem__)

    return {name: best(name) for name in within}


def _has_content(word: str) -> bool:
    first = word.replace("\u2019", "'").partition("'")[0]
    return first not in FUNCTION_WORDS and not word[0].isdigit()
