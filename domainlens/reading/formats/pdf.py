"""A PDF's lines of text, and where each stands."""

import ctypes
import logging
import math
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ...errors import InputError, require_extra
from ...processing.document import check_size
from ...processing.words import without_ligatures
from ..files import Source
from .parts import Part
from .pdf_layout import SOFT_HYPHEN, Line, paragraphs

if TYPE_CHECKING:
    from pypdfium2 import PdfObject, PdfPage, PdfTextPage

logger = logging.getLogger(__name__)

_LINE_END_HYPHENS = "\x02\ufffe"
_FULL_TURN = 360
# PDFium is not thread-safe, even for different documents.
_PDFIUM = threading.Lock()
# Pictures cover this share of a scanned page. Its stamps are in a margin, or have few characters.
_SCANNED_SHARE, _MARGIN, _LONGEST_STAMP = 0.4, 0.1, 60


class _Page(NamedTuple):
    """`is_pictured` is for a page with a picture and no more text than a stamp has."""

    lines: list[Line]
    is_pictured: bool


def parts(data: bytes, source: Source) -> list[Part]:
    require_extra("documents", "pypdfium2")
    with _PDFIUM:
        pages = list(_pages(data, source))
    if not any(page.lines and not page.is_pictured for page in pages):
        raise InputError(
            f"{source.name} has next to no text, so it is probably scanned. Run OCR on it first."
        )
    if scanned := [str(at) for at, page in enumerate(pages, start=1) if page.is_pictured]:
        logger.warning("%s has little but pictures on page %s.", source.name, ", ".join(scanned))
    return paragraphs([page.lines for page in pages])


def _pages(data: bytes, source: Source) -> Iterator[_Page]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{source.name} is a damaged or locked PDF: {error}") from error
    characters = 0
    with document:  # It closes its pages, which the collector would do without the lock.
        for number, page in enumerate(document, start=1):
            text = page.get_textpage()
            characters += text.count_chars()
            check_size(characters, source.reading.max_characters, source.name)
            yield _read_page(page, text, number)
            page.close()


def _read_page(page: "PdfPage", text: "PdfTextPage", number: int) -> _Page:
    from pypdfium2 import raw

    left, bottom, right, top = page.get_bbox()
    objects = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_TEXT]))
    pictures = sum(_area(one) for one in objects if one.type == raw.FPDF_PAGEOBJ_IMAGE)
    is_covered = pictures > _SCANNED_SHARE * (right - left) * (top - bottom)
    has_invisible = any(_is_invisible(one.raw) for one in objects)
    # Over a scan, invisible text is what OCR read there. Anywhere else it is hidden.
    characters = _characters(text, drops_invisible=has_invisible and not is_covered)
    lines = [
        line
        for line in _lines(characters, text, number)
        if max(line.left, line.right) >= left and min(line.left, line.right) <= right
        if bottom <= line.baseline <= top
    ]
    margin = _MARGIN * (top - bottom)
    body = sum(len(line.text) for line in lines if bottom + margin < line.baseline < top - margin)
    is_stamped = is_covered and not has_invisible and body < _LONGEST_STAMP
    return _Page(lines, is_stamped or (pictures > 0 and not lines))


def _area(picture: "PdfObject") -> float:
    """On the page: a picture is a unit square, scaled by its own matrix and by its containers'."""
    a, b, c, d, _, _ = picture.get_matrix().get()
    return float(abs(a * d - b * c) * (_area(picture.container) if picture.container else 1))


def _is_invisible(page_object: object) -> bool:
    from pypdfium2 import raw

    return raw.FPDFTextObj_GetTextRenderMode(page_object) == raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _characters(text: "PdfTextPage", drops_invisible: bool) -> str:
    from pypdfium2 import raw

    characters = [chr(raw.FPDFText_GetUnicode(text, at)) for at in range(text.count_chars())]
    for at in range(len(characters) * drops_invisible):
        if characters[at] != "\n" and _is_invisible(raw.FPDFText_GetTextObject(text, at)):
            characters[at] = " "
    return "".join(characters) + "\n"


def _lines(characters: str, text: "PdfTextPage", page: int) -> Iterator[Line]:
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


def _measures(
    text: "PdfTextPage", first: int, last: int
) -> tuple[float, float, float, float, int, bool]:
    """The rest of a `Line`, whose characters run from `first` to `last`."""
    from pypdfium2 import raw

    samples = [first + (last - first) * quarter // 4 for quarter in range(5)]
    boxes = [text.get_charbox(at, loose=True) for at in samples]
    size, baseline = max(_size_and_baseline(text, at) for at in samples[1:])  # No drop capital.
    angle = round(math.degrees(raw.FPDFText_GetCharAngle(text, first)) / 90) * 90 % _FULL_TURN
    is_bold = all(_is_bold(text, at) for at in (first, last))
    return boxes[0][0], boxes[-1][2], baseline, size, angle, is_bold


def _size_and_baseline(text: "PdfTextPage", at: int) -> tuple[float, float]:
    from pypdfium2 import raw

    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(text, at, matrix)
    raw.FPDFText_GetCharOrigin(text, at, x, y)
    return raw.FPDFText_GetFontSize(text, at) * math.hypot(matrix.c, matrix.d), y.value


def _is_bold(text: "PdfTextPage", at: int) -> bool:
    """By its font's name, since few files state a weight."""
    from pypdfium2 import raw

    name = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(text, at, name, len(name), None)
    return any(sign in name.value.lower() for sign in (b"bold", b"-medi", b"cmbx"))
