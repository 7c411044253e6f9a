"""Find a builder's input files, and tell which split each is for."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from tqdm.auto import tqdm

from ..errors import InputError
from ..processing.document import as_document
from ..processing.sentences import plain
from ..reading.columns import Row, as_text, find_column
from ..reading.files import Reading, Source, check_exists
from ..reading.folders import files_under
from ..reading.tables import is_table, placed_rows

Input = str | os.PathLike[str]
Item = TypeVar("Item")

_SPLITS = {"train": "train", "test": "test"} | dict.fromkeys(
    ("validation", "valid", "val", "dev"), "validation"
)


def as_inputs(inputs: Input | Iterable[Input]) -> list[str]:
    several = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    return [os.fspath(one) for one in several]


def is_hub_id(name: str) -> bool:
    """Whether `name` looks like `owner/dataset`, and not like a mistyped path."""
    path = Path(name)
    is_path = path.parent.is_dir() or is_table(path) or path.suffix == ".story"
    return not is_path and re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) is not None


def files_in(inputs: Iterable[Input]) -> Iterator[Path]:
    """Each file, and each visible file under each folder, in a fixed order."""
    for path in map(Path, inputs):
        if path.is_dir():
            yield from files_under(path)
        else:
            check_exists(path)
            yield path


def named_split(name: str) -> str | None:
    """The split that a name such as `dev.jsonl.gz` or `all_val.txt` stands for."""
    return next(filter(None, map(_SPLITS.get, re.findall("[a-z]+", name.lower()))), None)


def progress(items: Iterable[Item], name: object, unit: str) -> Iterator[Item]:
    with tqdm(items, desc=str(name), unit=f" {unit}", disable=None, leave=False) as bar:
        yield from bar


def records(path: Path, column: str, encoding: str | None) -> Iterator[tuple[str, Row]]:
    """A table's rows, each with its place."""
    source = Source(str(path), Reading(column, encoding))
    return progress(placed_rows(source, [column]), path.name, "records")


def text_fields(row: Row, names: Sequence[str], where: str) -> list[str]:
    values = []
    for name in names:
        if (column := find_column(row, name)) is None:
            found = ", ".join(map(repr, row)) or "no fields"
            raise InputError(f"{where} has no {name!r}, only {found}.")
        values.append(row[column])
    # Parquet refuses the lone surrogates that scraped text holds.
    return [plain(as_text(value, where)) for value in values]


def split_sentences(text: str) -> list[str]:
    """The sentences of `text`, each on one line."""
    document = as_document(plain(text)).with_whole_quotations()
    return [" ".join(sentence.split()) for sentence in document.sentences]
