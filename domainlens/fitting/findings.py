"""What a fitted detector learnt, for the person who asked for it."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from ..errors import DomainLensWarning
from ..processing.telling_words import telling_words
from ..sharing.training_result import Finding
from .encoded_sample import EncodedSample
from .geometry import unit
from .levels import FEWEST_TO_FIT, first_within
from .predictions import predict

# What was learnt is told from the texts that hold this many sentences.
_SENTENCES_LOOKED_AT = 20_000
# A domain is all but empty with this share of the texts, or of its even share if that is less.
_NEXT_TO_NONE, _OF_AN_EVEN_SHARE = 0.02, 0.1
_NEARLY_ALL = 0.9
# Two names are twins if their cosine, and the correlation of their cosines to the texts, pass it.
_TWINS = 0.8, 0.97
_MOST_NAMED = 8


def findings_of(sample: EncodedSample) -> dict[str, Finding]:
    """Each domain's share and telling words. Warns of those that the user should look at."""
    # The sample has its labelled texts first, and they may not be typical.
    order = np.random.default_rng(0).permutation(len(sample.texts)).tolist()
    sizes = [len(sample.texts[at].sentences) for at in order]
    chosen = order[: first_within(sizes, _SENTENCES_LOOKED_AT)]
    found = predict(sample, chosen)
    by_sentence = [labels for one in found for labels in one.sentences]
    documents = Counter(chain.from_iterable(one.labels for one in found))
    sentences = Counter(chain.from_iterable(by_sentence))
    words = telling_words((text for one in found for text in one.text.sentences), by_sentence)
    findings = {
        name: Finding(
            documents[name] / len(found), sentences[name] / len(by_sentence), words.get(name, [])
        )
        for name in sample.model.config.domains
    }
    if len(by_sentence) >= FEWEST_TO_FIT:  # In less text, a domain may be missing by chance.
        cells = (cell for text in sample.texts for cell in (text.labels, *text.sentence_labels))
        shown = set(chain.from_iterable(filter(None, cells)))
        for message in chain(_odd_sizes(findings, shown), _twins(sample, chosen, shown)):
            warnings.warn(message, DomainLensWarning, stacklevel=2)
    return findings


def _odd_sizes(findings: dict[str, Finding], shown: set[str]) -> Iterator[str]:
    """`shown` has the domains that the user gave an example of."""
    least = min(_NEXT_TO_NONE, _OF_AN_EVEN_SHARE / len(findings))
    shares = {name: one.share for name, one in findings.items()}
    if empty := [name for name in shares if shares[name] <= least * (name not in shown)]:
        amount = "Next to nothing" if any(shares[name] for name in empty) else "Nothing"
        yield (
            f"{amount} is labelled {_listed([*map(repr, empty)])}. If some of the text should be, "
            "define that domain in the text's own words, or label an example."
        )
    # Most reviews mention the food, and rightly so, but not most of their sentences.
    for name, one in findings.items():
        if min(one.share, one.sentence_share) >= _NEARLY_ALL and name not in shown:
            yield (
                f"Nearly everything is labelled {name!r}. If that is too much, narrow its "
                "definition, add other domains, or mark some texts as none of these."
            )


def _twins(sample: EncodedSample, chosen: Sequence[int], shown: set[str]) -> Iterator[str]:
    """Domains that have only their names to tell them apart, and whose names do not."""
    vectors = np.vstack([encoded.document_vectors.numpy() for encoded, _ in sample.read(chosen)])
    names = sample.names
    profiles = unit(names @ (vectors - vectors.mean(axis=0)).T)
    are_alike = (names @ names.T > _TWINS[0]) & (profiles @ profiles.T > _TWINS[1])
    domains = sample.model.config.domains
    pairs = [(domains[one], domains[other]) for one, other in np.argwhere(np.triu(are_alike, 1))]
    if twins := [f"{one!r} and {other!r}" for one, other in pairs if not {one, other} <= shown]:
        yield (
            f"These attract the same texts: {_listed(twins)}. Merge them, or tell them apart with "
            "definitions or examples."
        )


def _listed(items: list[str]) -> str:
    more = f", and {len(items) - _MOST_NAMED} more" if items[_MOST_NAMED:] else ""
    return ", ".join(items[:_MOST_NAMED]) + more
