"""Models from the Hub that read a question and a few passages, and say which answers it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
import torch
from safetensors import SafetensorError
from torch import Tensor
from torch.nn import functional
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    BatchEncoding,
)
from transformers.models.auto.modeling_auto import MODEL_MAPPING_NAMES

from ..errors import InputError
from .usage import is_sentence_encoder, retrieval_usage

_MOST_TOKENS = 256
# Each model has a scale of its own. Its scores for these, matched and mismatched, tell which.
_ANCHORS = {
    "When does the museum open?": "Visitors may enter the museum from nine in the morning.",
    "Who wrote the report?": "The report was written by two engineers of the water board.",
    "How much does a ticket cost?": "A ticket is twelve euros, and children pay half.",
    "Why did the harvest fail?": "A long drought in the spring ruined the harvest.",
}


class Reranker(ABC):
    kind: ClassVar[str]
    auto_class: ClassVar[type[AutoModel | AutoModelForSequenceClassification]]

    def __init__(self, name: str, device: torch.device | str) -> None:
        self.name = name
        self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        model, loading = self.auto_class.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False, output_loading_info=True
        )
        if self.tokenizer.pad_token is None:
            raise ValueError("its tokenizer cannot pad, as an encoder's can.")
        if missing := sorted(key for key in loading["missing_keys"] if "pooler" not in key):
            raise ValueError(f"it has no weights for {missing[0]}.")
        self.model = model.to(device, torch.float32).eval()

    def __call__(self, question: str, passages: Sequence[str]) -> np.ndarray:
        """[passages]: about 0 for one on another subject, and 1 for a plain answer."""
        unrelated, answer = self._scale
        return (self._read(question, passages) - unrelated) / (answer - unrelated or 1)

    @cached_property
    def _scale(self) -> tuple[float, float]:
        scores = np.array([self._read(question, [*_ANCHORS.values()]) for question in _ANCHORS])
        is_matched = np.eye(len(scores), dtype=bool)
        return scores[~is_matched].mean(), scores[is_matched].mean()

    @torch.inference_mode()
    def _read(self, question: str, passages: Sequence[str]) -> np.ndarray:
        return self._scores(question, list(passages)).cpu().double().numpy()

    @abstractmethod
    def _scores(self, question: str, passages: list[str]) -> Tensor: ...

    def _tokens(self, *texts: list[str]) -> BatchEncoding:
        most = min(
            _MOST_TOKENS, getattr(self.model.config, "max_position_embeddings", _MOST_TOKENS)
        )
        tokens = self.tokenizer(
            *texts, padding=True, truncation=True, max_length=most, return_tensors="pt"
        )
        return tokens.to(self.model.device)


class CrossEncoder(Reranker):
    """Reads the question and a passage together."""

    kind, auto_class = "cross-encoder", AutoModelForSequenceClassification

    def _scores(self, question: str, passages: list[str]) -> Tensor:
        return self.model(**self._tokens([question] * len(passages), passages)).logits[:, 0]


class SentenceEncoder(Reranker):
    """Reads each apart, and compares their vectors."""

    kind, auto_class = "sentence encoder", AutoModel

    def __init__(self, name: str, device: torch.device | str) -> None:
        self.pooling, self.question_prompt, self.passage_prompt = retrieval_usage(name)
        super().__init__(name, device)

    def _scores(self, question: str, passages: list[str]) -> Tensor:
        [asked] = self.vectors([self.question_prompt + question])
        return self.vectors([self.passage_prompt + passage for passage in passages]) @ asked

    def vectors(self, texts: list[str]) -> Tensor:
        tokens = self._tokens(texts)
        states = self.model(**tokens).last_hidden_state
        summed = (states * tokens["attention_mask"][..., None]).sum(dim=1)
        return functional.normalize(states[:, 0] if self.pooling == "cls" else summed)


def load_reranker(name: object, device: torch.device | str = "cpu") -> Reranker:
    """A cross-encoder or a sentence encoder, from its Hub id or its folder."""
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"reranker must be a Hub id or a folder, not a {type(name).__name__}.")
    name = os.fspath(name)
    try:
        return _class_for(name)(name, device)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"Could not load the reranker {name!r}: {reason} Give the Hub id or the folder of a "
            "cross-encoder or a sentence encoder, such as cross-encoder/ms-marco-MiniLM-L6-v2."
        ) from error


def _class_for(name: str) -> type[Reranker]:
    if (name.startswith(".") or Path(name).is_absolute()) and not Path(name).is_dir():
        raise ValueError("there is no such folder.")
    config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    [architecture, *_] = config.architectures or ["model with no architecture"]
    if architecture.endswith("ForSequenceClassification") and config.num_labels == 1:
        return CrossEncoder
    has_no_head = MODEL_MAPPING_NAMES.get(config.model_type) == architecture
    if not config.is_encoder_decoder and (has_no_head or is_sentence_encoder(name)):
        return SentenceEncoder
    raise ValueError(f"it is a {architecture}, which gives neither one score nor one vector.")
