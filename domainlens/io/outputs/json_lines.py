"""JSON Lines."""

from collections.abc import Sequence
from typing import IO

from ..cells import to_json
from ..columns import Row


def write(stream: IO[bytes], columns: list[str], rows: Sequence[Row], name: str) -> None:
    stream.writelines(f"{to_json(row)}\n".encode() for row in rows)
