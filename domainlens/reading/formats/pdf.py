"""A PDF's lines of text, and where each stands."""

import ctypes
import logging
import math
from collections.abc import Iterator
from typing import Any

from ...errors import InputError, require_extra
from ...processing.document import check_size
from ...processing.words import without_ligatures
from ..files import Source
from .parts import Part
from .pdf_layout import SOFT_HYPHEN, Line, paragraphs

logger = logging.getLogger(__name__)

_LINE_END_HYPHENS = "\x02\ufffe"
_FULL_TURN = 360


def parts(data: bytes, source: Source) -> list[Part]:
    require_extra("documents", "pypdfium2")
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{source.name} is a damaged or locked PDF: {error}") from error
    pages, scanned, characters = [], [], 0
    with document:
        for number, page in enumerate(document, start=1):
            text = page.get_textpage()
            characters += text.count_chars()
            check_size(characters, source.reading.max_characters, source.name)
            pages.append(list(_lines(text, number)))
            if not pages[-1] and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                scanned.append(str(number))
            page.close()
    if not any(pages):
        raise InputError(
            f"{source.name} has no text, so it is probably scanned. Run OCR on it first."
        )
    if scanned:
        logger.warning("%s has only pictures on page %s.", source.name, ", ".join(scanned))
    return paragraphs(pages)


def _lines(text: Any, page: int) -> Iterator[Line]:
    from pypdfium2 import raw

    codes = [raw.FPDFText_GetUnicode(text, at) for at in range(text.count_chars())]
    characters = "".join(map(chr, codes)) + "\n"
    start = 0
    for end, character in enumerate(characters):
        if character == "\n" or character in _LINE_END_HYPHENS:
            line = characters[start:end]
            if words := without_ligatures(line).split():
                first, last = end - len(line.lstrip()), start + len(line.rstrip()) - 1
                # pdfium counts UTF-16 units, of which a character such as an emoji takes two.
                whole = (
                    " ".join(words).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                )
                hyphen = SOFT_HYPHEN * (character != "\n")
                yield Line(whole + hyphen, page, *_measures(text, first, last))
            start = end + 1


def _measures(text: Any, first: int, last: int) -> tuple[float, float, float, float, int, bool]:
    """The rest of a `Line`, whose characters run from `first` to `last`."""
    from pypdfium2 import raw

    samples = [first + (last - first) * quarter // 4 for quarter in range(5)]
    boxes = [text.get_charbox(at, loose=True) for at in samples]
    size, baseline = max(_size_and_baseline(text, at) for at in samples[1:])  # No drop capital.
    angle = round(math.degrees(raw.FPDFText_GetCharAngle(text, first)) / 90) * 90 % _FULL_TURN
    is_bold = all(_is_bold(text, at) for at in (first, last))
    return boxes[0][0], boxes[-1][2], baseline, size, angle, is_bold


def _size_and_baseline(text: Any, at: int) -> tuple[float, float]:
    from pypdfium2 import raw

    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(text, at, matrix)
    raw.FPDFText_GetCharOrigin(text, at, x, y)
    return raw.FPDFText_GetFontSize(text, at) * math.hypot(matrix.c, matrix.d), y.value


def _is_bold(text: Any, at: int) -> bool:
    """By its font's name, since few files state a weight."""
    from pypdfium2 import raw

    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(text, at, name, len(name), None)
    return any(sign in name.value.lower() for sign in (b"bold", b"-medi", b"cmbx"))
