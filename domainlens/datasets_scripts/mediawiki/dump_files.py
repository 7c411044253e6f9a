"""Open a dump's files, compressed or not, from a path or a URL."""

import bz2
import gzip
import io
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from http.client import HTTPException
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, NamedTuple
from urllib.request import Request, urlopen

from tqdm.auto import tqdm

from ...errors import InputError
from ...reading.files import STDIN, check_exists

_BAR = {"disable": None, "leave": False}


class DumpFile(NamedTuple):
    """`name` is what the user gave, and `path` is where its bytes are."""

    name: str
    path: Path


def fetch(name: str, scratch: str) -> DumpFile:
    """Download a URL into `scratch`, since a dump is read twice. A path stays where it is."""
    if not name.lower().startswith(("http://", "https://")):
        if name == STDIN:
            raise InputError("A dump is read twice, so it cannot come from standard input.")
        check_exists(name)
        return DumpFile(name, Path(name))
    try:
        # Wikimedia refuses the default user agent.
        request = Request(name, headers={"User-Agent": "domainlens (corpus builder)"})
        with (
            urlopen(request, timeout=60) as response,
            NamedTemporaryFile(dir=scratch, delete=False) as file,
            tqdm.wrapattr(response, "read", response.length, desc="Downloading", **_BAR) as source,
        ):
            shutil.copyfileobj(source, file)
            if response.length:
                raise InputError(f"the connection closed {response.length:,} bytes early")
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(f"{name} could not be downloaded: {error}.") from error
    return DumpFile(name, Path(file.name))


class _CountedFile(io.FileIO):
    bar: tqdm

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer) or 0
        self.bar.update(size)
        return size


@contextmanager
def open_dump(file: DumpFile, task: str) -> Iterator[IO[bytes]]:
    """The file's decompressed bytes, with a progress bar and with errors that give the place."""
    size = file.path.stat().st_size
    with (
        _CountedFile(file.path) as raw,
        tqdm(desc=task, total=size, unit="B", unit_scale=True, **_BAR) as raw.bar,
        io.BufferedReader(raw) as packed,
    ):
        unpack: Any = {b"BZ": bz2.open, b"\x1f\x8b": gzip.open}.get(packed.peek()[:2], nullcontext)
        try:
            with unpack(packed) as stream:
                yield stream
        except (EOFError, OSError, zlib.error) as error:
            raise InputError(
                f"{file.name} is cut short or damaged near byte {raw.tell():,} ({error}). "
                "Download it again."
            ) from error
