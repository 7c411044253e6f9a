"""One set of columns for a whole job, so that its files can be read as one table."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow

from ..errors import InputError
from ..reading.columns import Row, find_column
from ..reading.file_documents import row_document
from ..reading.files import Source, file_type
from ..reading.formats import parquet
from ..reading.tables import is_table
from ..writing.parquet_shards import Parquet
from ..writing.shards import Csv, JsonLines, Layout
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
    added[f"{labeler.prefix}scores"] = dict.fromkeys(labeler.domain_names)
    own = dict.fromkeys(name for source in sources for name, _, _ in _types_in(source))
    return Csv([name for name in own if name not in added], added, compression=compression)


def _parquet(sources: list[Source], labeler: DomainLabeler, compression: str | None) -> Parquet:
    """A column whose values have no common type is kept as text."""
    types: dict[str, Any] = {}
    large: dict[str, dict[Any, Any]] = defaultdict(dict)
    for source in sources:
        for name, kind, value in _types_in(source):
            types[name] = _merged(types[name], kind) if name in types else kind
            if _has_large_integer(value):
                large[name][kind] = value
    added = _added_types(labeler)
    types = {name: kind for name, kind in types.items() if name not in added}
    mixed = [name for name, kind in types.items() if not _holds(kind, list(large[name].values()))]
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


def _types_in(source: Source) -> Iterator[tuple[str, Any, Any]]:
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


def _declared(source: Source) -> Any:
    if file_type(source.name) == ".parquet":
        with suppress(InputError), parquet.opened(source) as file:
            return file.schema_arrow
    return pyarrow.schema([])


def _class_labels(sources: list[Source], mixed: set[str]) -> dict[bytes, str] | None:
    """`datasets` stores a `ClassLabel` as numbers, and their names in the schema's metadata."""
    classes: dict[str, Any] = {}
    for source in sources:
        saved = json.loads((_declared(source).metadata or {}).get(_FEATURES, "{}"))
        for name, feature in saved.get("info", {}).get("features", {}).items():
            is_class = "ClassLabel" in str(feature) and name not in mixed
            if is_class and classes.setdefault(name, feature) != feature:
                raise InputError(f"{source.name} has other classes in {name!r}. Label it apart.")
    return {_FEATURES: json.dumps({"info": {"features": classes}})} if classes else None


def _has_large_integer(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_large_integer, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) > _LARGEST_EXACT_FLOAT


def _holds(kind: Any, values: list[Any]) -> bool:
    if kind is None or not _is_storable(kind):
        return False
    try:
        pyarrow.array(values, kind)
    except pyarrow.ArrowException:
        return False
    return True


def _type_of(value: Any) -> Any:
    if isinstance(value, str):
        return pyarrow.string()
    try:
        return pyarrow.scalar(value).type
    except (pyarrow.ArrowException, OverflowError, UnicodeError):
        return None


def _merged(first: Any, second: Any) -> Any:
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


def _is_storable(kind: Any) -> bool:
    """Parquet has no struct without fields."""
    if pyarrow.types.is_struct(kind) and not kind.num_fields:
        return False
    return all(_is_storable(kind.field(at).type) for at in range(kind.num_fields))


def _added_types(labeler: DomainLabeler) -> dict[str, Any]:
    text, offset, number = pyarrow.string(), pyarrow.int64(), pyarrow.float64()
    scores = pyarrow.struct([(name, number) for name in labeler.domain_names])
    scored = {"labels": pyarrow.list_(text), "scores": scores}
    word = {"text": text, "start": offset, "end": offset} | scored
    sentence = word | {"salience": number, "section": text, "page": offset, "speaker": text}
    if labeler.detection["level"] == "word":
        sentence["words"] = pyarrow.list_(pyarrow.struct(word))
    if labeler.keep:
        sentence["original_start"] = offset
    types = scored | {"sentences": pyarrow.list_(pyarrow.struct(sentence)), "summary": text}
    return {name: types[name.removeprefix(labeler.prefix)] for name in labeler.field_names}
