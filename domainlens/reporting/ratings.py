"""Each domain's mean rating."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean
from unicodedata import normalize

from ..errors import InputError
from ..reading.columns import Row
from ..reading.file_documents import FileDocument
from .groups import BLANK, cells
from .sources import name_of, source_id

Ratings = Sequence[float | None]

# 4,5 is four and a half. 4,500 might be anything.
_NUMBER = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d+|,\d\d?)?|\.\d+)(?:[eE][-+]?\d\d?)?")
_NOT_RATED = (BLANK, "-", "n/a", "#n/a", "na", "nan", "null")


def read_ratings(sources: list[FileDocument], column: str) -> Ratings:
    title, ratings = name_of(sources), list[float | None]()
    values = cells([source.row for source in sources], column, title, "--rating")
    for source, value in zip(sources, values, strict=True):
        if value.casefold() in _NOT_RATED:
            ratings.append(None)
        elif _NUMBER.fullmatch(number := normalize("NFKC", value).replace("\u2212", "-")):
            ratings.append(float(number.replace(",", ".")))
        else:
            raise InputError(
                f"The rating {value[:40]!r}, in the column {column!r} of the text "
                f"{source_id(source)}, is not a number. Write it as one, or leave it blank."
            )
    if all(rating is None for rating in ratings):
        raise InputError(
            f"The column {column!r} of {title} is empty. Give --rating one of numbers."
        )
    return ratings


def add_ratings(report: Row, ratings: Ratings) -> None:
    """To the report, its groups and their domains: a mean `rating`, and how many were `rated`."""
    for text, rating in zip(report["texts"], ratings, strict=True):
        text["rating"] = rating
    members: dict[str, list[Row]] = {name: [] for name in report["groups"]}
    for text in report["texts"] if members else ():
        members[text["group"]].append(text)
    groups = ((report["groups"][name], texts) for name, texts in members.items())
    for counts, texts in [(report, report["texts"]), *groups]:
        counts |= _mean(texts)
        for name, domain in counts["domains"].items():
            domain |= _mean(text for text in texts if name in text["labels"])


def _mean(texts: Iterable[Row]) -> Row:
    ratings = [text["rating"] for text in texts if text["rating"] is not None]
    return {"rating": fmean(ratings) if ratings else None, "rated": len(ratings)}
