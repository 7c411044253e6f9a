"""The numbers and units that the `convert` and `val` templates show."""

import re
from collections.abc import Mapping, Sequence

_NUMBER = re.compile(r"[-−+]?[\d.,/+]+")
_SCALED = re.compile(r"e(\d+)(\D.*)")
_SCALES = {"3": "thousand", "6": "million", "9": "billion", "12": "trillion"}
_RANGES = {"-", "–", "to", "and", "or", "by", "x", "×", "+/-"}
# The codes that are not a unit's usual symbol.
_UNITS = {
    "C": "°C",
    "F": "°F",
    "acre": "acres",
    "cuft": "cu ft",
    "cumi": "cu mi",
    "oilbbl": "barrels",
    "sqft": "sq ft",
    "sqkm": "km2",
    "sqmi": "sq mi",
    "USgal": "US gal",
}


def converted(arguments: Sequence[str]) -> str:
    """The quantity as it was given, such as `3 to 5 km` or `6 ft 4 in`, without its conversion."""
    words = []
    for at in range(0, len(arguments) - 1, 2):
        number, word = arguments[at], arguments[at + 1].removesuffix("(-)")
        words += [number, _unit(word)]
        if word not in _RANGES and not _is_followed_by_a_part(arguments[at + 2 :]):
            break
    return " ".join(words or arguments)


def value(arguments: Sequence[str], named: Mapping[str, str]) -> str:
    power = f"×10^{named['e']}" if named.get("e") else ""
    units = (named.get(key) or named.get(f"{key}l") for key in ("u", "up"))
    return f"{arguments[0]}{power} {'/'.join(filter(None, units))}".strip()


def _is_followed_by_a_part(rest: Sequence[str]) -> bool:
    """A number with no unit after it is the conversion's precision."""
    return len(rest) > 1 and _NUMBER.fullmatch(rest[0]) is not None and rest[1].isalpha()


def _unit(code: str) -> str:
    if (scaled := _SCALED.fullmatch(code)) and scaled[1] in _SCALES:
        return f"{_SCALES[scaled[1]]} {_unit(scaled[2])}"
    return "/".join(_UNITS.get(part, part) for part in code.split("/"))
