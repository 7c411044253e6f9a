"""Labels, as people write them in a table."""

import ast
import logging
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from ..errors import InputError
from ..processing.domains import label_key

logger = logging.getLogger(__name__)

# A hyphen, or the dash that a spreadsheet may turn it into.
_NONE = ("-", "\u2013", "\u2014")
_QUOTED = re.compile(r"""(?<![^\s,])(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')""")
_LIST = re.compile(r"\[(.*)\]", re.DOTALL)
_NUMBERS = re.compile(r"[\d,.\s]+")


class LabelReader:
    """Reads cells as lists of names. Other ways of typing a name become the first.

    Args:
        known: Names whose spelling wins.
        separator: What stands between the labels in one cell.
    """

    def __init__(self, known: Iterable[str] = (), separator: str = ";") -> None:
        if not separator:
            raise InputError("The label separator cannot be empty.")
        self.separator = separator
        self._names = {label_key(name): name for name in known}
        self._reported: set[str] = set()

    def __call__(self, cell: Any) -> list[str] | None:
        """`None` for a cell that is not labelled, and no names for "none of these"."""
        items = list(self._items(cell))
        written = [name for name in map(_as_name, items) if name.strip()]
        if items and not written:
            return None
        return list(dict.fromkeys(self._merged(one) for one in written if one.strip() not in _NONE))

    def _items(self, cell: Any) -> Iterable[Any]:
        if not isinstance(cell, str):
            return cell if isinstance(cell, Iterable) else [cell]
        listed = _LIST.fullmatch(cell.strip())
        if listed is None or label_key(cell) in self._names:
            return [name.strip() for name in cell.split(self.separator)]
        # A list that pandas, NumPy or a person wrote into a cell.
        if not _QUOTED.sub("", listed[1]).strip(", \n"):
            return [_unquoted(name) for name in _QUOTED.findall(listed[1])]
        between = r"[,\s]" if _NUMBERS.fullmatch(listed[1]) else f",|{re.escape(self.separator)}"
        return [name.strip() for name in re.split(between, listed[1])]

    def _merged(self, written: str) -> str:
        key = label_key(written)
        if key not in self._names:  # Known names may differ in no more than this.
            key = unicodedata.normalize("NFKC", key).removesuffix(".")
        name = self._names.setdefault(key, written.strip())
        if name != written and written not in self._reported:
            self._reported.add(written)
            logger.warning("The label %r is read as %r.", written, name)
        return name


def _unquoted(name: str) -> str:
    try:
        return ast.literal_eval(name)
    except (ValueError, SyntaxError):
        return name[1:-1]


def _as_name(label: Any) -> str:
    if isinstance(label, float):  # A column of integers with a gap becomes floats and NaN.
        return "" if math.isnan(label) else str(label).removesuffix(".0")
    return "" if label is None or str(label) == "<NA>" else str(label)
