"""How a corpus is cut into shards, and which worker takes each.

A shard is a run of a file's entries. Its bounds depend on the input alone, so a job can resume
with any number of workers, and no pass over the corpus is needed before they start.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..reading.addresses import details, is_url
from ..writing.file_names import short_names
from .entries import Entry

SMALLEST_SHARD, LARGEST_SHARD = 1 << 18, 1 << 26
_SHARDS_WANTED = 256
_BITS = 32
# What the stores call a file's version, with the hashes of its content before the times.
_VERSIONS = ("ETag", "etag", "blob_id", "xet_hash", "CRC", "Last-Modified", "mtime", "created")


@dataclass(frozen=True)
class InputFile:
    """A file as it was when the job began. At an address, `modified` is the store's version."""

    path: str
    size: int
    modified: int | str

    @classmethod
    def at(cls, path: str, stored: dict[str, Any] | None = None) -> "InputFile":
        if not is_url(path):
            status = Path(path).stat()
            return cls(path, status.st_size, status.st_mtime_ns)
        stored = stored or details(path)
        version = next((str(stored[name]) for name in _VERSIONS if stored.get(name)), "")
        return cls(path, stored["size"] or 0, version.strip('"'))

    def check_unchanged(self) -> None:
        if self != self.at(self.path):
            raise InputError(f"{self.path} changed while it was being labelled.")


@dataclass(frozen=True)
class Plan:
    files: list[InputFile]

    @property
    def numbers(self) -> list[int]:
        return list(range(len(self.files)))

    @cached_property
    def short_names(self) -> dict[str, str]:
        return short_names(file.path for file in self.files)

    @cached_property
    def total_bytes(self) -> int:
        return sum(file.size for file in self.files)

    @cached_property
    def shard_size(self) -> int:
        return min(max(self.total_bytes // _SHARDS_WANTED, SMALLEST_SHARD), LARGEST_SHARD)

    def shards(self, entries: Iterable[Entry]) -> Iterator[tuple[int, Iterator[Entry]]]:
        number = filled = 0

        def shard_of(entry: Entry) -> int:
            nonlocal number, filled
            if filled >= self.shard_size:
                number, filled = number + 1, 0
            filled += entry.size
            return number

        return groupby(entries, shard_of)

    def owner(self, file: int, shard: int, workers: int) -> int:
        """Each worker has an equal stretch of the corpus's bytes, and so opens few of its files.

        A file's shards fall at 0, 1/2, 1/4, 3/4, 1/8 ... of its own stretch: evenly, however many
        they turn out to be.
        """
        return self._worker_at(file, int(f"{shard:0{_BITS}b}"[::-1], 2), workers)

    def files_of(self, worker: int, workers: int) -> Iterator[int]:
        for file in self.numbers:
            first, last = (self._worker_at(file, at, workers) for at in (0, (1 << _BITS) - 1))
            if first <= worker <= last:
                yield file

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((file.size + 1 for file in self.files), initial=0))

    def _worker_at(self, file: int, fraction: int, workers: int) -> int:
        start, end = self._starts[file : file + 2]
        position = (start << _BITS) + (end - start) * fraction
        return position * workers // (self._starts[-1] << _BITS)
