"""Training and evaluation data: a file, a folder, a Hub dataset, or rows in memory."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ..errors import InputError, require_extra
from ..processing.document import members_of, text_of
from .addresses import is_url
from .columns import Row, as_text, find_column, missing_column
from .files import Reading, Source, check_exists, file_type
from .folders import find_files
from .formats import parquet
from .tables import is_table, placed_rows

if TYPE_CHECKING:
    from datasets import Features

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")

# A table file, a folder, a Hub dataset's id, a `Dataset`, a `DataFrame`, dicts or bare texts.
Data = str | os.PathLike[str] | Iterable[object]


class Rows:
    """Rows that can be read any number of times, under the names that the task knows.

    Args:
        columns: For each field, the column that holds it.
        required: Groups of fields. The data must hold one of each group.
        split: The split to read, of data that has splits.
    """

    def __init__(
        self,
        data: Data,
        columns: Mapping[str, str],
        required: Iterable[tuple[str, ...]],
        split: str = "train",
        encoding: str | None = None,
    ) -> None:
        self.columns, self.required = dict(columns), list(required)
        self.name = str(data) if isinstance(data, str | os.PathLike) else "The data"
        # For a model card, which must hold no path of this machine.
        self.public_name = data if isinstance(data, str) else ""
        if isinstance(data, str | os.PathLike) and Path(data).exists():
            self.public_name = Path(data).resolve().name
        elif is_url(self.public_name):  # Nor an address's password or signature.
            self.public_name = Path(urlsplit(self.public_name).path).name
        self._wanted = [self.columns[field] for field in self.required[0]]
        self._reading = Reading(self._wanted[0], encoding)
        splits = open_splits(data, self._reading)
        if split not in splits and len(splits) > 1:
            raise InputError(f"{self.name} has no {split!r} split, only {', '.join(splits)}.")
        self.parts = splits.get(split) or next(iter(splits.values()))
        self._seen: dict[str, None] = {}
        self.validation_parts = splits.get("validation") if split == "train" else None

    def __iter__(self) -> Iterator[Row]:
        return (row for _, row in self.placed())

    def placed(self) -> Iterator[tuple[str, Row]]:
        """Each row after its place, as a message names it."""
        seen: dict[str, None] = {}
        for part in self.parts:
            for place, row in self._read(part):
                seen |= dict.fromkeys(map(str, row))
                self._seen = seen
                found = {field: find_column(row, name) for field, name in self.columns.items()}
                yield place, {field: row[column] for field, column in found.items() if column}
        self._seen = seen
        if not seen:
            raise InputError(f"{self.name} has no rows.")
        for group in self.required:
            if error := self.missing(group):
                raise error

    def has(self, column: str) -> bool:
        """Whether any row read so far has it."""
        return find_column(self._seen, column) is not None

    def missing(self, group: tuple[str, ...]) -> InputError | None:
        """The error for having none of a group of fields, in the rows read so far."""
        if any(self.has(self.columns[field]) for field in group):
            return None
        return missing_column(self.name, self.columns[group[0]], self._seen, f"--{group[0]}-column")

    def _read(self, part: Data) -> Iterator[tuple[str, Row]]:
        if isinstance(part, str | os.PathLike):
            part = os.fspath(part)
            classes = _classes(_features(part) if file_type(part) == ".parquet" else None)
            implied = {} if is_table(part) else {"folder": Path(part).parent.name}
            for place, row in placed_rows(Source(part, self._reading), self._wanted):
                yield place, _with_label_names(row | implied, classes)
            return
        classes = _classes(getattr(part, "features", None))
        items = part.with_format(None) if hasattr(part, "with_format") else part
        for number, item in enumerate(items, start=1):
            place = f"{self.name}, row {number}"
            if not isinstance(item, Mapping):
                item = {self._wanted[0]: as_text(text_of(item), place)}
            yield place, _with_label_names(item, classes)


def open_splits(data: Data, reading: Reading | None = None) -> dict[str, list[Data]]:
    """The tables of each split: paths, datasets or lists of dicts."""
    if isinstance(data, str | os.PathLike):
        if is_url(str(data)):
            return {"train": [data]}
        path = Path(data)
        if path.is_dir():
            return _folder_splits(path, reading or Reading())
        if is_table(path) or not _HUB_ID.fullmatch(str(data)) or path.parent.is_dir():
            check_exists(path)
            return {"train": [path]}
        data = _datasets().load_dataset(str(data))
    if isinstance(data, Mapping):
        if all(hasattr(split, "features") for split in data.values()):
            return {str(name): [split] for name, split in data.items()}
        data = [dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True)]
    elif not isinstance(data, Iterable) and not hasattr(data, "__getitem__"):
        raise InputError(f"Data must be a file, a folder, a dataset or rows, not {data!r}.")
    return {"train": [list(data) if isinstance(data, Iterator) else members_of(data)]}


def _folder_splits(folder: Path, reading: Reading) -> dict[str, list[Data]]:
    """Files belong to the split that they are named for: `train-0.jsonl.gz`, `test.csv`."""
    if any((folder / marker).exists() for marker in ("dataset_dict.json", "state.json")):
        return open_splits(_datasets().load_from_disk(str(folder)))
    if (folder / "README.md").exists() and (folder / "data").is_dir():
        return open_splits(_datasets().load_dataset(str(folder)))
    files = list(map(Path, find_files([str(folder)], reading)))
    tables = list(filter(is_table, files))
    splits: dict[str, list[Data]] = {}
    for table in [one for one in tables if one.parent == folder] or tables:
        if named := re.match(r"(train|validation|test)(?:[-_]\d[^.]*)?\.", table.name):
            splits.setdefault(named[1], []).append(table)
    if splits and (documents := [file for file in files if not is_table(file)]):
        splits.setdefault("train", []).extend(documents)
    return splits or {"train": [*files]}


def _features(table: str | Path) -> "Features | None":
    """`datasets` saves a `ClassLabel` in Parquet as numbers, with the names in the metadata."""
    with parquet.opened(Source(str(table))) as file:
        schema = file.schema_arrow
    has_classes = b"ClassLabel" in (schema.metadata or {}).get(b"huggingface", b"")
    return _datasets().Features.from_arrow_schema(schema) if has_classes else None


def _classes(features: "Features | None") -> dict[str, list[str]]:
    """The names of each `ClassLabel` column's classes."""
    members = {name: getattr(one, "feature", one) for name, one in (features or {}).items()}
    return {name: one.names for name, one in members.items() if hasattr(one, "names")}


def _with_label_names(row: Mapping[str, Any], classes: dict[str, list[str]]) -> Row:
    named = dict(row)
    for column, names in classes.items():
        numbers = row[column] if isinstance(row[column], list) else [row[column]]
        known = [names[number] for number in numbers if number is not None and number >= 0]
        named[column] = known if isinstance(row[column], list) else next(iter(known), None)
    return named


def _datasets() -> ModuleType:
    require_extra("train", "datasets")
    import datasets

    return datasets
