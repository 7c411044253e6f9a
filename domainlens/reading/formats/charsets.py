"""Text in the encoding that a page or a mail declares."""

import webencodings

from ..files import Source


def declared_text(data: bytes, charset: str | None, source: Source) -> str:
    """Senders mean a name as browsers do: `gb2312` is GBK, and `iso-8859-1` Windows-1252."""
    says_nothing = source.reading.encoding or not charset or "ascii" in charset.lower()
    if says_nothing or not (encoding := webencodings.lookup(charset)):
        return source.decode(data)
    return str(webencodings.decode(data, encoding)[0])
