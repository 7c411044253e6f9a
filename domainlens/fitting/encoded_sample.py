"""A sample as a fitted detector reads it: tokenised and encoded once, for any number of fits."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from ..configuration.configuration_detnet import DetNetConfig
from ..encoders.feature_cache import KnownSentences
from ..encoders.pretrained_base import Base
from ..encoders.word_sources import fastest_copy
from ..modeling.detnet_fitted import Features
from ..modeling.detnet_head import DetNetModelOutput, PackedText
from ..modeling.modeling_detnet import DetNetForDomainDetection
from ..modeling.packing import group_ids, group_sum
from ..modeling.word_encoders import HubEncoder
from ..processing.batching import batches
from ..processing.stems import FUNCTION_WORDS
from ..processing.tokenised import Example, pack_tokens, tokenised
from .names import WordMatcher
from .sample import SampledText
from .texts import Texts

# The commonest tokens get weights of their own.
_MOST_TERMS = 3000
# Added to a term's inverse document frequency, so that one in every sentence still counts.
_LEAST_RARITY = 0.5
_AT_A_TIME = 1024


class EncodedSample:
    """
    Attributes:
        model: A fitted detector, all but its scorers. `finished` gives it its own encoder back.
        names: [domains, width], what the model makes of each domain's name or definition.
    """

    def __init__(
        self,
        texts: Sequence[SampledText],
        base: Base,
        fields: Mapping[str, Any],
        precision: str | None,
    ) -> None:
        self.texts, self.processor, self.word_encoder = texts, base.processor, base.word_encoder
        self.examples = [tokenised(text.sentences, base.processor) for text in texts]
        for example in self.examples:
            example["input_ids"] = np.array(example["input_ids"], np.int32)
        config = DetNetConfig(**fields)
        holders = self._holders(config.vocab_size)
        terms = holders.argsort(descending=True, stable=True)[:_MOST_TERMS]
        terms = terms[holders[terms] > 1]
        config.num_terms = len(terms)
        self.model = DetNetForDomainDetection(config).eval()
        self.model.model.word_encoder = self.word_encoder
        if isinstance(self.word_encoder, HubEncoder):
            known = KnownSentences(self.word_encoder, fastest_copy(self.word_encoder, precision))
            known.learn(self.examples, "Reading")
            known.learn([*filter(None, map(self._parts, self.examples))], "Reading phrases")
            self.model.model.word_encoder = known

        encoder, sentences = self.model.model.encoder, sum(len(one.sentences) for one in texts)
        encoder.term_of_token[terms] = torch.arange(1, 1 + len(terms), dtype=torch.int16)
        encoder.rarity[1:] = (sentences / holders[terms]).log() + _LEAST_RARITY
        spellings = (f"{space}{word}" for word in FUNCTION_WORDS for space in ("", " "))
        pieces = base.processor.token_ids(spellings)
        encoder.is_function_word[[ids[0] for ids in pieces if len(ids) == 1]] = True

        definitions = {name: config.definitions.get(name, "") for name in config.domains}
        ids = base.processor.definition_ids(definitions, config.name_templates)
        centres = base.centres or self._centres(terms, ids)
        encoder.sentence_centre.copy_(centres[0])
        encoder.word_centre.copy_(centres[1])
        self.names = self.model.encode_definitions(ids).numpy()
        self._matcher = WordMatcher(self.model, self.processor)

    def finished(self) -> DetNetForDomainDetection:
        self.model.model.word_encoder = self.word_encoder
        return self.model

    def packed(self, chosen: Sequence[int]) -> Iterator[PackedText]:
        """The chosen texts, a batch at a time."""
        for batch in batches(chosen, lambda at: len(self.examples[at]["input_ids"]), _AT_A_TIME):
            yield self._pack([self.examples[at] for at in batch])

    def read(self, chosen: Sequence[int]) -> Iterator[tuple[DetNetModelOutput, PackedText]]:
        encoder, word_encoder = self.model.model.encoder, self.model.model.word_encoder
        return ((encoder(word_encoder, text, False), text) for text in self.packed(chosen))

    def documents(self, chosen: Sequence[int]) -> Texts:
        features, parts = self.model.model.encoder.document_features, []
        for encoded, text in self.read(chosen):
            tokens = group_sum(text.sentence_lengths, text.document_lengths)
            parts.append(self._as_texts(features(encoded, text), text.input_ids, tokens))
        return Texts.joined(parts)

    def sentences(self, chosen: Sequence[int]) -> Texts:
        return Texts.joined([*map(self._sentences_of, self.packed(chosen))])

    def phrases(self, chosen: Sequence[int]) -> tuple[Texts, np.ndarray]:
        """The phrases of the chosen texts, and how many each sentence has."""
        packed = list(self.packed(chosen))
        phrases = Texts.joined([self._sentences_of(text.by_phrase()) for text in packed])
        return phrases, torch.cat([text.phrase_counts for text in packed]).numpy()

    def _sentences_of(self, text: PackedText) -> Texts:
        encoder, word_encoder = self.model.model.encoder, self.model.model.word_encoder
        features = encoder.sentence_features(encoder(word_encoder, text, False), text)
        return self._as_texts(features, text.input_ids, text.sentence_lengths)

    def _as_texts(self, features: Features, input_ids: Tensor, tokens: Tensor) -> Texts:
        vectors, terms, weights, lengths = (one.numpy() for one in vars(features).values())
        shape = len(vectors), 1 + self.model.config.num_terms
        table = sparse.csr_array((weights, terms, [0, *lengths.cumsum()]), shape)
        return Texts(vectors, table, self._matcher(input_ids, tokens))

    def _pack(self, examples: Sequence[Example]) -> PackedText:
        batch = pack_tokens(examples)
        tokens = batch["input_ids"].numpy(), batch["sentence_lengths"].numpy()
        phrases = torch.from_numpy(self.processor.phrase_splitter(*tokens))
        return PackedText(**batch, phrase_lengths=phrases)

    def _parts(self, example: Example) -> Example | None:
        """The phrases that are not whole sentences, as the sentences of an example."""
        text = self._pack([example])
        is_part = (text.phrase_counts > 1).repeat_interleave(text.phrase_counts)
        ids, lengths = (one.numpy() for one in text.phrases_where(is_part))
        return {"input_ids": ids, "sentence_lengths": lengths} if len(ids) else None

    def _holders(self, size: int) -> Tensor:
        """[vocabulary], how many sentences hold each token."""
        holders = torch.zeros(size, dtype=torch.long)
        for text in self.packed(range(len(self.texts))):
            pairs = (group_ids(text.sentence_lengths) * size + text.input_ids).unique()
            holders += (pairs % size).bincount(minlength=size)
        return holders

    def _centres(self, terms: Tensor, definitions: list[list[list[int]]]) -> tuple[Tensor, Tensor]:
        """From the sample, and from the definitions too, in case it is tiny."""
        encoder, sentences = self.model.model.word_encoder, [*chain(*definitions)]
        ids, lengths = torch.tensor([*chain(*sentences)]), torch.tensor([*map(len, sentences)])
        packed = self.packed(range(len(self.texts)))
        means = [encoder.sentence_means(one.input_ids, one.sentence_lengths) for one in packed]
        directions = functional.normalize(torch.cat([*means, encoder.sentence_means(ids, lengths)]))
        words = encoder.alone(torch.cat([terms, ids]).unique())
        return directions.mean(0), functional.normalize(words).mean(0)
