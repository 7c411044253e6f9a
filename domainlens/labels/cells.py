"""Labels, as people write them in a table."""

import ast
import logging
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping

from ..errors import InputError
from ..processing.domains import label_key

logger = logging.getLogger(__name__)

# A hyphen, or the dash that a spreadsheet may turn it into.
_NONE = ("-", "\u2013", "\u2014")
_QUOTED = re.compile(r"""(?<![^\s,])(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')""")
_LIST = re.compile(r"\[(.*)\]", re.DOTALL)
_NUMBERS = re.compile(r"[-\d,.\s]+")
_FLAGS = dict.fromkeys(["0", "0.", "0.0", "false"], False) | dict.fromkeys(
    ["1", "1.", "1.0", "true"], True
)
# What scikit-learn and the Hub write for a row that nobody has labelled.
UNLABELLED = "-1"


class LabelReader:
    """Reads cells as lists of names. Other ways of typing a name become the first.

    Args:
        known: Names whose spelling wins.
        separator: What stands between the labels in one cell.
        is_ordered: `known` is in the user's own order, so a cell may have a 0 or 1 for each.

    Attributes:
        has_words: Whether any name so far is more than a number. Among such, -1 is no label.
    """

    def __init__(
        self, known: Iterable[str] = (), separator: str = ";", is_ordered: bool = True
    ) -> None:
        if not separator:
            raise InputError("The label separator cannot be empty.")
        self.known, self.separator = list(known), separator
        self.has_words = not all(map(_NUMBERS.fullmatch, self.known))
        self._flagged = self.known if is_ordered else []
        self._known_keys = set(map(label_key, self.known))
        self._names = {label_key(name): name for name in self.known}
        self._reported: set[str] = set()

    def __call__(self, cell: object) -> list[str] | None:
        """`None` for a cell that is not labelled, and no names for "none of these"."""
        items = self._written(cell)
        written = [name for name in items if name.strip()]
        self.has_words |= not all(map(_NUMBERS.fullmatch, set(written).difference(_NONE)))
        if self.has_words and UNLABELLED not in self._known_keys:
            written = [name for name in written if name != UNLABELLED]
        if items and not written:
            return None
        return list(dict.fromkeys(self._merged(one) for one in written if one.strip() not in _NONE))

    def names_a_known(self, cell: object) -> bool:
        return not self._known_keys.isdisjoint(map(label_key, self._written(cell)))

    def _written(self, cell: object) -> list[str]:
        if isinstance(cell, Mapping):
            return _raised(list(map(_as_name, cell)), list(map(_as_name, cell.values())))
        items = list(map(_as_name, self._items(cell)))
        if len(items) < 2 or not all(item.casefold() in _FLAGS for item in items):
            return items
        # [0, 1] may also be two classes that go by numbers, but no list repeats a class.
        are_classes = len(set(items)) == len(items) and not (self.known and self.has_words)
        return items if are_classes else _raised(self._flagged, items)

    def _items(self, cell: object) -> Iterable[object]:
        if not isinstance(cell, str):
            return cell if isinstance(cell, Iterable) else [cell]
        if (flags := cell.replace(",", " ").split()) and all(flag in _FLAGS for flag in flags):
            return flags
        listed = _LIST.fullmatch(cell.strip())
        if listed is None or label_key(cell) in self._names:
            return [name.strip() for name in cell.split(self.separator)]
        # A list that pandas, NumPy or a person wrote into a cell.
        if not _QUOTED.sub("", listed[1]).strip(", \n"):
            return [_unquoted(name) for name in _QUOTED.findall(listed[1])]
        between = r"[,\s]+" if _NUMBERS.fullmatch(listed[1]) else f",|{re.escape(self.separator)}"
        return [name.strip() for name in re.split(between, listed[1].strip())]

    def _merged(self, written: str) -> str:
        key = label_key(written)
        if key not in self._names:  # Known names may differ in no more than this.
            key = loose_key(written)
        name = self._names.setdefault(key, written.strip())
        if name != written and written not in self._reported:
            self._reported.add(written)
            logger.warning("The label %r is read as %r.", written, name)
        return name


def loose_key(written: str) -> str:
    """Without what a keyboard may add: full-width letters, and a final full stop."""
    return unicodedata.normalize("NFKC", label_key(written)).removesuffix(".")


def _raised(names: list[str], flags: list[str]) -> list[str]:
    """The names whose flag is 1."""
    if not all(flag.casefold() in _FLAGS for flag in flags):
        raise InputError("Labels that are a map must give each name a 0 or 1.")
    if len(flags) != len(names):
        raise InputError(
            f"The labels are {len(flags)} flags, each 0 or 1, but {len(names) or 'no'} domains are "
            "named. Name one for each flag, in their order, with --domains FILE or domains=."
        )
    return [name for name, flag in zip(names, flags, strict=True) if _FLAGS[flag.casefold()]]


def _unquoted(name: str) -> str:
    try:
        return ast.literal_eval(name)
    except (ValueError, SyntaxError):
        return name[1:-1]


def _as_name(label: object) -> str:
    if isinstance(label, float):  # A column of integers with a gap becomes floats and NaN.
        return "" if math.isnan(label) else str(label).removesuffix(".0")
    if isinstance(label, str):
        return UNLABELLED if label == f"{UNLABELLED}.0" else label
    return "" if label is None or str(label) == "<NA>" else str(label)
