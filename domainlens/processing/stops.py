"""Find the punctuation that ends a sentence, in a stretch of text with no line breaks."""

import re
from collections.abc import Iterator
from functools import lru_cache

import sentencex

from . import abbreviations as known

# The stops of scripts in which no abbreviation or number has them.
_SURE_STOPS = "。！？｡।॥؟۔։።፧။។"
_STOP = re.compile(
    rf"""[.!?…{_SURE_STOPS}] (?:[.!?…{_SURE_STOPS}]|\ \.(?!\w))*+
        (?P<closers> (?:["'](?!\w)|[”’»)\]」』）*_]|\ (?:''|[»”])(?!\w))*+ )
        (?P<note> (?:\[\d{{1,3}}(?:[,–-]\ ?\d{{1,3}})*+\])++ | [⁰¹²³⁴-⁹]++
            | \(\d{{1,3}}(?:[,–-]\ ?\d{{1,3}})*+\)(?=\ ++[A-Z])
            | (?<!\d\.)\d{{1,3}}(?:[,–-]\d{{1,3}})*+(?=\ ++\W?[A-Z]) )?
        (?P<gap> \ *+ )
        (?=(?P<opening> [^\w\ ]{{0,4}}+ ) (?P<next> \w{{0,20}}+ ) (?P<after> .? ))""",
    re.VERBOSE,
)
_ASIDE = re.compile(r"\((?:[^()]|\([^()]{0,40}+\)){1,300}+\)|\[[^\[\]]{1,100}+\]")
_CLAUSE_NUMBER = re.compile(
    r"[\W_]{0,8}(?:(?i:section|article|chapter|figure|table) )?"
    r"(?:\d{1,3}|[IVXL]{1,6}|[ivx]{1,4}|[A-Za-z])(?:\.\d{1,3}){0,5}"
)
_INITIALS = re.compile(r"(?:[^\W\d_]{1,4}\.)*[^\W\d_]|(?:[A-Z][a-z]{0,4}\. ?)+[A-Z][a-z]{0,4}")
_INTERNET_DOMAINS = ("com", "org", "net", "gov", "edu", "io", "co", "uk")
_LONGEST_WORD = 40


def sentence_ends(block: str, language: str) -> Iterator[int]:
    """The offset after each sentence of `block`. The last is the block's own end."""
    if language == "el":
        block = block.replace(";", "?")
    asides = _ASIDE.finditer(block) if "(" in block or "[" in block else iter(())
    start = opens = closes = 0
    length = len(block)
    for stop in _STOP.finditer(block):
        at, end = stop.span()
        if end == length:
            break
        while closes <= at:
            opens, closes = aside.span() if (aside := next(asides, None)) else (length, length)
        if opens < at and end < closes:
            continue
        if (
            (language == "en" and _is_a_plain_end(block, start, stop))
            or block[at] in _SURE_STOPS
            or _is_an_end(block, start, stop, language)
        ):
            yield (start := end)
    yield length


def _is_a_plain_end(block: str, start: int, stop: re.Match[str]) -> bool:
    """A shortcut for most sentences: a point and a space, between two ordinary words."""
    at = stop.start()
    if stop[0] != ". " or stop["opening"] or at - start < _LONGEST_WORD:
        return False
    word = block[at - _LONGEST_WORD : at].rpartition(" ")[2]
    return len(word) > 1 and word.isalpha() and word.lower() not in known.MAY_BE_SHORTENED


def _is_an_end(block: str, start: int, stop: re.Match[str], language: str) -> bool:
    at, following = stop.start(), stop["next"]
    before, _, word = block[max(start, at - _LONGEST_WORD) : at].rpartition(" ")
    word = word.lstrip("\"'“‘([*_")
    if not (stop["gap"] or _lacks_its_space(word, stop)) or stop["opening"][:1] in (",", ";", ":"):
        return False
    goes_on = following[:1].islower()
    if goes_on and stop["opening"] == "(" and stop["after"] != ")":  # An aside, not "(a)".
        return False
    if block.startswith(("..", ". .", "…"), at):
        return following[:1].isupper() or bool(stop["closers"] and not goes_on)
    if block[at] != ".":
        return not (goes_on and (stop["closers"] or word == "Yahoo"))
    if stop["closers"] and not goes_on:
        return not (stop["closers"] == ")" and "." in word and not following[:1].isupper())
    if at - start < _LONGEST_WORD and _CLAUSE_NUMBER.fullmatch(block, start, at):
        return False
    if len(word) == 1 and before.rpartition(" ")[2].lower() in known.LETTERED:
        return not goes_on
    return _is_a_full_stop(word, stop, language)


def _lacks_its_space(word: str, stop: re.Match[str]) -> bool:
    """As in "in May.Readers", and not in an address, a file's name or code."""
    following = stop["next"]
    is_contracted = stop["after"] in "'’" and len(following) <= len("They")
    return (
        following.istitle()
        and (stop["after"] in " ," or is_contracted)
        and stop["opening"] in ("", '"', "“")
        and following.lower() not in _INTERNET_DOMAINS
        and len(word) > 1
        and word.strip(')"”’%$£€').replace("-", "").isalnum()
    )


def _is_a_full_stop(word: str, stop: re.Match[str], language: str) -> bool:
    """Whether the point after `word` is more than the mark of an abbreviation."""
    following, lower = stop["next"], word.lower().replace("’", "'")
    if lower in ("a.m", "p.m") and following.istitle():
        return following.lower() not in known.AFTER_A_TIME
    may_be_lower = lower in known.UNCAPITALISED or not following.istitle()
    is_listed = word[:1].isupper() or (language == "en" and may_be_lower)
    if lower in known.LEADING and is_listed and not (word.isupper() and _opens_a_sentence(stop)):
        return False
    if (
        (lower in known.ABBREVIATIONS and is_listed)
        or ((len(word) == 1 or "." in word) and _INITIALS.fullmatch(word))
        or (language in known.ORDINAL_LANGUAGES and word.isdigit() and len(word) <= 3)
        or (language != "en" and _is_abbreviation_in(language, word))
    ):
        return _opens_a_sentence(stop)
    is_numbered = following[:1].isdigit() or stop["note"]
    if lower in known.IN_A_CITATION and (word.istitle() or lower == "id"):
        is_cut_too = (
            following != word and following.lower() in known.SHORT_FORMS and stop["after"] == "."
        )
        is_a_word = following.istitle() and len(following) > 1 and not is_cut_too
        return not stop["note"] and (is_a_word or _opens_a_sentence(stop))
    return not (lower in known.BEFORE_A_NUMBER and is_numbered)


def _opens_a_sentence(stop: re.Match[str]) -> bool:
    following = stop["next"]
    is_initial = len(following) == 1 and stop["after"] not in " '’"
    return following[:1].isupper() and following.lower() in known.OPENERS and not is_initial


@lru_cache(maxsize=2**16)
def _is_abbreviation_in(language: str, word: str) -> bool:
    """sentencex has lists for many languages, and shows them only by where it does not cut."""
    return word.isalpha() and len(sentencex.segment(language, f"Xxxx xxxx {word}. Xxxx")) == 1
