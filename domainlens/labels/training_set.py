"""What a detector learns from: rows, the domains that they are for, and corrections to them."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..configuration.default_domains import DEFAULT_DOMAINS
from ..errors import InputError
from ..processing.domains import as_domains
from ..reading.columns import Row
from ..reading.training_data import Data
from .cells import LabelReader
from .corrections import Corrections, Sheet, read_corrections
from .domains_file import read_domains
from .references import LabelledRows
from .survey import Survey, survey

logger = logging.getLogger(__name__)

# Names, a map from name to definition, or a domains file.
Domains = str | os.PathLike[str] | Iterable[str]


@dataclass(frozen=True)
class TrainingSet:
    """
    Attributes:
        rows: With the corrections on their sentences.
        fields: A config's `domains` and `definitions`.
        name: What a card may call the data.
    """

    rows: Iterable[Row]
    found: Survey
    fields: dict[str, Any]
    corrections: Corrections
    validation: LabelledRows | None
    exhaustive: bool
    name: str


def read_training_set(
    data: Data,
    domains: Domains | None = None,
    *,
    corrections: Corrections | Sheet | Iterable[Sheet] | None = None,
    validation: Data | None = None,
    exhaustive: bool = False,
    language: str | None = None,
    needs_labels: bool = False,
    text_column: str = "text",
    labels_column: str = "labels",
    label_separator: str = ";",
    encoding: str | None = None,
) -> TrainingSet:
    """The arguments are those of `train_detector`. With `needs_labels`, other rows are left out."""
    if isinstance(domains, str | os.PathLike):
        domains = read_domains(domains)
    given = {} if domains is None else as_domains(domains)
    read = partial(
        LabelledRows,
        labels=LabelReader(given, label_separator),
        text_column=text_column,
        labels_column=labels_column,
        encoding=encoding,
    )
    rows = read(data, needs_labels=needs_labels)
    found = survey(rows)
    _check_labels(rows, found.counts, given, labels_column)
    names = [*given, *found.counts]
    right = Corrections() if corrections is None else read_corrections(corrections, names)
    corrected = right.applied(rows, language) if right else rows
    found = survey(corrected) if right else found
    if exhaustive and found.has_none:
        raise InputError("Some rows are labelled none of these, so leave out --exhaustive.")
    fields = _domain_fields(found.counts, given)
    if len(fields["domains"]) < 2 and (exhaustive or needs_labels or not found.has_others):
        raise InputError(
            f"A detector needs two domains or more, but there is only {fields['domains']}. Add "
            "another, or add other text: with no label, or with '-' for none of these."
        )
    held_out = None if validation is None else read(validation, split="validation")
    if held_out := held_out or (found.counts and rows.validation_split()) or None:
        held_out.check_known(fields["domains"])
    return TrainingSet(corrected, found, fields, right, held_out, exhaustive, rows.rows.public_name)


def _check_labels(
    rows: LabelledRows, counts: Counter[str], given: Mapping[str, str], column: str
) -> None:
    missing = rows.missing_labels()
    if missing and column != "labels":
        raise missing
    if not counts and not given:
        raise InputError(
            f"There are no labels and no domains. Either name the domains, with --domains FILE "
            f"or domains=, or label some rows in a column {column!r}. {missing or ''}".strip()
        )
    if joined := [name for name in counts if counts[name] == 1 and _is_list(name, counts)]:
        logger.warning(
            "The label %r is read as one. If it is several, name what is between them with "
            "--label-separator.",
            joined[0],
        )
    if given and (added := [name for name in counts if name not in given]):
        logger.warning("These labels become domains too: %s.", ", ".join(map(repr, added[:10])))


def _is_list(name: str, others: Counter[str]) -> bool:
    return any(mark in name and name.split(mark)[0].strip() in others for mark in ",|/")


def _domain_fields(counts: Counter[str], given: Mapping[str, str]) -> dict[str, Any]:
    names = counts.keys() | given.keys()
    is_default = names <= DEFAULT_DOMAINS.keys()
    known = (DEFAULT_DOMAINS if is_default else {}) | {k: text for k, text in given.items() if text}
    domains = [name for name in DEFAULT_DOMAINS if name in names] if is_default else sorted(names)
    return {
        "domains": domains,
        "definitions": {name: known[name] for name in domains if name in known},
    }
