"""Any text is read in a moment, where a pattern that backtracks would take minutes."""

import importlib
import pkgutil
import re
import time
from contextlib import suppress

import regex
from hypothesis import example, given, settings
from hypothesis import strategies as st

import domainlens
from domainlens.metrics.fragments import fragment_statistics
from domainlens.processing.document import as_document
from domainlens.processing.words import count_words
from domainlens.reading.files import Source
from domainlens.reading.formats import DOCUMENTS
from domainlens.reading.formats.stylesheets import Stylesheet
from domainlens.summaries.eligibility import eligible_sentences, reads_poorly

LENGTH = 60_000
# A hundred times what linear work needs. It counts the processor's time, so a busy machine passes.
MOST_SECONDS = 10


def pattern_pieces():
    """The words and signs in every pattern of the package, so that a new one is tried too."""
    pieces = {*" \n\t\r.,:aA1é中", "\n\n", "    ", ". ", "Aa ", "00:01 --> 00:02\n"}
    for package in (
        "display",
        "labels",
        "metrics",
        "processing",
        "reading",
        "summaries",
        "writing",
    ):
        path = [f"{domainlens.__path__[0]}/{package}"]
        for module in pkgutil.walk_packages(path, f"domainlens.{package}."):
            for value in vars(importlib.import_module(module.name)).values():
                if isinstance(value, re.Pattern | regex.Pattern):
                    pieces.update(re.findall(r"[A-Za-z]{2,12}|[^\w\s]", str(value.pattern)))
    return sorted(pieces)


SIGNS = st.sampled_from([*" \n\t.:,\"'([<-#*“aA1", "Aa ", "    "])
PIECES = st.lists(SIGNS | st.sampled_from(pattern_pieces()), max_size=4).map("".join)


def read_in_every_way(text):
    document = as_document(text).with_whole_quotations()
    for index in eligible_sentences(document):
        reads_poorly(document, index)
    given_whole = as_document({"sentences": [text, "It ends."]})
    for index in eligible_sentences(given_whole):
        reads_poorly(given_whole, index)
    count_words(text)
    fragment_statistics(text, "It ends.")
    for kind in (".vtt", ".txt", ".eml"):
        with suppress(domainlens.InputError):
            list(DOCUMENTS[kind](f"00:01 --> 00:02\n{text}".encode(), Source("a.md")))
    Stylesheet(f"<style>{text}")


@settings(max_examples=30, deadline=None, database=None)
@given(PIECES, PIECES.filter(bool), PIECES)
@example("BY ", "A", "(")
@example("", " ", "x")
@example("x\n\n", "    a\n", "x")
def test_time_is_linear(opening, repeated, closing):
    began = time.process_time()
    read_in_every_way(opening + repeated * (LENGTH // len(repeated)) + closing)
    assert time.process_time() - began < MOST_SECONDS
