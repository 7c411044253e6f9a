"""A frozen encoder's word vectors, computed once for each document and kept on disk."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import cached_assets_path
from torch import Tensor

from ..modeling.word_encoders import HubEncoder
from ..whole_files import writing_whole
from .examples import Example, pack_tokens


class FeatureCache:
    """Files are named by their content, so any run, rank or dataset may share them."""

    def __init__(self, encoder: HubEncoder) -> None:
        self.encoder = encoder
        self.folder = cached_assets_path("domainlens", "features", encoder.version())

    def read(self, examples: Sequence[Example]) -> Tensor:
        """[tokens, embedding_size], for the examples packed in order."""
        paths = [self._path(example) for example in examples]
        missing = {
            path: example
            for path, example in zip(paths, examples, strict=True)
            if not path.exists()
        }
        if missing:
            self._compute(missing)
        return torch.from_numpy(np.concatenate([np.load(path) for path in paths])).float()

    def _path(self, example: Example) -> Path:
        content = np.concatenate([example["input_ids"], example["sentence_lengths"]])
        return self.folder / f"{hashlib.sha256(content.astype(np.int64).tobytes()).hexdigest()}.npy"

    @torch.no_grad()
    def _compute(self, examples: dict[Path, Example]) -> None:
        batch = pack_tokens(list(examples.values()))
        device = self.encoder.encoder.device
        words = self.encoder(batch["input_ids"].to(device), batch["sentence_lengths"].to(device))
        sizes = [len(example["input_ids"]) for example in examples.values()]
        for path, features in zip(examples, words.half().cpu().split(sizes), strict=True):
            with writing_whole(path) as stream:
                np.save(stream, features.numpy())
