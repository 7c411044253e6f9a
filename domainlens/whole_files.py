"""Write a file so that neither a crash nor a second process can leave half of it, or lose it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from filelock import FileLock, Timeout

from .errors import InputError


@contextmanager
def writing_whole(path: Path, scratch: Path | None = None) -> Iterator[IO[bytes]]:
    """The file appears at `path` once it is whole and on the disk, if anything was written.

    Until then it lies in `scratch`, or else beside `path`.
    """
    partial = (scratch or path.parent) / f"{uuid4().hex}.partial"
    try:
        with partial.open("wb") as stream:
            keep_mode(path, partial)
            yield stream
            if not stream.tell():
                return
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def keep_mode(old: Path, new: Path) -> None:
    """Let the same people read `new` as can read the file that it will replace, if there is one."""
    if hasattr(os, "chown"):
        with suppress(OSError):  # Only a member can give a file to a group.
            os.chown(new, -1, old.stat().st_gid)
    with suppress(OSError):  # Some file systems have no modes.
        shutil.copymode(old, new)


@contextmanager
def sole_writer(output: Path, lock: Path) -> Iterator[None]:
    """Refuse to start while another run is writing to `output`. One that was killed is not.

    Neither the file `lock` stays, nor any folder that was made for it and is still empty.
    """
    made = [folder for folder in lock.parents if not folder.exists()]
    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(lock).acquire(timeout=0)
    except Timeout:
        raise InputError(f"Another run is writing to {output}. Choose another folder.") from None
    try:
        with held:
            try:
                yield
            finally:
                with suppress(OSError):  # Windows deletes it as it is released.
                    lock.unlink()
    finally:
        with suppress(OSError):
            for folder in made:
                folder.rmdir()
