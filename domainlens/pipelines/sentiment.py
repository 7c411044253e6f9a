"""A sentiment classifier from the Hub, whatever it calls its two sides."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import try_to_load_from_cache
from transformers import CONFIG_NAME, AutoModelForSequenceClassification, AutoTokenizer

from ..errors import InputError

logger = logging.getLogger(__name__)

SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
SIDES = ("negative", "positive")
_AT_A_TIME, _MOST_TOKENS = 16, 96


class SentimentClassifier:
    def __init__(self, name: str = SST2) -> None:
        try:
            if not Path(name).exists() and not try_to_load_from_cache(name, CONFIG_NAME):
                logger.warning("Downloading the classifier %s. This happens once.", name)
            self.model, loading = AutoModelForSequenceClassification.from_pretrained(
                name, trust_remote_code=False, output_loading_info=True
            )
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            reason = str(error).splitlines()[0]
            raise InputError(
                f"Could not load {name!r} for --tone: {reason} Give a sentiment classifier's "
                "folder or Hub id."
            ) from error
        labels = [label.casefold() for _, label in sorted(self.model.config.id2label.items())]
        # [labels, sides]. "Very negative" and "NEG" are both on the first.
        self._sides = np.array([[side[:3] in label for side in SIDES] for label in labels])
        if loading["missing_keys"] or not self._sides.any(axis=0).all():
            raise InputError(
                f"--tone needs a trained classifier with the labels negative and positive, and "
                f"{name!r} is not one. Leave the name out to use {SST2}."
            )

    @torch.no_grad()
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """[texts, 2], the probability of each side."""
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        chances: dict[str, np.ndarray] = {}
        for at in range(0, len(distinct), _AT_A_TIME):
            batch = distinct[at : at + _AT_A_TIME]
            inputs = self.tokenizer(
                batch, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt"
            )
            probabilities = self.model(**inputs).logits.float().softmax(dim=1).numpy()
            chances |= dict(zip(batch, probabilities @ self._sides, strict=True))
        return np.array([chances[text] for text in texts]).reshape(-1, len(SIDES))
