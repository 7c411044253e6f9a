"""Find the punctuation that ends a sentence, in a stretch of text with no line breaks."""

import re
from collections.abc import Iterator
from functools import lru_cache

import sentencex

from . import abbreviations as known
from .lists import list_items, may_hold_a_list

# The stops of scripts in which no abbreviation or number has them.
_SURE_STOPS = "。！？｡।॥؟۔։።፧။។"
_STOP = re.compile(
    rf"""[.!?…{_SURE_STOPS}] (?:[.!?…{_SURE_STOPS}]|\ \.(?!\w))*+
        (?P<closers> (?:["'](?!\w)|[”’»)\]」』）*_]|\ (?:''|[»”])(?!\w))*+ )
        (?P<note> (?:\[[^\[\]]{{1,40}}+\](?::\ ?\d[\d–-]{{0,8}}+)?)++(?![(a-z]) | [⁰¹²³⁴-⁹†‡]++
            | \(\d{{1,3}}(?:[,–-]\ ?\d{{1,3}})*+\)(?=\ ++[A-Z])
            | (?<!\d\.)\d{{1,3}}(?:[,–-]\d{{1,3}})*+(?=\ ++\W?[A-Z]) )?
        (?P<gap> \ *+ )
        (?=(?P<opening> [^\w\ ]{{0,4}}+ ) (?P<next> \w{{0,20}}+ ) (?P<after> .? ))""",
    re.VERBOSE,
)
_ASIDE = re.compile(r"\((?:[^()]|\([^()]{0,40}+\)){1,300}+\)|\[[^\[\]]{1,100}+\]")
_CLAUSE_NUMBER = re.compile(
    r"[\W_]{0,8}(?:(?P<word>[^\W\d_]{3,20}+) (?:No\. )?(?![a-z]))?"
    r"(?:\d{1,3}[A-Z]?|[IVXL]{1,6}|[ivx]{1,4}|[A-Za-z])(?:\.\d{1,3}){0,5}"
)
# After a quotation, its source or who said it.
_ATTRIBUTION = re.compile(
    r"""\([^()]{1,80}+\)[.,;]
      | (?:(?:[A-Z][\w.]{0,20}+\ ){1,3})
        (?:said|asked|replied|shouted|cried|whispered|wondered|answered)(?:\ \w++)?\.""",
    re.VERBOSE,
)
_QUESTION = re.compile(
    r"(?:Did|Do|Does|Is|Are|Was|Were|Has|Have|Can|Could|Will|Would|Should)"
    r" (?:I|you|he|she|it|we|they|there|the|this|that)\b"
)
_INITIALS = re.compile(r"(?:[^\W\d_]{1,4}\.)*[^\W\d_]|(?:[A-Z][a-z]{0,4}\. ?)+[A-Z][a-z]{0,4}")
_INTERNET_DOMAINS = ("com", "org", "net", "gov", "edu", "io", "co", "uk")
_LONGEST_WORD = 40
# This many characters with no capital show a writer who uses none.
_CASE_SAMPLE = 200


def sentence_ends(block: str, language: str) -> Iterator[int]:
    """The offset after each sentence of `block`. The last is the block's own end."""
    if language == "el":
        block = block.replace(";", "?")
    if not (may_hold_a_list(block) and (items := list_items(block))):
        return _punctuated_ends(block, language)
    # A marker's point is no stop, so it is masked.
    characters = list(block)
    for item in items:
        characters[item.start : item.words] = block[item.start : item.words].replace(".", ")")
    ends = _punctuated_ends("".join(characters), language)
    return iter(sorted({*ends, *(item.start for item in items if item.stands_alone)}))


def _punctuated_ends(block: str, language: str) -> Iterator[int]:
    length = len(block)
    asides = _ASIDE.finditer(block) if "(" in block or "[" in block else iter(())
    start = opens = closes = 0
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
    if stop[0] != ". " or stop["opening"] not in ("", '"', "“"):
        return False
    word = block[block.rfind(" ", start, at) + 1 or start : at]
    is_a_word = len(word) > 1 and word.isalpha() and word.strip("IVXLivx")
    return bool(is_a_word) and word.lower() not in known.MAY_BE_SHORTENED


def _is_an_end(block: str, start: int, stop: re.Match[str], language: str) -> bool:
    at, following = stop.start(), stop["next"]
    before, _, word = block[max(start, at - _LONGEST_WORD) : at].rpartition(" ")
    word = word.lstrip("\"'“‘([*_")
    if not (stop["gap"] or _lacks_its_space(word, stop)) or stop["opening"][:1] in (",", ";", ":"):
        return False
    goes_on = following[:1].islower()
    if goes_on and stop["opening"] == "(" and stop["after"] != ")":  # An aside, not "(a)".
        return False
    if stop["closers"] and _outlasts_its_closers(block, start, stop):
        return False
    if block.startswith(" . . . ", at - 1) and stop[0].count(".") == 3:  # Words are left out.
        return False
    if block.startswith(("..", ". .", "…"), at):
        return following[:1].isupper() or bool(stop["closers"] and not goes_on)
    if block[at] != ".":
        return not (goes_on and (stop["closers"] or word == "Yahoo"))
    if at - start < _LONGEST_WORD and _is_a_clause_number(block[start:at], stop):
        return False
    if stop["closers"] and not goes_on:
        return not (stop["closers"] == ")" and "." in word and not following[:1].isupper())
    if len(word) == 1 and before.rpartition(" ")[2].lower() in known.LETTERED:
        return not goes_on
    return _is_a_full_stop(word, stop, language)


def _outlasts_its_closers(block: str, start: int, stop: re.Match[str]) -> bool:
    """Whether a sentence goes on after the quotation or the bracket that the stop is in."""
    if stop["next"][:1].islower() and not stop["opening"]:
        return not block[max(start, stop.start() - _CASE_SAMPLE) : stop.start()].islower()
    is_quotation = stop["closers"][-1] in "\"'”’»"
    is_closed = stop[0][0] == "." and not stop["opening"]
    return is_quotation and not is_closed and bool(_ATTRIBUTION.match(block, stop.end()))


def _is_a_clause_number(opening: str, stop: re.Match[str]) -> bool:
    """Whether a sentence has got no further than "12.3" or "Schedule 2"."""
    number = _CLAUSE_NUMBER.fullmatch(opening)
    if not number or stop["closers"].strip("*_") not in ("", ")"):
        return False
    word = number["word"] or "Clause"
    return word[0].isupper() and word.lower() not in known.OPENERS | known.BEFORE_A_QUANTITY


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
    if _QUESTION.match(stop.string, stop.start("next")):
        return True
    is_initial = len(following) == 1 and stop["after"] not in " '’"
    return following[:1].isupper() and following.lower() in known.OPENERS and not is_initial


@lru_cache(maxsize=2**16)
def _is_abbreviation_in(language: str, word: str) -> bool:
    """sentencex has lists for many languages, and shows them only by where it does not cut."""
    return word.isalpha() and len(sentencex.segment(language, f"Xxxx xxxx {word}. Xxxx")) == 1
