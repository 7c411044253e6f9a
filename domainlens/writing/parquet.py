"""Parquet."""

import logging
from collections.abc import Sequence
from typing import IO, Any

import pyarrow
from pyarrow import parquet

from ..reading.columns import Row
from .cells import encodable, to_text

logger = logging.getLogger(__name__)


def write(stream: IO[bytes], columns: list[str], rows: Sequence[Row], name: str) -> None:
    arrays = {one: _array([row.get(one) for row in rows], f"{name}: {one!r}") for one in columns}
    parquet.write_table(pyarrow.table(arrays), stream)


def _array(values: list[Any], where: str) -> Any:
    try:
        array = pyarrow.array(values)
        # Arrow has types that Parquet lacks, such as a struct with no fields.
        parquet.write_metadata(pyarrow.schema({"": array.type}), pyarrow.BufferOutputStream())
    except (pyarrow.ArrowException, ValueError, OverflowError):
        logger.warning("%s has no one Parquet type, so it is stored as text.", where)
        return pyarrow.array([None if one is None else encodable(to_text(one)) for one in values])
    return array
