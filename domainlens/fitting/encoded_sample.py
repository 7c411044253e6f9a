"""A sample as a fitted detector reads it: tokenised and encoded once, for any number of fits."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

from ..configuration.configuration_detnet import DetNetConfig
from ..encoders.feature_cache import SentenceCache
from ..encoders.pretrained_base import Base
from ..encoders.word_sources import fastest_copy
from ..modeling.detnet_fitted import Features
from ..modeling.detnet_head import DetNetModelOutput, PackedText
from ..modeling.modeling_detnet import DetNetForDomainDetection
from ..modeling.packing import group_ids
from ..modeling.word_encoders import HubEncoder
from ..processing.batching import batches
from ..processing.stems import FUNCTION_WORDS
from ..processing.tokenised import Example, pack_tokens, tokenised
from .sample import SampledText
from .scorer import Texts

# The commonest tokens get weights of their own. Fitting takes time by the cube of their number.
_MOST_TERMS = 3000
# Added to a term's inverse document frequency, so that one in every sentence still counts.
_LEAST_RARITY = 0.5
_AT_A_TIME = 1024


class EncodedSample:
    """
    Attributes:
        model: A fitted detector, all but its scorers.
        names: [domains, width], what the model makes of each domain's name or definition.
    """

    def __init__(
        self,
        texts: Sequence[SampledText],
        base: Base,
        fields: dict[str, Any],
        precision: str | None,
    ) -> None:
        self.texts, self.processor = texts, base.processor
        self.examples = [tokenised(text.sentences, base.processor) for text in texts]
        for example in self.examples:
            example["input_ids"] = np.array(example["input_ids"], np.int32)
        config = DetNetConfig(**fields)
        holders = self._holders(config.vocab_size)
        terms = holders.argsort(descending=True, stable=True)[:_MOST_TERMS]
        terms = terms[holders[terms] > 1]
        config.num_terms = len(terms)
        self.model = DetNetForDomainDetection(config).eval()
        self.model.model.word_encoder = self.word_encoder = base.word_encoder

        lengths = [len(text.sentences) for text in texts]
        means = self._sentence_means(precision)
        self.means = means.split(lengths)
        encoder = self.model.model.encoder
        encoder.term_of_token[terms] = torch.arange(1, 1 + len(terms), dtype=torch.int16)
        encoder.rarity[1:] = (sum(lengths) / holders[terms]).log() + _LEAST_RARITY
        pieces = base.processor.token_ids(
            f"{space}{w}" for w in FUNCTION_WORDS for space in ("", " ")
        )
        encoder.is_function_word[[ids[0] for ids in pieces if len(ids) == 1]] = True

        definitions = {name: config.definitions.get(name, "") for name in config.domains}
        ids = base.processor.definition_ids(definitions, config.name_templates)
        centres = base.centres or self._centres(means, terms, ids)
        encoder.sentence_centre.copy_(centres[0])
        encoder.word_centre.copy_(centres[1])
        self.names = self.model.encode_definitions(ids).numpy()

    def read(self, chosen: Sequence[int]) -> Iterator[tuple[DetNetModelOutput, PackedText]]:
        """The encoder's output for the chosen texts, a batch at a time."""
        for batch in batches(chosen, lambda at: len(self.examples[at]["input_ids"]), _AT_A_TIME):
            text = PackedText(**pack_tokens([self.examples[at] for at in batch]))
            means = torch.cat([self.means[at] for at in batch])
            yield self.model.model.encoder.read(means, text), text

    def documents(self, chosen: Sequence[int]) -> Texts:
        features = self.model.model.encoder.document_features
        return self._joined([features(*batch) for batch in self.read(chosen)])

    def sentences(self, chosen: Sequence[int]) -> Texts:
        features = self.model.model.encoder.sentence_features
        return self._joined([features(*batch) for batch in self.read(chosen)])

    def _joined(self, parts: list[Features]) -> Texts:
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        vectors, terms, weights, lengths = (torch.cat(column).numpy() for column in columns)
        shape = len(vectors), 1 + self.model.config.num_terms
        return Texts(vectors, sparse.csr_array((weights, terms, [0, *lengths.cumsum()]), shape))

    def _holders(self, size: int) -> torch.Tensor:
        """[vocabulary], how many sentences hold each token."""
        holders = torch.zeros(size, dtype=torch.long)
        for batch in map(pack_tokens, self._example_batches()):
            pairs = (group_ids(batch["sentence_lengths"]) * size + batch["input_ids"]).unique()
            holders += (pairs % size).bincount(minlength=size)
        return holders

    def _sentence_means(self, precision: str | None) -> torch.Tensor:
        encoder = self.word_encoder
        if isinstance(encoder, HubEncoder):
            return SentenceCache(fastest_copy(encoder, precision)).read_all(
                self.examples, "Reading"
            )
        packed = map(pack_tokens, self._example_batches())
        return torch.cat(
            [encoder.sentence_means(one["input_ids"], one["sentence_lengths"]) for one in packed]
        )

    def _example_batches(self) -> Iterator[list[Example]]:
        return batches(self.examples, lambda one: len(one["input_ids"]), _AT_A_TIME)

    def _centres(
        self, means: torch.Tensor, terms: torch.Tensor, definitions: list[list[list[int]]]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """From the sample, and from the definitions too, in case it is tiny."""
        encoder, sentences = self.word_encoder, [*chain(*definitions)]
        ids, lengths = torch.tensor([*chain(*sentences)]), torch.tensor([*map(len, sentences)])
        means = torch.cat([means, encoder.sentence_means(ids, lengths)])
        words = encoder.alone(torch.cat([terms, ids]).unique())
        return functional.normalize(means).mean(0), functional.normalize(words).mean(0)
