"""An e-mail's subject and body."""

import logging
from collections.abc import Iterator
from email import message_from_bytes, policy
from typing import Any

from ..files import Source
from .parts import Part
from .web_pages import visible_parts

logger = logging.getLogger(__name__)


def parts(data: bytes, source: Source) -> Iterator[Part]:
    message: Any = message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=policy.default)
    if subject := " ".join(message.get("subject", "").split()):
        yield Part(subject, "heading")
    if attached := [one.get_filename("unnamed") for one in message.iter_attachments()]:
        logger.warning("%s: attachments are not read: %s.", source.name, ", ".join(attached))
    for kind in ("plain", "html"):  # Some senders leave the plain alternative empty.
        if (body := message.get_body([kind])) is not None and (text := _text(body, source)):
            yield from visible_parts(text) if kind == "html" else [Part(text)]
            return


def _text(body: Any, source: Source) -> str:
    is_declared = body.get_content_charset() and not source.reading.encoding
    text = body.get_content() if is_declared else source.decode(body.get_payload(decode=True))
    text = text.replace("\r\n", "\n").strip()
    # In this format, a line that ends in a space goes on in the next.
    return text.replace(" \n", " ") if body.get_param("format") == "flowed" else text
