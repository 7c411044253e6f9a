"""How a Hub encoder is meant to be used: its pooling, and the prefix that it was trained with."""

import json
import re
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

from ..errors import encoder_errors
from ..sharing.companions import optional_file

# The E5 models' cards ask for this before every text, but their files do not record it.
_E5, _E5_PREFIX = re.compile(r"(?<![a-z0-9])e5(?![a-z0-9])", re.IGNORECASE), "query: "
# Of an encoder's prompts, those that suit labelling, best first.
_PROMPTS = ("classification", "Classification", "query")


def encoder_usage(name: str, revision: str | None = None) -> dict[str, Any]:
    """Config fields, from the files of Sentence Transformers where the encoder has them."""
    with encoder_errors(name):
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    settings = _read(name, "config_sentence_transformers.json", revision)
    prompts = map(settings.get("prompts", {}).get, (settings.get("default_prompt_name"), *_PROMPTS))
    prefix = next(filter(None, prompts), _E5_PREFIX if _E5.search(Path(name).name) else "")
    return {
        "encoder_pooling": "cls" if _pooling(name, revision) == "cls" else "mean",
        "encoder_prefix_ids": tokenizer.encode(prefix.strip(), add_special_tokens=False) or None,
    }


def is_sentence_encoder(name: str) -> bool:
    return bool(_read(name, "modules.json", None))


def retrieval_usage(name: str) -> tuple[str, str, str]:
    """A sentence encoder's pooling, and its prefixes for a question and for a passage."""
    steps = {one["type"].rpartition(".")[2] for one in _read(name, "modules.json", None)}
    steps.add(pooling := _pooling(name, None))
    if others := steps - {"Transformer", "Pooling", "Normalize", "mean", "cls"}:
        raise ValueError(f"it makes its vectors with {min(others)}, and not by mean or cls alone.")
    prompts = {"query": _E5_PREFIX, "passage": "passage: "} if _E5.search(Path(name).name) else {}
    stated = _read(name, "config_sentence_transformers.json", None).get("prompts", {})
    prompts |= {use: prompt for use, prompt in stated.items() if prompt}
    return pooling, prompts.get("query", ""), prompts.get("document", prompts.get("passage", ""))


def _pooling(name: str, revision: str | None) -> str:
    modules = _read(name, "modules.json", revision)
    folder = next((one["path"] for one in modules if one["type"].endswith("Pooling")), "1_Pooling")
    config = _read(name, f"{folder}/config.json", revision)
    flags = (key.split("_")[2] for key in config if key.startswith("pooling_mode_") and config[key])
    return str(config.get("pooling_mode") or min(flags, default="mean"))


def _read(name: str, file: str, revision: str | None) -> Any:
    path = optional_file(name, file, revision=revision)
    return json.loads(path.read_text(encoding="utf-8")) if path else {}
