"""Plain text and Markdown, kept as they are, so that offsets count in the file's own text."""

import re
from collections.abc import Iterator

from ...errors import InputError
from ..files import Source, file_type
from .parts import Part

_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ue000-\uf8ff]")
_SAMPLE = 4096
# Text may have this many stray control characters, or this share. A binary file has more.
_STRAYS, _STRAYS_SHARE = 3, 0.02
_MARKDOWN_COMMENT = re.compile(
    r"""^[ ]*+(```|~~~).*?(?:^[ ]*+\1|\Z) | `[^`\n]++`
      | (?P<comment> <!--(?:(?!<!--).)*?--> | ^\[(?://|comment)\]:[^\n]*+ )""",
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_COMMENTS = {
    ".md": _MARKDOWN_COMMENT,
    ".markdown": _MARKDOWN_COMMENT,
    ".rst": re.compile(
        r"^(?P<comment>\.\.(?!\S)(?! +[\[_|]|.*::).*+(?:(?:\n[ \t\r]*+)+(?<=[ \t])\S.*+)*+)",
        re.MULTILINE,
    ),
}


def parts(data: bytes, source: Source) -> Iterator[Part]:
    text = source.decode(data)
    start = text[:_SAMPLE]
    is_binary = len(_NOT_TEXT.findall(start)) > max(_STRAYS, _STRAYS_SHARE * len(start))
    if is_binary or start.startswith("{\\rtf"):
        raise InputError(
            f"{source.name} is binary or in an unknown format. Save it as .docx or text."
        )
    comments = _COMMENTS.get(file_type(source.name))
    yield Part(comments.sub(_blanked, text) if comments else text)


def _blanked(found: re.Match[str]) -> str:
    """A comment becomes as many spaces. What looks like one within code stays."""
    return re.sub(r"[^\r\n]", " ", found[0]) if found["comment"] else found[0]
