"""Find the messages in a chat that an app such as WhatsApp exported, with a date on each."""

import re
from typing import NamedTuple

_DATE = r"\d{1,4}[./-]\ ?\d\d?[./-]\ ?\d{1,4}\.?"
_TIME = r"(?:[上下]午|오[전후]\ )?\d\d?[:.]\d\d(?:[:.]\d\d)?(?:\ ?(?i:[ap]\.?\ ?m\.?))?"
_STAMP = rf"(?:{_DATE},?\ {{1,2}}(?:[^\W\d]{{1,2}}\ )?{_TIME}|{_TIME},\ {_DATE})"
# Seconds before a dash are a log's.
_HEADER = re.compile(
    rf"""^[\ \u200e\u200f]{{0,3}} (?: \[{_STAMP}\]\ (?:-\ )? | {_STAMP}(?<!:\d\d:\d\d)\ [-–]\ )
        (?: (?P<name> [^:"“\n]{{1,60}}+ ) : (?:\ |$) )?""",
    re.VERBOSE | re.MULTILINE,
)
# On an iPhone, whatever the app says itself opens with a left-to-right mark.
_NOTICE = re.compile(
    r"""(?: \u200e.* | <[^<>\n]++> | null | (?:this\ message\ was|you)\ deleted(?:\ this\ message)?
          | (?:image|video|audio|sticker|gif|document|contact\ card)\ omitted
          | missed\ (?:voice|video)\ call | waiting\ for\ this\ message | live\ location\ shared
          | messages\ and\ calls\ are\ end-to-end\ .* | location:\ http\S++
          | [^\n]{1,200}\ \(file\ attached\) )\.?\ *+$""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_EDITED = re.compile(r"\u200e?<(?:This message was edited|attached: [^<>]*+)>\s*+\Z")
_AROUND_A_NAME = " ~\u200e\u200f\u202a\u202c\u2068\u2069"
# A chat has its first message within this many characters.
_OPENING = 200


class Message(NamedTuple):
    """What follows a date and a name. The app's own notices have no speaker."""

    start: int
    end: int
    speaker: str | None


def chat_messages(text: str) -> list[Message]:
    """All of a `plain` text but its dates and names, or nothing if it is no chat."""
    if ":" not in text[:_OPENING] or not _HEADER.search(text, 0, _OPENING):
        return []
    headers = list(_HEADER.finditer(text))
    # A log or a diary has dated lines too, but few of them name anybody.
    if len(headers) < 2 or 3 * sum(bool(header["name"]) for header in headers) < len(headers):
        return []
    messages = [Message(0, headers[0].start(), None)]
    ends = [*(header.start() for header in headers[1:]), len(text)]
    for header, end in zip(headers, ends, strict=True):
        start, speaker = header.end(), (header["name"] or "").strip(_AROUND_A_NAME)
        if notice := _NOTICE.match(text, start, end):  # A picture's caption may follow.
            messages.append(Message(start, start := notice.end(), None))
        if edited := _EDITED.search(text, start, end):
            end = edited.start()
        messages.append(Message(start, end, speaker or None))
    return messages
