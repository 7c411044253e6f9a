"""An e-mail's subject and what its sender wrote, alone or as a row of a mailbox."""

import logging
import re
from collections.abc import Iterator
from email import message_from_bytes
from email.header import decode_header
from email.message import Message
from email.utils import parseaddr
from itertools import groupby

from ..files import Source
from .charsets import declared_text
from .parts import Part
from .replies import new_lines
from .visible_text import visible_parts

logger = logging.getLogger(__name__)

_FORWARDED = re.compile(r"(?:\[[^\]]*+\] *+)?(?:fwd?|wg|tr|rv|enc|转发) ?[:：]", re.IGNORECASE)
_PADDED_ENCODING = re.compile(rb"(?i)(Content-Transfer-Encoding: *+[\w-]++)[ \t]++")
_QUOTE_MARKS = re.compile(r"(?:> ?)*+")


def parts(data: bytes, source: Source) -> list[Part]:
    message = parse(data)
    if attached := attachments(message, source):
        logger.warning("%s: attachments are not read: %s.", source.name, ", ".join(attached))
    return message_parts(message, source)


def parse(data: bytes) -> Message:
    # Python would leave a body encoded if a space followed the name of its encoding.
    data = _PADDED_ENCODING.sub(rb"\1", data.removeprefix(b"\xef\xbb\xbf").lstrip())
    return message_from_bytes(data)


def message_parts(message: Message, source: Source) -> list[Part]:
    subject, sender = header(message, "subject", source), header(message, "from", source)
    lines = list(_lines(message, source))
    lines = new_lines(lines, parseaddr(sender)[0], is_forward=bool(_FORWARDED.match(subject)))
    return [Part(subject, "heading")] * bool(subject) + _joined(lines)


def shown_parts(data: bytes, source: Source) -> list[Part]:
    """All of a MIME file's text, such as a web page that was saved as one."""
    return _joined(list(_lines(parse(data), source)))


def header(message: Message, name: str, source: Source) -> str:
    return _decoded(message.get(name, ""), source)


def attachments(message: Message, source: Source) -> list[str]:
    names = (one.get_filename("unnamed") for one in message.walk() if _is_attached(one))
    return [_decoded(name, source) for name in names]


def _decoded(field: str, source: Source) -> str:
    pieces = (
        piece if isinstance(piece, str) else declared_text(piece, charset, source)
        for piece, charset in decode_header(field)
    )
    return " ".join("".join(pieces).split())


def _is_attached(part: Message) -> bool:
    is_a_file = part.get_filename() and part.get_content_maintype() not in ("text", "image")
    return part.get_content_disposition() == "attachment" or bool(is_a_file)


def _lines(part: Message, source: Source) -> Iterator[Part]:
    """A part for each line that a mail program shows, with an empty one after each paragraph."""
    if part.is_multipart():
        members = [one for one in part.get_payload() if isinstance(one, Message)]
        shown = [list(_lines(one, source)) for one in members if not _is_attached(one)]
        if part.get_content_subtype() == "alternative":
            # The last is the one shown. A plain form also has the text that its HTML hides.
            shown = [lines for lines in shown if any(line.text for line in lines)][-1:]
        for lines in shown:
            yield from lines
    elif isinstance(data := part.get_payload(decode=True), bytes):
        if part.get_content_type() == "text/html":
            for block in visible_parts(declared_text(data, part.get_content_charset(), source)):
                marks = _QUOTE_MARKS.findall(block.text)[0]
                kind = "quoted" if marks else block.kind
                yield from (Part(block.text[len(marks) :], kind), Part("", kind))
        elif part.get_content_type() == "text/plain":
            yield from _plain_lines(declared_text(data, part.get_content_charset(), source), part)
            yield Part("")


def _plain_lines(text: str, part: Message) -> Iterator[Part]:
    """In a flowed text, a line that ends in a space goes on in the next (RFC 3676)."""
    is_flowed = str(part.get_param("format")).lower() == "flowed"
    deletes_space = str(part.get_param("delsp")).lower() == "yes"
    marked = ((_QUOTE_MARKS.findall(line)[0], line) for line in text.splitlines())
    for depth, lines in groupby(marked, key=lambda pair: pair[0].count(">")):
        block = "\n".join(line[len(marks) :] for marks, line in lines)
        if is_flowed:
            block = re.sub("(?m)^ ", "", block)
            block = re.sub("(?m)(?<!^--) \n(?!$)", "" if deletes_space else " ", block)
        yield from (Part(line.rstrip(), "quoted" if depth else None) for line in block.split("\n"))


def _joined(lines: list[Part]) -> list[Part]:
    runs = groupby(lines, key=lambda line: line.kind)
    texts = ((kind, "\n".join(line.text for line in run).strip("\n")) for kind, run in runs)
    return [Part(text, kind) for kind, text in texts if text]
