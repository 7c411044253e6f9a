"""The word encoders. Each is a file of this package, and a line of the table here."""

from collections.abc import Callable

from ...configuration.configuration_base import DomainLensConfig
from ...errors import check_choice
from .hub_encoder import LONGEST_SENTENCE, HubEncoder
from .protocols import PretrainedEncoder, WordEncoder
from .scratch import ScratchEncoder
from .static import StaticEncoder, distinct_tokens

__all__ = [
    "LONGEST_SENTENCE",
    "HubEncoder",
    "PretrainedEncoder",
    "StaticEncoder",
    "WordEncoder",
    "distinct_tokens",
    "new_word_encoder",
]

WORD_ENCODERS: dict[str, Callable[[DomainLensConfig], WordEncoder]] = {
    "scratch": ScratchEncoder,
    "static": StaticEncoder,
    "hub": HubEncoder,
}


def new_word_encoder(config: DomainLensConfig) -> WordEncoder:
    check_choice("word_encoder", config.word_encoder, WORD_ENCODERS)
    return WORD_ENCODERS[config.word_encoder](config)
