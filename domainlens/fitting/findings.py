"""What a fitted detector learnt, for the person who asked for it."""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from ..errors import DomainLensWarning
from ..processing.telling_words import telling_words
from ..sharing.training_result import Finding
from .encoded_sample import EncodedSample
from .fit_scorers import FEWEST_TO_ADAPT
from .geometry import unit
from .sample import SampledText

_NEARLY_ALL = 0.9
# Two domains cannot be told apart if the texts' cosines to them have this correlation.
_SAME_TEXTS = 0.9
_MOST_NAMED = 8


@dataclass(frozen=True)
class Labelled:
    """A text of the sample, with the labels that the model gives it, and each of its sentences."""

    number: int
    text: SampledText
    labels: list[str]
    sentences: list[list[str]]


def findings_of(sample: EncodedSample, labelled: list[Labelled]) -> dict[str, Finding]:
    """Each domain's share and telling words. Warns of those that the user should look at."""
    by_sentence = [labels for one in labelled for labels in one.sentences]
    documents = Counter(chain.from_iterable(one.labels for one in labelled))
    sentences = Counter(chain.from_iterable(by_sentence))
    words = telling_words((text for one in labelled for text in one.text.sentences), by_sentence)
    findings = {
        name: Finding(
            documents[name] / len(labelled), sentences[name] / len(by_sentence), words.get(name, [])
        )
        for name in sample.model.config.domains
    }
    if len(by_sentence) >= FEWEST_TO_ADAPT:  # In less text, a domain may be missing by chance.
        for message in _doubts(findings, _correlations(sample, labelled)):
            warnings.warn(message, DomainLensWarning, stacklevel=2)
    return findings


def _correlations(sample: EncodedSample, labelled: list[Labelled]) -> np.ndarray:
    """[domains, domains]. Twins share out their texts as they adapt, so their names count too."""
    vectors = sample.sentences([one.number for one in labelled]).vectors
    directions = sample.names + sample.model.definition_vectors.numpy()
    profiles = unit(directions @ (vectors - vectors.mean(axis=0)).T)
    return profiles @ profiles.T


def _doubts(findings: dict[str, Finding], correlations: np.ndarray) -> Iterator[str]:
    if empty := [name for name, one in findings.items() if not (one.share or one.sentence_share)]:
        yield (
            f"Nothing is labelled {_listed(map(repr, empty), len(empty))}. If some of the text "
            "should be, define that domain in the text's own words, or label an example."
        )
    # Most reviews mention the food, and rightly so, but not most of their sentences.
    for name, one in findings.items():
        if min(one.share, one.sentence_share) >= _NEARLY_ALL:
            yield (
                f"Nearly everything is labelled {name!r}. If that is too much, narrow its "
                "definition, add other domains, or mark some texts as none of these."
            )
    names, pairs = (
        list(findings),
        np.argwhere(np.triu(correlations, 1) > _SAME_TEXTS),
    )
    if len(pairs):
        twins = (f"{names[first]!r} and {names[second]!r}" for first, second in pairs)
        yield (
            f"These attract the same texts: {_listed(twins, len(pairs))}. Merge them, or tell them "
            "apart with definitions or examples."
        )


def _listed(items: Iterator[str], count: int) -> str:
    more = f", and {count - _MOST_NAMED} more" if count > _MOST_NAMED else ""
    return ", ".join(islice(items, _MOST_NAMED)) + more
