"""The documents in a user's files, each with the place that it came from."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import unescape

from ..errors import InputError
from ..processing.document import MAX_CHARACTERS, check_size
from .columns import Row, as_text, cell_in, find_column, missing_column
from .files import Reading, Source
from .folders import find_files
from .formats.parts import DocumentRow, joined
from .formats.visible_text import visible_parts
from .formats.web_pages import page_parts
from .records import Position
from .tables import is_table, read_records

logger = logging.getLogger(__name__)

_TAG = re.compile(r"</(?:p|div|span|a|b|i|li|td|strong|em|h\d|body|html)>|<br ?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d+|#[xX][\da-fA-F]+|[a-zA-Z]\w+);")
_PAGE = re.compile(r"<(?:html|body)\b", re.IGNORECASE)


@dataclass(frozen=True)
class FileDocument:
    """
    Attributes:
        place: The `file` and, from a table, the `row`, counted from 0, and any `id`.
        document: What a pipeline takes.
        row: All of the table's columns.
        position: Where a person finds the row in its file.
    """

    place: Row
    document: Row
    row: Row
    position: Position | None = None

    @property
    def title(self) -> str:
        details = [str(self.position)] if self.position else []
        details += [f"id {self.place['id']}"] if "id" in self.place else []
        return ", ".join([self.place["file"], *details])


def read_document(
    path: str | os.PathLike[str],
    encoding: str | None = None,
    max_characters: int = MAX_CHARACTERS,
    whole_page: bool = False,
) -> Row:
    """Read a text, HTML, PDF, Word, e-mail or captions file.

    Args:
        path: A path or a URL.
        encoding: The file's text encoding. By default it is detected.
        max_characters: A longer document is refused.
        whole_page: Keep all of a web page's visible text, and not just its article.

    Returns:
        A document for any pipeline: its `text`, and `marks` for its headings, pages and so on.
    """
    if is_table(name := os.fspath(path)):
        raise InputError(f"{name} is a table. Load it with pandas or datasets, and pass its rows.")
    source = Source(name, Reading("text", encoding, max_characters, whole_page))
    return next(_documents_in(source)).document


def read_documents(inputs: Iterable[str], reading: Reading | None = None) -> Iterator[FileDocument]:
    """The documents of files, folders, globs and URLs. A table has one in each row."""
    reading = reading or Reading()
    for file in find_files(inputs, reading):
        yield from _documents_in(Source(file, reading))


def _documents_in(source: Source) -> Iterator[FileDocument]:
    file, reading, number = source.name, source.reading, None
    has_rows, notices = is_table(file), TextNotices(file)
    for number, record in enumerate(read_records(source, [reading.text_column, "sentences"])):
        row, position = record.row(file), record.position if has_rows else None
        place: Row = {"file": file, "row": number} if position else {"file": file}
        where = f"{file}, {position}" if position else file
        if id_column := find_column(row, "id"):
            place["id"] = row[id_column]
        document = row_document(row, source, where)
        check_size(len(full_text(document)), reading.max_characters, where)
        if position:
            notices.check(document, position)
        yield FileDocument(place, document, row, position)
    if number is None:
        logger.warning("%s has no rows.", file)


def row_document(row: Row, source: Source, where: str, text_first: bool = False) -> Row:
    """The document in a row. Where it has both a text and `sentences`, `text_first` decides."""
    text_column = source.reading.text_column
    sentences, outlet = cell_in(row, "sentences"), cell_in(row, "source")
    column = find_column(row, text_column)
    if isinstance(sentences, list) and text_column == "text":
        is_split = sentences and all(isinstance(one, str) for one in sentences)
        if not (column and row[column]) or (is_split and not text_first):
            return {"sentences": [as_text(one, where) for one in sentences], "source": outlet}
    if column is None:
        raise missing_column(where, text_column, row, "--text-column")
    text = as_text(row[column], where)
    if isinstance(row, DocumentRow):
        return {"text": text, "marks": row.marks}
    if source.reading.strip_html:
        parts = page_parts(text, source) if _PAGE.search(text) else visible_parts(text)
        return joined(parts) | {"source": outlet}
    return {"text": text, "source": outlet}


@dataclass
class TextNotices:
    """Tells, once for a table, of each kind of cell that may not be read as the user means."""

    file: str
    has_markup: bool = False
    has_blank: bool = False

    def check(self, document: Row, position: Position) -> None:
        text = full_text(document)
        is_plain = "text" in document and "marks" not in document
        if is_plain and not self.has_markup and _is_markup(text):
            self.has_markup = True
            logger.warning(
                "The cells of %s hold HTML. Read them as such with --strip-html.", self.file
            )
        if not self.has_blank and not text.strip():  # A skipped question, or a line of totals.
            self.has_blank = True
            logger.warning("%s has rows with no text, such as %s.", self.file, position)


def _is_markup(text: str) -> bool:
    return bool(_TAG.search(text)) or any(unescape(one) != one for one in _ENTITY.findall(text))


def full_text(document: Row) -> str:
    """The string that a result's offsets count in."""
    return document["text"] if "text" in document else "\n".join(document["sentences"])
