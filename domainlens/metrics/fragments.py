"""How extractive a summary is: the fragment statistics of Grusky et al. (2018)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import regex

# Newsroom counted spaCy's tokens, and these follow its rules: a line break is a token, punctuation
# comes off the ends of a word, and only a few marks split one.
_CHUNK = regex.compile(r"\p{Han}|[^\s\p{Han}]+|[^\S ]\s*")
_CORE = regex.compile(r"(?:\p{L}\.){2,}(?!\w)|\b\p{Lu}\.(?!\w)|\w(?:.*\w)?")
_INSIDE = regex.compile(
    r"(\.{2,}|--+|[–—…]|(?<=\p{L})[-,/:](?=\p{L})|(?<=\p{Ll})\.(?=\p{Lu})"
    r"|(?i:n['’]t|['’](?:s|re|ve|ll|d|m))$)"
)
_MARK = regex.compile(r"\.{2,}|--+|\s+|.")


def fragment_statistics(text: str, summary: str) -> dict[str, float]:
    """Measure the runs of tokens that a summary shares with its text.

    Args:
        text: The whole article.
        summary: Its summary. An empty one scores 0.

    Returns:
        `coverage`, the share of the summary inside such fragments; `density`, the sum of their
        squared lengths over the summary's length; `compression`, the text's length over the
        summary's.
    """
    article, abstract = _tokens(text), _tokens(summary)
    lengths = list(_fragment_lengths(article, abstract))
    totals = {
        "coverage": sum(lengths),
        "density": sum(length**2 for length in lengths),
        "compression": len(article),
    }
    return {name: total / len(abstract) if abstract else 0.0 for name, total in totals.items()}


def _tokens(text: str) -> list[str]:
    tokens = []
    for chunk in _CHUNK.findall(text.strip()):
        if core := _CORE.search(chunk):
            tokens += _MARK.findall(chunk[: core.start()]) + _INSIDE.split(core[0])
        tokens += _MARK.findall(chunk[core.end() if core else 0 :])
    return [token.lower() for token in tokens if token]


def _fragment_lengths(article: Sequence[str], summary: Sequence[str]) -> Iterator[int]:
    places = defaultdict(list)
    for place, token in enumerate(article):
        places[token].append(place)
    at = 0
    while at < len(summary):
        longest = scanned = 0
        for start in places.get(summary[at], ()):
            if start < scanned:  # The published procedure never starts a match inside another.
                continue
            length, most = 1, min(len(summary) - at, len(article) - start)
            while length < most and summary[at + length] == article[start + length]:
                length += 1
            longest, scanned = max(longest, length), start + length
        if longest:
            yield longest
        at += longest or 1
