"""Every tuned number of fitting. `benchmarks/fit_settings.py` shows what each is worth."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FitSettings:
    """
    Attributes:
        name_weight: The log-odds that a text gains for each unit of its match with a name.
        word_match: What the best match of the name's words counts for, beside its cosine.
        name_overlap: The ridge of the regression that parts names which are alike. The higher, the
            more of their overlap they keep.
        name_floor: The match at which a name is as likely as "none".
        mean_discount: The share of a name's mean match that is taken off, since a vague name or
            one that fits the genre is near every text.
        peak_discount: The same, of its match with its nearest texts.
        crowding: How far the floor falls with the log of the number of names.
        neighbours: How many nearest texts a text is linked with.
        coupling: The log-odds that a text gains for a component that all its neighbours are in.
        centre_weight: The power of a text's Gaussian likelihood around its component's mean.
        size_weight: The log-odds that a text gains for a component that has all the texts.
        balance: The log-odds that it loses for a domain, by the log of its size among the others.
        background: How many components stand for "none".
        background_samples: How many texts in no domain are made up, for each real one.
        penalty: The precision of the prior on a scorer's weights.
        temperature: What its logits are divided by, since guessed labels make it too sure.
        phrase_cost: The log-odds by which a phrase must lead to give its sentence another label,
            for each other phrase that the sentence has.
        mixed_below: Documents mix domains if their sentences agree less than this.
    """

    name_weight: float = 10.0
    word_match: float = 0.5
    name_overlap: float = 0.27
    name_floor: float = 0.17
    mean_discount: float = 0.6
    peak_discount: float = 0.23
    crowding: float = 0.048
    neighbours: int = 10
    coupling: float = 7.5
    centre_weight: float = 0.026
    size_weight: float = 5.7
    balance: float = 0.3
    background: int = 12
    background_samples: float = 0.1
    penalty: float = 0.007
    temperature: float = 2.0
    phrase_cost: float = 0.2
    mixed_below: float = 0.11
