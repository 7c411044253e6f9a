"""Write a file so that neither a crash nor a second process can leave half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from uuid import uuid4


@contextmanager
def writing_whole(path: Path, scratch: Path | None = None) -> Iterator[IO[bytes]]:
    """The file appears at `path` once it is whole and on the disk, if anything was written.

    Until then it lies in `scratch`, or else beside `path`.
    """
    partial = (scratch or path.parent) / f"{uuid4().hex}.partial"
    try:
        with partial.open("wb") as stream:
            yield stream
            if not stream.tell():
                return
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
