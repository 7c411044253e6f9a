"""The texts of a report: from files, or from rows in memory."""

import os
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import cast

from ..errors import InputError
from ..labels.cells import LabelReader
from ..labels.label_column import LabelColumn
from ..reading.columns import Row, find_column
from ..reading.file_documents import FileDocument, read_documents, row_document
from ..reading.files import Reading, Source
from ..reading.training_data import Data, open_splits

_IN_MEMORY = "The data"


def read_sources(documents: Data, reading: Reading) -> list[FileDocument]:
    """A string is a path, a folder or a glob. In a list, a string is a text and a `Path` a file."""
    if isinstance(documents, str | os.PathLike):
        return list(read_documents([os.fspath(documents)], reading))
    if isinstance(documents, Mapping) and isinstance(documents.get("text"), str):
        documents = [documents]
    sources: list[FileDocument] = []
    for parts in open_splits(documents).values():
        for item in cast(Iterable[object], parts[0]):
            if isinstance(item, os.PathLike):
                sources += read_documents([os.fspath(item)], reading)
            else:
                sources.append(_source(item, len(sources), reading))
    return sources


def _source(item: object, number: int, reading: Reading) -> FileDocument:
    if isinstance(item, FileDocument):
        return item
    row = dict(item) if isinstance(item, Mapping) else {reading.text_column: item}
    document = row_document(row, Source(_IN_MEMORY, reading), f"{_IN_MEMORY}, row {number}")
    if isinstance(marks := row.get("marks"), tuple):  # From `read_document`.
        document["marks"] = marks
        del row["marks"]
    place = {"row": number} | ({"id": row[column]} if (column := find_column(row, "id")) else {})
    return FileDocument(place, document, row)


def own_labels(sources: list[FileDocument], domains: Iterable[str]) -> list[list[str] | None]:
    """What each row has in a column of labels, read as `train_detector` reads it."""
    read, found = LabelColumn([source.row for source in sources], LabelReader(domains)), []
    for source in sources:
        try:
            found.append(read(source.row))
        except InputError as error:
            raise InputError(f"{source.title}: {error}") from error
    return found


def source_id(source: FileDocument) -> str | int:
    """The row's own id, or else its file and row."""
    place = source.place
    if isinstance(own := place.get("id"), str | int) and own != "":
        return own
    if own is not None and own == own and own != "":  # Not NaN.
        return str(own)
    if "file" not in place:
        return place["row"]
    return f"{place['file']}, {source.position}" if source.position else place["file"]


def columns_for_groups(sources: list[FileDocument]) -> Iterator[Row]:
    """Each text's row, with its `file` and its `folder`, less the folders that all share."""
    files = {file: Path(file) for one in sources if (file := one.place.get("file"))}
    levels = zip(*(path.parent.parts for path in files.values()), strict=False)
    shared = len([*takewhile(lambda names: len(set(names)) == 1, levels)])
    for source in sources:
        implied = {}
        if path := files.get(source.place.get("file")):
            folder = "/".join(path.parent.parts[shared:]) or path.parent.name or "."
            implied = {"file": "/".join(path.parts[shared:]), "folder": folder}
        if "row" in source.place:  # A table's own columns come first.
            implied = {k: one for k, one in implied.items() if not find_column(source.row, k)}
        yield source.row | implied


def name_of(sources: list[FileDocument]) -> str:
    files = list(dict.fromkeys(one.place.get("file", _IN_MEMORY) for one in sources))
    if not files:
        raise InputError("There are no texts to report on.")
    return Path(files[0]).name + (f" and {len(files) - 1:,} more" if files[1:] else "")
