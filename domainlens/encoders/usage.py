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
    modules = _read(name, "modules.json", revision)
    folder = next((one["path"] for one in modules if one["type"].endswith("Pooling")), "1_Pooling")
    pooling = _read(name, f"{folder}/config.json", revision)
    is_cls = pooling.get("pooling_mode_cls_token") or pooling.get("pooling_mode") == "cls"

    settings = _read(name, "config_sentence_transformers.json", revision)
    prompts = map(settings.get("prompts", {}).get, (settings.get("default_prompt_name"), *_PROMPTS))
    prefix = next(filter(None, prompts), _E5_PREFIX if _E5.search(Path(name).name) else "")
    return {
        "encoder_pooling": "cls" if is_cls else "mean",
        "encoder_prefix_ids": tokenizer.encode(prefix.strip(), add_special_tokens=False) or None,
    }


def _read(name: str, file: str, revision: str | None) -> Any:
    path = optional_file(name, file, revision=revision)
    return json.loads(path.read_text(encoding="utf-8")) if path else {}
