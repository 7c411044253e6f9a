"""See the names and the texts from the centre of the user's own kind of text."""

from dataclasses import dataclass

import numpy as np
import torch

from .evidence import Evidence
from .geometry import unit

# The centre of this many texts is half trusted to be that of their kind.
_FEW_TEXTS = 10
# Names share a style that texts lack, so they are centred this much on each other.
_NAMES_CENTRE_SHARE = 0.5
# A name dominates if it leads all others by this cosine, in all but this share of the texts.
_DOMINANT_LEAD, _EXCEPTIONS = 0.2, 0.25
# A name is faint if the mean cosine of its few nearest texts is under this. Among 2,000 texts,
# nearly all of their own names pass it, and about half of another data set's do not.
_PEAK, _FAINT = 5, 0.26
# Names are trusted fully once they label this much more of the examples rightly than chance does.
_CONVINCING_LEAD = 0.2
# They start with the benefit of the doubt, as if they had done so on this many examples.
_BENEFIT_OF_DOUBT = 4


@dataclass(frozen=True)
class Centred:
    """
    Attributes:
        vectors: [texts, width], of length 1.
        names: [domains, width], each as long as it is trusted, from 0 to 1.
        is_absent: [domains]. No text is near these, and they would be drawn to whatever is left.
    """

    centre: np.ndarray
    vectors: np.ndarray
    names: np.ndarray
    is_absent: np.ndarray

    @property
    def trust(self) -> np.ndarray:
        return np.linalg.norm(self.names, axis=1, keepdims=True)


def centre_on_texts(vectors: np.ndarray, names: np.ndarray, evidence: Evidence) -> Centred:
    nearness = unit(vectors) @ names.T
    centre = vectors.sum(axis=0) / (len(vectors) + _FEW_TEXTS)
    if (dominant := _dominant(nearness)) is not None:
        # What nearly all the texts share is then a domain, and not just their genre.
        centre -= (centre @ names[dominant]) * names[dominant]
    vectors, share = unit(vectors - centre), _NAMES_CENTRE_SHARE * (1 - 1 / len(names))
    names = unit(names - share * names.mean(axis=0) - (1 - share) * centre)

    cosines = vectors @ names.T
    peaks = torch.from_numpy(np.maximum(nearness, cosines)).topk(min(_PEAK, len(cosines)), dim=0)
    is_faint = peaks.values.mean(dim=0).numpy() < _FAINT
    could_peak = len(vectors) >= _PEAK * len(names)
    trust = np.where(is_faint & could_peak, 0, _trust(cosines, evidence))
    trust = np.where(evidence.examples.any(axis=0), trust, 1).astype(np.float32)
    is_absent = is_faint & ~evidence.labels[~evidence.free].any(axis=0)
    return Centred(centre, vectors, names * trust[:, None], is_absent)


def _dominant(nearness: np.ndarray) -> int | None:
    best = int(nearness.mean(axis=0).argmax())
    leads = nearness[:, best] - np.delete(nearness, best, axis=1).max(axis=1, initial=0)
    return best if np.quantile(leads, _EXCEPTIONS) > _DOMINANT_LEAD else None


def _trust(cosines: np.ndarray, evidence: Evidence) -> float:
    """From 0 to 1. Names such as `7` or `class_b` mean nothing, and the examples show it."""
    is_example = evidence.examples.any(axis=1)
    labels, nearest = evidence.labels[is_example], cosines[is_example].argmax(axis=1)
    lead = (labels[np.arange(len(labels)), nearest] - labels.mean(axis=1)).sum()
    trust = (lead / _CONVINCING_LEAD + _BENEFIT_OF_DOUBT) / (len(labels) + _BENEFIT_OF_DOUBT)
    return float(np.clip(trust, 0, 1))
