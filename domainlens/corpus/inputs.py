"""The tables that a user's files, folders and globs stand for."""

import glob
import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..io.files import check_exists
from ..io.tables import TABLE_TYPES, is_table
from .ledger import Ledger

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class InputFile:
    """A table as it was when the job began."""

    path: str
    size: int
    modified: int

    @classmethod
    def at(cls, path: Path) -> "InputFile":
        status = path.stat()
        return cls(str(path), status.st_size, status.st_mtime_ns)

    def check_unchanged(self) -> None:
        if self != self.at(Path(self.path)):
            raise InputError(f"{self.path} changed while it was being labelled.")


def find_inputs(inputs: Iterable[str], output: Path) -> list[InputFile]:
    """Each table once, in the order of their paths. Nothing under `output` is an input."""
    tables: set[Path] = set()
    output = output.resolve()
    for given in inputs:
        files = [file for file in _files(given) if not file.resolve().is_relative_to(output)]
        if not any(map(is_table, files)):
            raise InputError(
                f"{given} has no table outside the output folder. "
                f"Tables end in {', '.join(TABLE_TYPES)}, and may be gzipped."
            )
        if others := [file for file in files if not is_table(file)]:
            logger.warning("Files left out as not tables: %d, such as %s.", len(others), others[0])
        # A file's own link is not followed: in the Hub's cache, its target has no suffix.
        tables.update(file.parent.resolve() / file.name for file in files if is_table(file))
    return [InputFile.at(table) for table in sorted(tables)]


def _files(given: str) -> list[Path]:
    if Path(given).exists():
        matches = [given]
    elif not (matches := glob.glob(given, recursive=True)):  # noqa: PTH207
        check_exists(given)
    found: set[Path] = set()
    for match in map(Path, matches):
        found.update(_below(match) if match.is_dir() else [match])
    return sorted(filter(Path.is_file, found))


def _below(folder: Path) -> Iterator[Path]:
    """All that is not hidden, nor the output of an earlier job, which repeats its input."""
    paths = [folder / name for name in glob.glob("**", root_dir=folder, recursive=True)]  # noqa: PTH207
    outputs = {path for path in paths if path.is_dir() and Ledger(path).job.exists()}
    for output in sorted(outputs):
        logger.warning("Left out %s, the output of a job.", output)
    return (path for path in paths if outputs.isdisjoint(path.parents))
