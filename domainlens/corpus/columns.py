"""One Parquet schema for a whole job, so that its files can be read as one table."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow

from ..errors import InputError
from ..io.documents import row_document
from ..io.files import file_type
from .entries import Reading, open_parquet, read_entries
from .inputs import InputFile
from .step import DomainLabeler
from .writers import Columns

logger = logging.getLogger(__name__)

_MOST_NESTED_FIELDS = 1000


def output_columns(files: list[InputFile], reading: Reading, labeler: DomainLabeler) -> Columns:
    """A column whose values have no common type is kept as JSON text."""
    types: dict[str, Any] = {}
    for file in files:
        for name, kind in _types_in(file.path, reading):
            types[name] = _merged(types[name], kind) if name in types else kind
    added = _added_types(labeler)
    types = {name: kind for name, kind in types.items() if name not in added}
    as_json = [name for name, kind in types.items() if kind is None or not _is_storable(kind)]
    if as_json:
        logger.warning("With no one Parquet type, stored as JSON text: %s.", ", ".join(as_json))
    schema = pyarrow.schema(types | dict.fromkeys(as_json, pyarrow.string()) | added)
    return Columns(schema, frozenset(as_json))


def _types_in(path: str, reading: Reading) -> Iterator[tuple[str, Any]]:
    """Parquet declares its types. Other formats are read through, as any row may add a field."""
    if file_type(path) == ".parquet":
        with suppress(InputError), open_parquet(path) as file:
            yield from ((field.name, field.type) for field in file.schema_arrow)
        return
    for entry in read_entries(path, reading):
        with suppress(InputError, UnicodeError):  # The workers will reject this row.
            row = entry.parse()
            row_document(row, reading.text_column, "The row", text_first=True)
            yield from [(name.encode().decode(), _type_of(value)) for name, value in row.items()]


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
