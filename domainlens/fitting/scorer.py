"""Fit the linear scorer of one level: documents, or sentences."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..labels.rules import NEAR_THE_BEST
from .adaptation import guess_shares
from .calibration import calibrate
from .evidence import Evidence
from .geometry import unit
from .names import centre_on_texts
from .outskirts import outskirts
from .prototypes import prototypes
from .ridge import regress

# With this many examples of each domain, a guessed label counts half.
_FEW_EXAMPLES = 2.0
# Unless every text is in a domain, this share more are made up that are in none.
_STRANGERS_SHARE = 0.2
# For scoring words, a domain's texts are centred this far, and count for this many names.
_WORDS_CENTRE_SHARE, _MEMBERS_WORTH = 0.5, 2


@dataclass(frozen=True)
class Texts:
    """[texts, width] of pretrained vectors, and [texts, terms] of TF-IDF."""

    vectors: np.ndarray
    terms: sparse.csr_array


@dataclass(frozen=True)
class Fit:
    """The weights of a `LinearScorer`, directions for words, and the labels it was fitted to."""

    centre: np.ndarray
    vector_weights: np.ndarray
    term_weights: np.ndarray
    bias: np.ndarray
    rivalry: float
    thresholds: np.ndarray
    directions: np.ndarray
    shares: np.ndarray


def fit_scorer(
    texts: Texts, names: np.ndarray, evidence: Evidence, exhaustive: bool, aspects: bool = False
) -> Fit:
    """With `aspects`, the texts are sentences on one subject, and the domains are its sides."""
    centred = centre_on_texts(texts.vectors, names, evidence)
    shares = guess_shares(centred, evidence, exhaustive)
    guess_weight = 1 / (1 + evidence.examples.sum() / len(names) / _FEW_EXAMPLES)
    if aspects and not exhaustive:  # Examples show how far a domain reaches better than this does.
        further = outskirts(texts.vectors, names * centred.trust, shares)
        shares = shares + guess_weight * evidence.free[:, None] * further
    nearest = prototypes(centred.vectors, centred.names, evidence, shares)
    weights = np.where(evidence.settled, evidence.certainty, guess_weight)

    count = 0 if exhaustive or not evidence.free.any() else int(_STRANGERS_SHARE * len(shares))
    strangers = unit(_strangers(count, texts.vectors) - centred.centre)
    no_terms = sparse.csr_array((count, texts.terms.shape[1]), dtype=np.float32)
    targets = np.pad(shares, [(0, count), (0, 0)])
    weights = np.append(weights, np.full(count, guess_weight)) / weights.max()
    vectors, terms = np.vstack([centred.vectors, strangers]), sparse.vstack([texts.terms, no_terms])
    regression = regress(vectors, terms, targets, weights.astype(np.float32))

    # A score is the mean of the regression's and of the cosine to the domain's direction.
    cosines = [nearest.left_out_cosines(centred.vectors), strangers @ nearest.directions.T]
    calibration = calibrate((np.vstack(cosines) + regression.left_out) / 2, targets, weights)
    return Fit(
        centre=centred.centre,
        vector_weights=(nearest.directions.T + regression.vector_weights) / 2,
        term_weights=regression.term_weights / 2,
        bias=regression.bias / 2,
        rivalry=calibration.rivalry,
        thresholds=calibration.thresholds,
        directions=_word_directions(texts.vectors, names * centred.trust, shares),
        shares=shares,
    )


def _word_directions(vectors: np.ndarray, names: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Words are not centred on the genre, so these keep some of it: "pizza" is food in any text."""
    vectors = unit(vectors)
    members = shares.T @ (vectors - _WORDS_CENTRE_SHARE * vectors.mean(axis=0))
    return unit(names + _MEMBERS_WORTH * unit(members))


def _strangers(count: int, like: np.ndarray) -> np.ndarray:
    """Stand-ins for text of another kind, which the user's own may lack: random directions."""
    noise = np.random.default_rng(0).standard_normal((count, like.shape[1]), np.float32)
    return unit(noise) * np.linalg.norm(like, axis=1).mean()


def names_alone(names: np.ndarray, threshold: float, terms: int) -> Fit:
    """The scorer that gives the labels of domains that are named at run time."""
    count, width = names.shape
    return Fit(
        centre=np.zeros(width),
        vector_weights=names.T,
        term_weights=np.zeros((1 + terms, count)),
        bias=np.full(count, -threshold),
        rivalry=NEAR_THE_BEST,
        thresholds=np.zeros(count),
        directions=names,
        shares=np.zeros((0, count)),
    )
