"""JSON Lines."""

from collections.abc import Sequence
from typing import IO

from ..reading.columns import Row
from .cells import to_json


def write(stream: IO[bytes], columns: list[str], rows: Sequence[Row], name: str) -> None:
    stream.writelines(f"{to_json(row)}\n".encode() for row in rows)
