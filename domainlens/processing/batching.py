"""Gather a stream of documents into batches that are bounded in number and in text."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

BATCH_SIZE = 64
_BATCH_CHARACTERS = 200_000


def batches(
    items: Iterable[Item],
    characters_in: Callable[[Item], int],
    size: int = BATCH_SIZE,
    first_size: int | None = None,
) -> Iterator[list[Item]]:
    """Batches double from `first_size`, so that a stream's first result does not wait for more."""
    batch: list[Item] = []
    characters, limit = 0, first_size or size
    for item in items:
        batch.append(item)
        characters += characters_in(item)
        if len(batch) >= limit or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters, limit = [], 0, min(2 * limit, size)
    if batch:
        yield batch
