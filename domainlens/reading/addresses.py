"""Files that are not on this machine: at `s3://`, `hf://`, `https://` or any address of fsspec."""

import glob
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from errno import EIO
from itertools import takewhile
from typing import IO, Any

from fsspec import AbstractFileSystem
from fsspec.core import url_to_fs

from ..errors import InputError, MissingExtraError

# In `zip://a.csv::s3://bucket/all.zip`, the file's own address and then where its archive is.
_CHAIN = re.compile(r"(.*?://.*?)(::\w+://.*)?", re.DOTALL)
_BLOCK = 8 * 2**20
# Parquet reads all of its columns side by side, each from its own place in the file.
_SCATTERED_READS = {"cache_type": "blockcache", "cache_options": {"maxblocks": 16}}

# What a store says of a file or folder: its `type`, `size` and more.
Details = dict[str, Any]


class AddressError(OSError):
    """The fault of a network or a credential. It says nothing of a file, so it rejects no row."""

    errno = EIO


def is_url(name: object) -> bool:
    return "://" in str(name)


def is_web(name: str) -> bool:
    return name.startswith(("http://", "https://"))


def bare_name(name: str) -> str:
    """Without what may follow a file's suffix: a query, or the address of its archive."""
    if is_web(name):
        return name.partition("?")[0]
    return _parts(name)[0] if is_url(name) else name


@contextmanager
def reaching(address: str, verb: str = "read") -> Iterator[None]:
    """Every store's client has errors of its own, and few of them name the address."""
    try:
        yield
    except (AddressError, InputError, MissingExtraError, MemoryError):
        raise
    except Exception as error:
        raise AddressError(f"{address} could not be {verb}: {error}") from error


def locate(address: str) -> tuple[AbstractFileSystem, str]:
    """The filesystem of an address, and the path in it."""
    try:
        return url_to_fs(address)
    except ImportError as error:
        raise MissingExtraError(f"{address} needs another package. {error}.") from error
    except ValueError as error:
        raise InputError(f"{address} is no address that fsspec knows. {error}.") from error


def details(address: str) -> Details:
    """As they are now, and not as they were when last asked for."""
    with reaching(address):
        filesystem, path = locate(address)
        filesystem.invalidate_cache(path)
        return filesystem.info(path)


def files_at(address: str) -> dict[str, Details]:
    """The address and details of a file, or of each in a folder or glob that is not hidden."""
    own, archive = _parts(address)
    steps = own.rstrip("/").split("/")
    named = "/".join(takewhile(lambda step: not glob.has_magic(step), steps))
    with reaching(address):
        filesystem, path = locate(address)
        filesystem.invalidate_cache()
        is_glob = not is_web(address) and glob.has_magic(own) and not filesystem.exists(path)
        try:
            found = filesystem.glob(path, detail=True) if is_glob else {path: filesystem.info(path)}
        except FileNotFoundError as error:
            reason = error.__cause__ or "nothing is there."
            raise InputError(f"{address} could not be read: {reason}") from error
        if not is_glob and found[path]["type"] != "directory":
            return {address: found[path]}
        for folder in [name for name, one in found.items() if one["type"] == "directory"]:
            found |= filesystem.find(folder, detail=True)
    # A filesystem's own names lack the scheme, and some lack the host too.
    depth = len(steps) - len(named.split("/")) if is_glob else 0
    root = "/".join(path.rstrip("/").split("/")[: -depth or None])
    folder = own[: len(named) if is_glob else None].removesuffix("/")
    folder += "/" if folder.endswith(":") else ""
    inside = {name.removeprefix(root).lstrip("/"): one for name, one in sorted(found.items())}
    return {
        f"{folder}/{name}{archive}": one
        for name, one in inside.items()
        if one["type"] == "file" and not re.search(r"(^|/)(\.|$)", name)
    }


def open_address(address: str, seekable: bool) -> IO[bytes]:
    """A web server is read straight through, since it need not answer requests for ranges."""
    options: dict[str, object] = {"block_size": 0 if is_web(address) else _BLOCK}
    if seekable and not is_web(address):
        options |= _SCATTERED_READS
    with reaching(address):
        filesystem, path = locate(address)
        return io.BufferedReader(_Remote(address, filesystem, filesystem.open(path, **options)))


class _Remote(io.RawIOBase):
    """Raises `AddressError` beneath a parser, to tell a lost connection from a damaged file."""

    def __init__(self, address: str, filesystem: AbstractFileSystem, file: IO[bytes]) -> None:
        self.address, self.file, self.position = address, file, 0
        self._filesystem = filesystem  # An archive closes once nothing refers to it.

    def readinto(self, buffer: Any) -> int:
        with reaching(self.address):
            data = self.file.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        with reaching(self.address):
            self.position = self.file.seek(offset, whence)
        return self.position

    def tell(self) -> int:
        return self.position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return not is_web(self.address)

    def close(self) -> None:
        self.file.close()
        super().close()


def _parts(address: str) -> tuple[str, str]:
    chain = _CHAIN.fullmatch(address)
    return (chain[1], chain[2] or "") if chain else (address, "")
