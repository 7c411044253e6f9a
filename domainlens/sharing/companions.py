"""The files that a model is no use without, and so carries from its loading to its saving."""

import os
from pathlib import Path
from typing import Any

from transformers.utils import PROCESSOR_NAME, cached_file

from .hub import CARD_NAME

COMPANIONS = (PROCESSOR_NAME, "tokenizer.json", "tokenizer_config.json", CARD_NAME)


def optional_file(place: str | os.PathLike[str], name: str, **hub_kwargs: Any) -> Path | None:
    """A file of a folder or of a Hub repository, if it has one."""
    file = cached_file(
        place,
        name,
        _raise_exceptions_for_missing_entries=False,
        _raise_exceptions_for_connection_errors=False,
        **hub_kwargs,
    )
    return Path(file) if file else None


def read_companions(place: str | os.PathLike[str], **hub_kwargs: Any) -> dict[str, bytes]:
    files = {name: optional_file(place, name, **hub_kwargs) for name in COMPANIONS}
    return {name: file.read_bytes() for name, file in files.items() if file}


def write_companions(companions: dict[str, bytes], folder: Path) -> None:
    """A file that is already there is left as it is."""
    for name, content in companions.items():
        if not (folder / name).exists():
            (folder / name).write_bytes(content)
