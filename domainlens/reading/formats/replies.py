"""What is new in a mail: its lines less the mail that it answers, a signature and a disclaimer."""

import re
from itertools import groupby, takewhile

from .parts import Part

_ATTRIBUTION = re.compile(r".{8,400}[:：]$")
_TIME_OR_ADDRESS = re.compile(r"\d\W?:\W?\d\d|\S@\S")
_WRAPPED_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Il|Op|Em|Den) .{0,40}\d{4}.{20,200}[^.!?:]$")
_WROTE = re.compile(
    r"(?:wrote|a écrit|escribió|escreveu|ha scritto|geschreven|napisał\S*"
    r"|(?:написал|пишет)\S*|写道|@\S+>"
    r"|(?:schrieb|schreef|skrev) .{1,200}) ?[:：]$"
)
# The header of an earlier mail, as Outlook writes it.
_FIELD = re.compile(
    r"""\*?(?: (?P<sender> from|von|de|da|van|fra|från|od|от|发件人|差出人 )
      | (?P<date> sent|date|gesendet|datum|envoyé|enviad[oa](?:\ e[lm])?|fecha|inviato|data
          |verzonden|sendt|skickat|wysłano|отправлено|дата|发送时间|日期|送信日時 )
      | (?P<subject> subject|betreff|objet|asunto|assunto|oggetto|onderwerp|emne|ämne|temat|тема
          |主题|件名 )
      | to|b?cc|reply-to|importance|attachments|an|à|a|para|aan|till?|do|кому|收件人|抄送|宛先
    )\ ?[:：]""",
    re.IGNORECASE | re.VERBOSE,
)
_FEWEST_FIELDS = 3
_RULE = re.compile(
    r"_{8,}+|-{8,}+|-{2,}+ ?(?:original|forwarded|ursprüngliche|weitergeleitete|mensaje|message)"
    r"[\w '’]{0,30}+-{2,}+|begin forwarded message:",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"(?:(?:with |thanks (?:and|&) )?(?:best|kind|kindest|warm|warmest|many)? ?"
    r"(?:regards|wishes|thanks)|thank you|thanks (?:again|in advance)|best|all the best|cheers"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|(?:mit \w+|viele|beste|liebe) grü(?:ß|ss)en?"
    r"|(?:bien )?cordialement|(?:un )?saludos?|atentamente|met vriendelijke groet(?:en)?)[,.!]?",
    re.IGNORECASE,
)
_FULL_NAME = re.compile(r"(?:[A-Z][\w.'’-]{0,30}+ ){1,3}[A-Z][\w'’-]{1,30}+(?:$|,| [|–-] )")
_CONTACT = re.compile(r"\S@\S|www\.|://|\+\d\d?[ (]|\d{3}\)?[ .-]\d{3}[ .-]\d{4}|Tel\b|Phone\b")
_SENT_FROM = re.compile(r"(?:Sent from (?:my|Outlook|Mail|Yahoo)|Get Outlook for) [^.,]{1,60}\.?")
_DISCLAIMER = re.compile(
    r"intended (?:recipient|addressee)|intended (?:solely|only|exclusively) for"
    r"|(?:mail|message|communication|transmission)\b[^.]{0,100}\b(?:privileged|received in error"
    r"|(?:is|are|may be|contains?) (?:strictly |private and )?confidential(?: and| information|\.))"
    r"|received this [\w-]+ (?:in error|by mistake)|confidentiality (?:notice|note)"
    r"|before printing this|registered in england|originated from outside",
    re.IGNORECASE,
)
_DISCLAIMER_OPENING = re.compile(
    r"\W*+(?:This|The info|If you|Confiden|Disclaim|Please con|[A-Z]{5})"
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
# A signature's lines have fewer words in lower case than a sentence's do.
_FEWEST_PLAIN_WORDS = 4
# In lines.
_LONGEST_HEADER, _LONGEST_CARD, _LONGEST_SIGNATURE = 12, 24, 50


def new_lines(lines: list[Part], sender: str, is_forward: bool) -> list[Part]:
    """A forwarded mail is kept, as is everything in a mail that adds nothing of its own."""
    kept: list[Part] = []
    for mail in _mails(lines):
        if is_forward or not any(line.text for line in kept):
            is_all_quoted = all(line.kind == "quoted" for line in mail if line.text)
            own = [Part(line.text) for line in mail] if is_all_quoted else mail
            kept += _without_signature(_without_disclaimers(own), sender)
    return kept if any(line.text for line in kept) else lines


def _mails(lines: list[Part]) -> list[list[Part]]:
    """The newest mail, then those below it, without their headers."""
    mails: list[list[Part]] = [[]]
    worded = [line for line in lines if line.text]
    passed = header_end = 0
    is_marked = False
    for line in lines:
        if line.text and passed >= header_end:
            ahead = worded[passed : passed + _LONGEST_HEADER]
            if size := _header_size(ahead):
                mails.append([])
                header_end = passed + size
                is_marked = is_marked or line.kind == "quoted" or _is_quoted_below(ahead, size)
        if passed >= header_end:  # Where a quotation is marked, answers may stand within or below.
            mails[0 if is_marked and line.kind != "quoted" else -1].append(line)
        passed += bool(line.text)
    return mails


def _header_size(lines: list[Part]) -> int:
    """How many of these lines introduce an earlier mail, if they open with that."""
    texts = [line.text.strip() for line in lines]
    if _RULE.fullmatch(texts[0]):
        below = _header_size(lines[1:]) if lines[1:] else 0
        return below and below + 1
    if fields := list(takewhile(bool, map(_FIELD.match, texts))):
        return len(fields) * _is_a_header([field for field in fields if field])
    size = 2 if _WRAPPED_ATTRIBUTION.match(texts[0]) else 1
    text = " ".join(texts[:size])
    if not _ATTRIBUTION.match(text):
        return 0
    signs = (_WROTE.search(text), _TIME_OR_ADDRESS.search(text), _is_quoted_below(lines, size))
    return size if sum(map(bool, signs)) > 1 else 0


def _is_a_header(fields: list[re.Match[str]]) -> bool:
    """A journey is from a place on a date too, but has no subject, address or time."""
    names = {field.lastgroup for field in fields}
    is_of_a_mail = "subject" in names or any(
        field.lastgroup and _TIME_OR_ADDRESS.search(field.string) for field in fields
    )
    return len(fields) >= _FEWEST_FIELDS and names >= {"sender", "date"} and is_of_a_mail


def _is_quoted_below(lines: list[Part], size: int) -> bool:
    return size < len(lines) and lines[size].kind == "quoted" and lines[0].kind != "quoted"


def _without_disclaimers(lines: list[Part]) -> list[Part]:
    kept: list[Part] = []
    for _, run in groupby(lines, key=lambda line: bool(line.text)):
        paragraph = list(run)
        texts = [line.text for line in paragraph]
        start = next((at for at, text in enumerate(texts) if _DISCLAIMER_OPENING.match(text)), None)
        rest = "" if start is None else " ".join(texts[start:])
        is_legal = _DISCLAIMER.search(rest) and not _FIRST_PERSON.search(rest)
        kept += paragraph[:start] if is_legal else paragraph
    return kept


def _without_signature(lines: list[Part], sender: str) -> list[Part]:
    """After two dashes all is signature. After a sign-off and a name, all until prose resumes."""
    kept: list[Part] = []
    has_begun = is_signature = False
    for at, line in enumerate(lines):
        text = line.text.strip()
        if text == "--" and has_begun and len(lines) - at <= _LONGEST_SIGNATURE:
            break
        if is_signature:
            is_signature = not _is_prose(text)
        elif has_begun and text:
            is_card = at + _LONGEST_CARD >= len(lines) and _is_a_card(lines[at:], kept[-3:])
            is_signature = text == sender or is_card or _signs_off(lines[at : at + 4])
        if not (is_signature or _SENT_FROM.fullmatch(text)):
            kept.append(line)
            has_begun = has_begun or bool(text)
    return kept


def _signs_off(lines: list[Part]) -> bool:
    closing, name, *_ = [*(line.text.strip() for line in lines if line.text), "Nobody"]
    is_a_name = name.split()[0][0].isupper() and not _is_prose(name) and name[-1] not in "?!"
    return is_a_name and bool(_SIGN_OFF.fullmatch(closing))


def _is_a_card(lines: list[Part], above: list[Part]) -> bool:
    """Whether a mail ends in a name and how to reach it, which no colon above announces."""
    texts = [line.text.strip() for line in lines]
    is_apart = not above[-1].text and not any(line.text.endswith(":") for line in above)
    is_a_card = _FULL_NAME.match(texts[0]) and any(map(_CONTACT.search, texts))
    return is_apart and bool(is_a_card) and not any(map(_is_prose, texts))


def _is_prose(line: str) -> bool:
    plain_words = sum(word.strip(".,!?").isalpha() and word.islower() for word in line.split())
    is_closed = line.endswith((".", "!", "?")) and plain_words > 1
    return plain_words >= _FEWEST_PLAIN_WORDS or is_closed or "。" in line or line.startswith("P.S")
