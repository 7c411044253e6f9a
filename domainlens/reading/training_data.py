"""Training and evaluation data: a file, a folder, a Hub dataset, or rows in memory."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError, require_extra
from ..processing.document import members_of, text_of
from .addresses import is_url
from .columns import Row, as_text, find_column, missing_column
from .files import Source, check_exists, file_type
from .folders import find_files
from .formats import parquet
from .tables import is_table, read_table

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class Rows:
    """Rows that can be read any number of times, under the names that the task knows.

    Args:
        data: A table file, a folder, a Hub dataset's id, a `Dataset`, a `DataFrame`, dicts or
            bare texts.
        columns: For each field, the column that holds it.
        required: Groups of fields. The data must hold one of each group.
        split: The split to read, of data that has splits.
    """

    def __init__(
        self,
        data: Any,
        columns: Mapping[str, str],
        required: Iterable[tuple[str, ...]],
        split: str = "train",
        encoding: str | None = None,
    ) -> None:
        self.columns, self.required, self.encoding = dict(columns), list(required), encoding
        self.name = str(data) if isinstance(data, str | os.PathLike) else "The data"
        # For a model card, which must hold no path of this machine.
        is_path = isinstance(data, str | os.PathLike) and Path(data).exists()
        self.public_name = (
            Path(data).resolve().name if is_path else data if isinstance(data, str) else ""
        )
        splits = open_splits(data)
        if split not in splits and len(splits) > 1:
            raise InputError(f"{self.name} has no {split!r} split, only {', '.join(splits)}.")
        self.parts = splits.get(split) or next(iter(splits.values()))
        self._seen: dict[str, None] = {}
        self.validation_parts = splits.get("validation") if split == "train" else None

    def __iter__(self) -> Iterator[Row]:
        seen = self._seen = {}
        for part in self.parts:
            for row in self._read(part):
                if not isinstance(row, Mapping):
                    row = {self.columns[self.required[0][0]]: as_text(text_of(row), self.name)}
                seen |= dict.fromkeys(map(str, row))
                found = {field: find_column(row, name) for field, name in self.columns.items()}
                yield {field: row[column] for field, column in found.items() if column}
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

    def _read(self, part: Any) -> Iterable[Any]:
        if not isinstance(part, str | Path):
            return _with_label_names(part, part.features) if hasattr(part, "features") else part
        rows = read_table(part, [self.columns[field] for field in self.required[0]], self.encoding)
        if not is_table(part):
            return (row | {"folder": Path(part).parent.name} for row in rows)
        return _with_label_names(rows, _features(part)) if file_type(part) == ".parquet" else rows


def open_splits(data: Any) -> dict[str, list[Any]]:
    """The tables of each split: paths, datasets or lists of dicts."""
    if isinstance(data, str | os.PathLike):
        if is_url(str(data)):
            return {"train": [data]}
        path = Path(data)
        if path.is_dir():
            return _folder_splits(path)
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


def _folder_splits(folder: Path) -> dict[str, list[Any]]:
    """Files belong to the split that they are named for: `train-0.jsonl.gz`, `test.csv`."""
    if any((folder / marker).exists() for marker in ("dataset_dict.json", "state.json")):
        return open_splits(_datasets().load_from_disk(str(folder)))
    if (folder / "README.md").exists() and (folder / "data").is_dir():
        return open_splits(_datasets().load_dataset(str(folder)))
    splits: dict[str, list[Any]] = {}
    tables = sorted(filter(is_table, folder.glob("[!.]*")))
    tables = tables or list(map(Path, find_files([str(folder)], tables_first=True)))
    for table in tables:
        named = re.match(r"(train|validation|test)(?:[-_]\d[^.]*)?\.", table.name)
        if named and is_table(table):
            splits.setdefault(named[1], []).append(table)
    return splits or {"train": tables}


def _features(table: str | Path) -> Any:
    """`datasets` saves a `ClassLabel` in Parquet as numbers, with the names in the metadata."""
    with parquet.opened(Source(str(table))) as file:
        schema = file.schema_arrow
    has_classes = b"ClassLabel" in (schema.metadata or {}).get(b"huggingface", b"")
    return _datasets().Features.from_arrow_schema(schema) if has_classes else {}


def _with_label_names(rows: Any, features: Any) -> Iterator[Row]:
    """Give `ClassLabel` columns their names in place of their numbers."""
    features = {name: getattr(one, "feature", one) for name, one in (features or {}).items()}
    classes = {name: one.names for name, one in features.items() if hasattr(one, "names")}
    for row in rows.with_format(None) if hasattr(rows, "with_format") else rows:
        for column, names in classes.items():
            numbers = row[column] if isinstance(row[column], list) else [row[column]]
            known = [names[number] for number in numbers if number is not None and number >= 0]
            row[column] = known if isinstance(row[column], list) else next(iter(known), None)
        yield row


def _datasets() -> Any:
    require_extra("train", "datasets")
    import datasets

    return datasets
