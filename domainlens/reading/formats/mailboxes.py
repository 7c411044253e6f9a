"""An .mbox file, as a table with a row for each mail."""

import io
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from functools import partial
from typing import IO

from ...errors import InputError
from ..columns import Row, find_column
from ..files import Source
from ..records import Record
from . import mail
from .parts import DocumentRow, joined

logger = logging.getLogger(__name__)

# Not every program escapes a "From " that opens a line of the text, so the time must be there too.
_SEPARATOR = re.compile(rb"From (?:\S++ .{0,40}\d\d:\d\d|- *+$)")
_ESCAPED_FROM = re.compile(rb"^>(>*+From )")


def records(source: Source, columns: Sequence[str]) -> Iterator[Record]:
    with_attachments = 0
    with source.open() as stream:
        for number, data in enumerate(_mails(stream, source), start=1):
            message = mail.parse(data)
            with_attachments += bool(mail.attachments(message, source))
            subject = mail.header(message, "subject", source)
            yield Record("mail", number, subject, partial(_row, message, source), len(data))
    if with_attachments:
        logger.warning("%s: attachments, in %d mails, are not read.", source.name, with_attachments)


def _mails(stream: IO[bytes], source: Source) -> Iterator[bytes]:
    """Python's `mailbox` needs a path, where this may be a download or a compressed file."""
    lines: list[bytes] | None = None
    # Latin-1 keeps every byte, and text mode knows every kind of line end.
    text = io.TextIOWrapper(stream, "latin-1")
    for line in (line.encode("latin-1") for line in text):
        if _SEPARATOR.match(line.removeprefix(b"\xef\xbb\xbf")):
            if lines:
                yield b"".join(lines)
            lines = []
        elif lines is not None:
            lines.append(_ESCAPED_FROM.sub(rb"\1", line))
        elif line.strip():
            raise InputError(f"{source.name} is no mailbox: it does not open with a 'From ' line.")
    text.detach()
    if lines:
        yield b"".join(lines)


def _row(message: Message, source: Source) -> Row:
    fields = {
        name: mail.header(message, name, source) for name in ("from", "to", "date", "subject")
    }
    with suppress(ValueError):
        fields["date"] = parsedate_to_datetime(fields["date"]).isoformat()
    document = joined(mail.message_parts(message, source))
    if not find_column(["text"], source.reading.text_column):
        return fields | {"text": document["text"]}
    row = DocumentRow(fields, text=document["text"])
    row.marks = document["marks"]
    return row
