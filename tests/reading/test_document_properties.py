"""However a text is stored, its visible words come back in order; and damage is an InputError."""

import base64
import textwrap
from contextlib import suppress
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from document_files import docx, paragraph, pdf, pptx, run, shape
from hypothesis import given, settings
from hypothesis import strategies as st

from domainlens import InputError
from domainlens.processing.document import as_document
from domainlens.reading.file_documents import read_documents

WORDS = st.sampled_from(["rent", "roof", "R&D", "a<b", "is", "late", "12", "3.5", "mill"])
SENTENCES = st.lists(WORDS, min_size=1, max_size=12).map(lambda words: f"It {' '.join(words)}.")
TEXTS = st.lists(SENTENCES, min_size=1, max_size=5)
WIDTHS = st.integers(8, 60)
seeded = settings(max_examples=15, deadline=None, database=None, derandomize=True)


def pieces(text, width):
    return [escape(text[at : at + width]) for at in range(0, len(text), width)]


def wrapped(texts, width):
    return textwrap.wrap(" ".join(texts), width)


def as_word(texts, width):
    secret = run("secret", vanish=1)
    return docx("".join(paragraph(secret.join(map(run, pieces(one, width)))) for one in texts))


def as_slides(texts, width):
    slides = [shape(escape(one)) for text in texts for one in (text, "secret")]
    return pptx(slides, hidden=range(1, len(slides), 2))


def as_page(texts, width):
    paragraphs = ("<i hidden>secret</i>".join(pieces(one, width)) for one in texts)
    return f"<body><p>{'<p>'.join(paragraphs)}".encode()


def as_markdown(texts, width):
    return "\n\n<!-- secret -->\n\n".join(textwrap.fill(one, width) for one in texts).encode()


def as_pdf(texts, width):
    lines = [(line, 700 - 12 * at, False) for at, line in enumerate(wrapped(texts, width))]
    return pdf([*lines, ("secret", 50, True)])


def as_captions(texts, width):
    lines = enumerate(map(escape, wrapped(texts, width)))
    cues = (f"c{at}\n00:{at:02}.000 --> 00:{at:02}.900\n{line}\n" for at, line in lines)
    return "\nNOTE secret\n\n".join(["WEBVTT\n", *cues]).encode()


def as_mail(texts, width):
    body = " \n".join(wrapped(texts, width)) + "\n\nOn 3/3/31 9:00, a@b.org wrote:\n> secret"
    header = b"Content-Type: text/plain; format=flowed\nContent-Transfer-Encoding: base64\n\n"
    return header + base64.encodebytes(body.encode())


def as_mailbox(texts, width):
    return b"".join(b"From a Tue Apr 1 09:00:00 2031\n" + as_mail([one], width) for one in texts)


def as_chat(texts, width):
    said = [*(textwrap.fill(one, width) for one in texts), "👍"]
    return "".join(f"4/5/31, 18:02 - Ann: {one}\n" for one in said).encode()


every_format = pytest.mark.parametrize(
    ("suffix", "stored"),
    [
        ("docx", as_word),
        ("pptx", as_slides),
        ("html", as_page),
        ("md", as_markdown),
        ("pdf", as_pdf),
        ("vtt", as_captions),
        ("eml", as_mail),
        ("mbox", as_mailbox),
        ("txt", as_chat),
    ],
)


def words_in(suffix, data):
    with TemporaryDirectory() as folder:
        (path := Path(folder, f"a.{suffix}")).write_bytes(data)
        documents = [as_document(one.document) for one in read_documents([str(path)])]
    assert all(len(document.units) == len(document.spans) for document in documents)
    return [word for document in documents for word in " ".join(document.sentences).split()]


@every_format
@seeded
@given(texts=TEXTS, width=WIDTHS)
def test_the_visible_words_come_back_in_order(suffix, stored, texts, width):
    assert words_in(suffix, stored(texts, width)) == " ".join(texts).split()


@every_format
@seeded
@given(texts=TEXTS, place=st.floats(0, 1), size=st.integers(0, 300), junk=st.binary(max_size=4))
def test_damage_is_read_past_or_refused(suffix, stored, texts, place, size, junk):
    data = stored(texts, 20)
    at = int(place * len(data))
    with suppress(InputError):
        words_in(suffix, data[:at] + junk + data[at + size :])
