"""The output folder, with the record of what has been done in it.

A file appears under its final name only when it is whole, and a shard's counts appear last. So a
shard with counts is done, and any other is done again, into the same files.
"""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from ..errors import InputError
from ..io.folders import JOB_FILE
from ..whole_files import writing_whole

_LOCK_SECONDS = 5


@dataclass
class Counts:
    """`rows` counts what was written, filtered and rejected; the others count labels."""

    rows: Counter[str] = field(default_factory=Counter)
    labelled: Counter[str] = field(default_factory=Counter)
    written: Counter[str] = field(default_factory=Counter)
    stored_bytes: float = 0

    def add(self, saved: dict[str, Any]) -> None:
        self.rows.update(saved["rows"])
        self.labelled.update(saved["labelled"])
        self.written.update(saved["written"])
        self.stored_bytes += saved["stored_bytes"]


def shard_name(file: int, shard: int) -> str:
    return f"{file:06d}-{shard:06d}"


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.data, self.rejects = self.folder / "data", self.folder / "rejects"
        self.state = self.folder / ".state"
        self._done, self._ends = self.state / "done", self.state / "ends"
        self.job, self._partial = self.folder / JOB_FILE, self.state / "partial"

    @contextmanager
    def opened(self, settings: dict[str, Any]) -> Iterator[None]:
        """Hold the folder for a job, unless it has the results of another."""
        for folder in (self.data, self.rejects, self._done, self._ends, self._partial):
            folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.state / "lock").acquire(_LOCK_SECONDS)
        except Timeout:
            raise InputError(f"Another job is writing to {self.folder}.") from None
        with lock:
            self._claim(json.loads(json.dumps(settings)))
            self._forget_deleted()
            yield

    def writing(self, path: Path) -> AbstractContextManager[IO[bytes]]:
        return writing_whole(path, self._partial)

    def is_done(self, name: str) -> bool:
        return (self._done / name).exists()

    def mark_done(self, name: str, counts: Counts) -> None:
        self._save(self._done / name, vars(counts))

    def mark_end(self, file: int, shards: int) -> None:
        self._save(self._ends / str(file), shards)

    def shard_count(self, file: int) -> int | None:
        """`None` until a worker has read to the end of the file."""
        end = self._ends / str(file)
        return int(end.read_text()) if end.exists() else None

    def is_finished(self, file: int) -> bool:
        count = self.shard_count(file)
        return count is not None and all(self.is_done(shard_name(file, at)) for at in range(count))

    def forget(self, file: int) -> None:
        """Have all of a file's shards done again."""
        (self._ends / str(file)).unlink(missing_ok=True)
        for folder in (self._done, self.data, self.rejects):
            for path in list(folder.glob(f"{file:06d}-*")):
                path.unlink()

    def add_new_counts(self, counts: Counts, seen: set[str]) -> None:
        for name in sorted({path.name for path in self._done.iterdir()} - seen):
            counts.add(json.loads((self._done / name).read_bytes()))
            seen.add(name)

    def remove_partial_files(self) -> None:
        shutil.rmtree(self._partial, ignore_errors=True)

    def _save(self, path: Path, value: Any) -> None:
        with self.writing(path) as stream:
            stream.write(json.dumps(value).encode())

    def _forget_deleted(self) -> None:
        """A shard that has lost a file, or whose record is damaged, is done again."""
        for record in [*self._done.iterdir(), *self._ends.iterdir()]:
            try:
                json.loads(record.read_bytes())
            except ValueError:
                record.unlink()
        folders = {"written": self.data, "rejected": self.rejects}
        present = {kind: {file.stem for file in one.iterdir()} for kind, one in folders.items()}
        for done in list(self._done.iterdir()):
            rows = json.loads(done.read_bytes())["rows"]
            if any(rows.get(kind) and done.name not in present[kind] for kind in folders):
                done.unlink()

    def _claim(self, settings: dict[str, Any]) -> None:
        has_results = any(
            any(folder.iterdir()) for folder in (self.data, self.rejects, self._done, self._ends)
        )
        if not self.job.exists():
            if has_results:
                raise InputError(f"{self.folder} holds other data. Choose another output folder.")
            self._save(self.job, settings)
            return
        try:
            saved = json.loads(self.job.read_bytes())
        except ValueError:
            raise InputError(f"{self.job} is damaged. Choose another output folder.") from None
        changed = [  # Compared as text, since the order of the domains is that of their columns.
            name for name in settings | saved if str(settings.get(name)) != str(saved.get(name))
        ]
        if changed:
            raise InputError(
                f"{self.folder} holds a job that differs in: {', '.join(changed)}. "
                f"To resume it, give what {self.job} records. "
                "Otherwise choose another output folder, or delete this one."
            )
