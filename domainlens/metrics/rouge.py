"""ROUGE-1, ROUGE-2 and ROUGE-Lsum, in any script."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

from rouge_score_rs import RougeScorer
from rouge_score_rs.tokenizers import DefaultTokenizer, Tokenizer, UnicodeTokenizer

from ..processing.language import non_latin_share

ROUGE_TYPES = ["rouge1", "rouge2", "rougeLsum"]

_WORD = re.compile(r"[^\W_]+")
# A reference with more than this share of its letters outside the Latin script is in another.
_OTHER_SCRIPT = 0.2


class _LatinTokenizer(Tokenizer):
    """The standard stemming tokenizer, but that a word with an accent is kept as it is."""

    standard = DefaultTokenizer(use_stemmer=True)

    def tokenize(self, text: str) -> list[str]:
        if text.isascii():
            return self.standard.tokenize(text)
        words = _WORD.findall(unicodedata.normalize("NFC", text.lower()))
        runs = groupby(words, str.isascii)
        return [
            one
            for is_plain, run in runs
            for one in (self.tokenize(" ".join(run)) if is_plain else run)
        ]


_LATIN, _UNICODE = _LatinTokenizer(), UnicodeTokenizer()
_SCORERS: dict[Tokenizer, RougeScorer] = {
    one: RougeScorer(ROUGE_TYPES, tokenizer=one) for one in (_LATIN, _UNICODE)
}


def tokenizer_for(reference: str) -> Tokenizer:
    """For a reference in another script: Unicode words, and each Chinese character as a word."""
    return _UNICODE if non_latin_share(reference) > _OTHER_SCRIPT else _LATIN


def rouge(prediction: str, reference: str) -> dict[str, float]:
    """The F1 of ROUGE-1, -2 and -Lsum, in percent.

    Args:
        prediction, reference: Summaries, with one sentence a line.
    """
    scores = _SCORERS[tokenizer_for(reference)].score(reference, prediction)
    return {name: 100 * scores[name].fmeasure for name in ROUGE_TYPES}


def mean_rouge(scores: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: fmean(one[name] for one in scores) for name in ROUGE_TYPES}
