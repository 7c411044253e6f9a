"""Parquet, going on past a damaged row group."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from ...errors import InputError
from ..columns import Row
from ..files import Source
from ..records import Record, refusal

if TYPE_CHECKING:
    from pyarrow import RecordBatch, Scalar
    from pyarrow.parquet import ParquetFile

_BATCH = 64


@contextmanager
def opened(source: Source) -> Iterator["ParquetFile"]:
    from pyarrow import parquet

    with source.open(seekable=True) as stream:
        # Without these two, a whole row group is read at once, and it may be the whole file.
        file = parquet.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
        if repeated := [name for name, n in Counter(file.schema_arrow.names).items() if n > 1]:
            raise InputError(f"{source.name} has two columns called {repeated[0]!r}. Rename one.")
        yield file


def records(source: Source, columns: Sequence[str]) -> Iterator[Record]:
    number = 0
    with opened(source) as file:
        for group in range(file.num_row_groups):
            last = number + file.metadata.row_group(group).num_rows
            try:
                for batch in file.iter_batches(_BATCH, [group], use_threads=False):
                    size, rows = batch.nbytes // len(batch) + 1, cache(partial(_rows, batch))
                    for at in range(len(batch)):
                        number += 1
                        yield Record("row", number, None, partial(_row, batch, rows, at), size)
            except (ValueError, OSError) as error:
                if getattr(error, "errno", None):
                    raise
                damaged = refusal(f"The row is in a damaged part of the file: {error}")
                yield from (Record("row", at + 1, None, damaged, 1) for at in range(number, last))
                number = last


def _rows(batch: "RecordBatch") -> list[Row] | None:
    """All at once, which is quick, unless some values need care."""
    with suppress(ValueError, OverflowError):
        return None if any("[ns" in str(one.type) for one in batch.schema) else batch.to_pylist()
    return None


def _row(batch: "RecordBatch", rows: Callable[[], list[Row] | None], at: int) -> Row:
    if whole := rows():
        return whole[at]
    try:
        return {name: _value(one[at]) for name, one in zip(batch.schema.names, batch, strict=True)}
    except (ValueError, OverflowError) as error:
        raise InputError(f"The row has a value that cannot be read: {error}") from error


def _value(scalar: "Scalar") -> object:
    """Python's times have no nanoseconds, so a value that has some stays Arrow's."""
    import pyarrow

    if "[ns" not in str(scalar.type):
        return scalar.as_py()
    with suppress(ValueError):
        if pyarrow.scalar(value := scalar.as_py(), scalar.type) == scalar:
            return value
    return scalar
