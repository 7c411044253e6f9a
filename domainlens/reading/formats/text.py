"""Plain text and Markdown, kept as they are, so that offsets count in the file's own text."""

import re
from collections.abc import Iterator

from ...errors import InputError
from ..files import Source
from .parts import Part

_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ue000-\uf8ff]")
_SAMPLE = 4096
# Text may have this many stray control characters, or this share. A binary file has more.
_STRAYS, _STRAYS_SHARE = 3, 0.02


def parts(data: bytes, source: Source) -> Iterator[Part]:
    text = source.decode(data)
    start = text[:_SAMPLE]
    is_binary = len(_NOT_TEXT.findall(start)) > max(_STRAYS, _STRAYS_SHARE * len(start))
    if is_binary or start.startswith("{\\rtf"):
        raise InputError(
            f"{source.name} is binary or in an unknown format. Save it as .docx or text."
        )
    yield Part(text)
