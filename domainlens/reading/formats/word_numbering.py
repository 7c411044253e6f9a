"""The automatic numbers of Word's paragraphs, which a file does not store (ECMA-376, 17.9)."""

import re
from collections import defaultdict
from collections.abc import Callable
from xml.etree.ElementTree import Element

from .ooxml import is_on, value
from .word_styles import Styles

_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_LARGEST_SPELT = 3999


def _roman(number: int) -> str:
    numeral = ""
    for letters, worth in _ROMAN.items():
        times, number = divmod(number, worth)
        numeral += letters * times
    return numeral


def _letters(number: int) -> str:
    """After z come aa and bb."""
    rounds, letter = divmod(number - 1, 26)
    return chr(ord("a") + letter) * (rounds + 1)


def _ordinal(number: int) -> str:
    last = 0 if number % 100 in (11, 12, 13) else number % 10
    return f"{number}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(last, 'th') }"


def _chinese(number: int) -> str:
    if number > 99:
        return str(number)
    tens, ones = (" 一二三四五六七八九"[digit] for digit in divmod(number, 10))
    return (f"{tens.strip('一')}十{ones}" if number > 9 else ones).strip()


# Any other format is written in digits.
_FORMATS: dict[str | None, Callable[[int], str]] = {
    "decimalZero": "{:02}".format,
    "lowerLetter": _letters,
    "upperLetter": lambda number: _letters(number).upper(),
    "lowerRoman": lambda number: _roman(number).lower(),
    "upperRoman": _roman,
    "ordinal": _ordinal,
    "none": lambda _: "",
    **dict.fromkeys(["chineseCounting", "chineseCountingThousand", "japaneseCounting"], _chinese),
}


class Numbering:
    """Counts a document's paragraphs, which it must be shown in order."""

    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {one.get("numId"): one for one in numbering.iterfind("num")}
        definitions = numbering.findall("abstractNum")
        linked = {value(one, "styleLink"): one for one in definitions if value(one, "styleLink")}
        self._definitions = {
            one.get("abstractNumId"): linked.get(value(one, "numStyleLink"), one)
            for one in definitions
        }
        # Lists with one definition go on from each other, unless they override a level's start.
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._started: set[tuple[Element, int]] = set()

    def next_number(self, paragraph: Element) -> str:
        """Such as "1.2" or "(a)". A bullet, like a paragraph in no list, has none."""
        instance = self._lists.get(self._styles.of_paragraph(paragraph, "pPr/numPr/numId"))
        if instance is None:
            return ""
        definition = self._definitions.get(value(instance, "abstractNumId"), instance)
        levels = {
            int(level.get("ilvl", 0)): level
            for level in (*definition.iterfind("lvl"), *instance.iterfind("lvlOverride/lvl"))
        }
        if (depth := self._depth(paragraph, levels)) not in levels:
            return ""
        counts = self._counts[definition]
        self._count(counts, instance, levels, depth)
        return _shown(counts, levels, depth)

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        if own := value(paragraph, "pPr/numPr/ilvl"):
            return int(own)
        depths = {value(level, "pStyle"): depth for depth, level in levels.items()}
        for style in self._styles.lineage(value(paragraph, "pPr/pStyle")):
            if style in depths:
                return depths[style]
        return int(self._styles.of_paragraph(paragraph, "pPr/numPr/ilvl") or 0)

    def _count(
        self, counts: dict[int, int], instance: Element, levels: dict[int, Element], depth: int
    ) -> None:
        for at, level in levels.items():
            override = value(instance, f"lvlOverride[@ilvl='{at}']/startOverride")
            start = int(override or value(level, "start") or 0)
            if at > depth:
                if depth < int(value(level, "lvlRestart") or at):
                    counts.pop(at, None)
            elif at not in counts or (override and (instance, at) not in self._started):
                counts[at] = start
                self._started.add((instance, at))
            elif at == depth:
                counts[at] += 1


def _shown(counts: dict[int, int], levels: dict[int, Element], depth: int) -> str:
    level = levels[depth]
    if value(level, "numFmt") == "bullet":
        return ""

    def numeral(field: re.Match[str]) -> str:
        if (at := int(field[1]) - 1) not in counts or at not in levels:
            return ""
        form = value(levels[at], ".//numFmt")
        is_legal = is_on(value(level, "isLgl")) and form != "decimalZero"
        in_digits = is_legal or not 0 < counts[at] <= _LARGEST_SPELT
        return str(counts[at]) if in_digits else _FORMATS.get(form, str)(counts[at])

    return re.sub(r"%([1-9])", numeral, value(level, "lvlText") or "").strip()
