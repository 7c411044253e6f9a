"""One set of columns for a whole job, so that its files can be read as one table."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pyarrow
from pyarrow import DataType

from ..errors import InputError
from ..reading.columns import Row, find_column
from ..reading.file_documents import row_document
from ..reading.files import Source, file_type
from ..reading.formats import parquet
from ..reading.tables import is_table
from ..writing.delimited import Csv
from ..writing.json_lines import JsonLines
from ..writing.layouts import Layout
from ..writing.parquet import Parquet, holds
from ..writing.result_rows import beside, spread_out
from .entries import read_entries
from .step import DomainLabeler

logger = logging.getLogger(__name__)

_MOST_NESTED_FIELDS = 1000
_LARGEST_EXACT_FLOAT = 2**53
_FEATURES = b"huggingface"


def output_layout(
    kind: str, compression: str | None, sources: list[Source], labeler: DomainLabeler
) -> Layout:
    if kind == "parquet":
        return _parquet(sources, labeler, compression)
    if kind == "jsonl":
        return JsonLines(compression=compression)
    added: Row = dict.fromkeys(labeler.field_names)
    by_domain = added.keys() & {f"{labeler.prefix}scores", f"{labeler.prefix}probabilities"}
    added |= dict.fromkeys(by_domain, dict.fromkeys(labeler.domain_names))
    own = dict.fromkeys(name for source in sources for name, _, _ in _types_in(source))
    own_names, added_names = [name for name in own if name not in added], list(added)
    columns = list(_cells(added, own_names, added_names))
    return _ResultsCsv(columns, "The output", own_names, added_names, compression=compression)


@dataclass(frozen=True)
class _ResultsCsv(Csv):
    """The inputs' `own` columns, and then the `added` fields, spread out."""

    own: list[str]
    added: list[str]

    def lines(self, rows: Sequence[Row]) -> bytes:
        return super().lines([_cells(row, self.own, self.added) for row in rows])


def _cells(row: Row, own: list[str], added: list[str]) -> Row:
    return beside({name: row.get(name) for name in own}, spread_out({k: row[k] for k in added}))


def _parquet(sources: list[Source], labeler: DomainLabeler, compression: str | None) -> Parquet:
    """A column whose values have no common type is kept as text."""
    types: dict[str, DataType | None] = {}
    large: dict[str, dict[DataType | None, object]] = defaultdict(dict)
    for source in sources:
        for name, kind, value in _types_in(source):
            types[name] = _merged(types[name], kind) if name in types else kind
            if _has_large_integer(value):
                large[name][kind] = value
    added = _added_types(labeler)
    types = {name: kind for name, kind in types.items() if name not in added}
    mixed = [
        name
        for name, kind in types.items()
        if kind is None or not holds(kind, list(large[name].values()))
    ]
    # Only JSON tells 1 from "1", so only its values need quotes to come back the same.
    is_json = any("json" in file_type(source.name) for source in sources)
    text_column = find_column(types, sources[0].reading.text_column)
    as_json = [name for name in mixed if is_json and name != text_column]
    if mixed:
        form = "JSON text" if as_json else "text"
        logger.warning("With no one Parquet type, stored as %s: %s.", form, ", ".join(mixed))
    types |= dict.fromkeys(mixed, pyarrow.string()) | added
    schema = pyarrow.schema(types, _class_labels(sources, set(mixed)))
    return Parquet(schema, frozenset(as_json), frozenset(mixed).difference(as_json), compression)


def _types_in(source: Source) -> Iterator[tuple[str, DataType | None, object]]:
    """Names, types and values. Any row may add a field, so most tables are read through."""
    if not is_table(source.name):
        yield from ((name, pyarrow.string(), "") for name in ("file", source.reading.text_column))
    elif file_type(source.name) == ".parquet":
        yield from ((field.name, field.type, None) for field in _declared(source))
    else:
        for entry in read_entries(source):
            with suppress(InputError, UnicodeError):  # The workers will reject this row.
                row = entry.record.parse()
                row_document(row, source, "The row", text_first=True)
                yield from [(key.encode().decode(), _type_of(one), one) for key, one in row.items()]


def _declared(source: Source) -> pyarrow.Schema:
    if file_type(source.name) == ".parquet":
        with suppress(InputError), parquet.opened(source) as file:
            return file.schema_arrow
    return pyarrow.schema([])


def _class_labels(sources: list[Source], mixed: set[str]) -> dict[bytes, str] | None:
    """`datasets` stores a `ClassLabel` as numbers, and their names in the schema's metadata."""
    classes: dict[str, object] = {}
    for source in sources:
        saved = json.loads((_declared(source).metadata or {}).get(_FEATURES, "{}"))
        for name, feature in saved.get("info", {}).get("features", {}).items():
            is_class = "ClassLabel" in str(feature) and name not in mixed
            if is_class and classes.setdefault(name, feature) != feature:
                raise InputError(f"{source.name} has other classes in {name!r}. Label it apart.")
    return {_FEATURES: json.dumps({"info": {"features": classes}})} if classes else None


def _has_large_integer(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_large_integer, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) > _LARGEST_EXACT_FLOAT


def _type_of(value: object) -> DataType | None:
    if isinstance(value, str):
        return pyarrow.string()
    try:
        return pyarrow.scalar(value).type
    except (pyarrow.ArrowException, OverflowError, UnicodeError):
        return None


def _merged(first: DataType | None, second: DataType | None) -> DataType | None:
    if first is None or second is None:
        return None
    if first == second:
        return first
    schemas = [pyarrow.schema({"column": kind}) for kind in (first, second)]
    try:
        merged = pyarrow.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pyarrow.ArrowException:
        return None
    return merged if merged.num_fields <= _MOST_NESTED_FIELDS else None


def _added_types(labeler: DomainLabeler) -> dict[str, DataType]:
    text, offset, number = pyarrow.string(), pyarrow.int64(), pyarrow.float64()
    scores = pyarrow.struct([(name, number) for name in labeler.domain_names])
    scored = {"labels": pyarrow.list_(text), "scores": scores}
    word = {"text": text, "start": offset, "end": offset} | scored
    sentence = word | {"salience": number, "section": text, "page": offset, "speaker": text}
    sentence["time"] = number
    if f"{labeler.prefix}probabilities" in labeler.field_names:
        sentence["probabilities"] = scored["probabilities"] = scores
    for parts in {"phrase": ["phrases"], "word": ["words", "phrases"]}.get(
        labeler.detection["level"], ()
    ):
        sentence[parts] = pyarrow.list_(pyarrow.struct(word))
    if labeler.keep:
        sentence["original_start"] = offset
    types = scored | {"sentences": pyarrow.list_(pyarrow.struct(sentence)), "summary": text}
    return {name: types[name.removeprefix(labeler.prefix)] for name in labeler.field_names}
