"""The list or the code that belongs with a sentence that answers."""

import re
from collections.abc import Iterator

from ..processing.document import Document

BULLET = re.compile(r"[-*+•◦▪‣●]\s|\(?(?:\d\d?|[a-z]|[ivx]{2,4})[.)]\s")
_FENCES = ("```", "~~~")


def is_fence(sentence: str) -> bool:
    return sentence.startswith(_FENCES) and len(sentence.split()) == 1


def sequel(document: Document, index: int) -> Iterator[int]:
    """The list or code that a sentence leads into, or opens under a heading."""
    sentences, units = document.sentences, document.units
    is_first = index > 0 and (units[index - 1].kind == "heading" or is_fence(sentences[index - 1]))
    is_item = bool(BULLET.match(sentences[index])) or units[index].kind == "code"
    if not (sentences[index].rstrip("*_").endswith((":", "：")) or (is_first and is_item)):
        return
    for at in range(index + 1, len(sentences)):
        kind, gap = units[at].kind, document.text[document.spans[at - 1][1] : document.spans[at][0]]
        is_listed = kind in ("code", "table") or BULLET.match(sentences[at])
        goes_on = "\n" not in gap or sentences[at - 1].endswith((":", "：", ";", "; and", "; or"))
        if kind == "heading" or not (is_listed or goes_on):
            return
        yield at
