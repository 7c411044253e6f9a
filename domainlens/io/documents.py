"""The documents in a user's files, each with the place that it came from."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..processing.document import MAX_CHARACTERS, check_size
from .columns import Row, find_column, missing_column
from .formats import read_document
from .references import as_text
from .tables import is_table, read_table

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Record:
    """`place` has the `file` and, from a table, the `row`, counted from 0, and any `id`."""

    place: dict[str, Any]
    document: dict[str, Any]

    @property
    def title(self) -> str:
        details = [f"{key} {self.place[key]}" for key in ("row", "id") if key in self.place]
        return ", ".join([self.place["file"], *details])


def read_documents(
    files: Iterable[str],
    text_column: str = "text",
    encoding: str | None = None,
    max_characters: int = MAX_CHARACTERS,
) -> Iterator[Record]:
    """A text file, or `-`, is one document. A table has one in each row."""
    for file in files:
        if not is_table(file):
            yield Record({"file": file}, {"text": read_document(file, encoding, max_characters)})
            continue
        rows = read_table(file, [text_column, "sentences"], encoding, max_characters)
        number = None
        for number, row in enumerate(rows):
            place: dict[str, Any] = {"file": file, "row": number}
            if id_column := find_column(row, "id"):
                place["id"] = row[id_column]
            document = row_document(row, text_column, where := f"{file}, row {number}")
            check_size(len(full_text(document)), max_characters, where)
            yield Record(place, document)
        if number is None:
            logger.warning("%s has no rows.", file)


def row_document(row: Row, text_column: str, where: str, text_first: bool = False) -> Row:
    """The document in a row. Where it has both a text and `sentences`, `text_first` decides."""
    sentences, source = (row.get(find_column(row, name) or "") for name in ("sentences", "source"))
    column = find_column(row, text_column)
    if isinstance(sentences, list) and text_column == "text":
        is_split = sentences and all(isinstance(one, str) for one in sentences)
        if not (column and row[column]) or (is_split and not text_first):
            return {"sentences": [as_text(one, where) for one in sentences], "source": source}
    if column is None:
        raise missing_column(where, text_column, row, "--text-column")
    return {"text": as_text(row[column], where), "source": source}


def full_text(document: dict[str, Any]) -> str:
    """The string that a result's offsets count in."""
    return document["text"] if "text" in document else "\n".join(document["sentences"])
