"""JSON Lines."""

from collections.abc import Sequence
from typing import IO

from ..reading.columns import Row
from .cells import to_json
from .layouts import Lines


class JsonLines(Lines):
    kind = ".jsonl"

    def lines(self, rows: Sequence[Row]) -> bytes:
        return "".join(f"{to_json(row)}\n" for row in rows).encode()


def write(stream: IO[bytes], columns: list[str], rows: Sequence[Row], name: str) -> None:
    stream.write(JsonLines().lines(rows))
