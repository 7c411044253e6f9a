"""Open a user's file, and turn its bytes into text."""

import codecs
import gzip
import io
import math
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from charset_normalizer import CharsetMatch, from_bytes

from ..errors import InputError
from ..processing.document import check_size

STDIN = "-"
_START = 4 * 2**20
_ESCAPE_LENGTH, _OTHER_FIELDS = 12, 4 * 2**20


def file_type(path: str | Path) -> str:
    """The suffix that tells a file's format: `.jsonl` for `Docs.JSONL.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def check_exists(path: str | Path) -> None:
    """Raise an error that lists the neighbouring files unless `path` is one that can be read."""
    file = Path(path)
    if str(path) == STDIN or (file.exists() and not file.is_dir()):
        return
    problem, folder = ("is a folder", file) if file.is_dir() else ("does not exist", file.parent)
    names = sorted(one.name for one in folder.glob("[!.]*") if one.is_file())
    listing = f" Files in {folder}: {', '.join(names[:10])}" if names else ""
    raise InputError(f"{path} {problem}.{listing}{', ...' if names[10:] else ''}")


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a file, a gzipped file, or standard input for `-`."""
    check_exists(path)
    if str(path) == STDIN:
        yield sys.stdin.buffer
        return
    try:
        with (gzip.open if str(path).lower().endswith(".gz") else open)(path, "rb") as stream:
            yield cast(IO[bytes], stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file: {error}") from error


def decode(data: bytes, encoding: str | None, where: object) -> CharsetMatch:
    """The text in `data`, as `str()` of the result, and its `.encoding`."""
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252", "gb18030"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf)
    # Valid UTF-8 is no accident, however odd its words; the library would rank it by those.
    match = next((one for one in matches if "utf_8" in one.could_be_from_charset), matches.best())
    if match is None:
        raise InputError(
            f"{where} is binary, or is not text in {' or '.join(encodings)}. "
            "If it is text, name its encoding with --encoding."
        )
    return match


def longest_record(max_characters: int) -> int:
    """A longer record is surely over the limit, even if JSON escapes its every character."""
    return _ESCAPE_LENGTH * max_characters + _OTHER_FIELDS


def read_text(path: str | Path, encoding: str | None = None) -> str:
    with open_bytes(path) as stream:
        return str(decode(stream.read(), encoding, path))


def read_lines(path: str | Path, encoding: str | None, max_characters: int) -> Iterator[str]:
    """Stream a file of any size, in the encoding of its start. Line ends are kept as they are."""
    with open_bytes(path) as stream:
        start = stream.read(_START) + stream.readline(_START)
        if start.startswith(codecs.BOM_UTF16_LE):  # Its line ends have a second byte.
            start += stream.read(len(start) % 2)
    # A line too long to end in `start` is cut where a character surely ends.
    whole = start if len(start) < 2 * _START else start[: start.rfind(b" ") + 1]
    encoding = encoding or decode(whole, None, path).encoding
    encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        longest = longest_record(max_characters)
        try:
            for number, line in enumerate(iter(lambda: text.readline(longest), ""), start=1):
                if len(line) == longest:
                    check_size(longest, max_characters, f"{path}, line {number}")
                yield line
        except UnicodeError as error:
            message = f"{path} is not all in {encoding}. Name its encoding with --encoding."
            raise InputError(message) from error
