"""Train a domain detector from names, texts and whatever labels there are."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from .configuration.configuration_detnet import DetNetConfig
from .configuration.default_domains import DEFAULT_DOMAINS
from .configuration.presets import DETECTOR_PRESETS, descent_settings, resolve_preset
from .configuration.recipe import Recipe
from .encoders.usage import encoder_usage
from .errors import InputError, require_extra
from .fitting.fit_detector import fit_detector
from .fitting.teachers import Teacher
from .labels.cells import LabelReader
from .labels.corrections import read_corrections
from .labels.domains_file import read_domains
from .labels.references import LabelledRows
from .labels.survey import survey
from .processing.domains import as_domains
from .reading.columns import Row
from .sharing.checkpoint_writer import CheckpointWriter
from .sharing.training_result import TrainingResult

logger = logging.getLogger(__name__)


def train_detector(
    data: Any,
    output_dir: str | os.PathLike[str],
    *,
    preset: str = "fast",
    validation: Any = None,
    domains: Any = None,
    exhaustive: bool = False,
    teacher: str | os.PathLike[str] | None = None,
    corrections: Any = None,
    encoder: str | None = None,
    text_column: str = "text",
    labels_column: str = "labels",
    label_separator: str = ";",
    encoding: str | None = None,
    resume: bool = False,
    overwrite: bool = False,
    push_to_hub: str | None = None,
    card: dict[str, Any] | None = None,
    **overrides: Any,
) -> TrainingResult:
    """Fit a detector to `data`, and save it in `output_dir`.

    Args:
        data: A table file, a folder, a Hub dataset's id, a `Dataset`, a `DataFrame`, dicts or
            bare texts. A row has `text` or `sentences`, and may have `labels` and
            `sentence_labels`.
        output_dir: The folder for the model, which is made if need be.
        preset: The recipe: a model and its training settings. docs/training.md lists them.
        validation: Labelled rows to measure the model on. By default they are the data's own
            validation split, or else the score is estimated from the labelled training rows.
        domains: Names, a map from name to definition, or a domains file. Labels add to them.
        exhaustive: Every text is in one of the domains.
        teacher: A preset, a detector or a Hub encoder, which labels a sample to learn from.
        corrections: A review sheet that is filled in, its rows, or several sheets. Its labels
            replace the data's own for those sentences.
        encoder: A Hub encoder or a folder, in place of the preset's. `fast` distils a table of it.
        text_column, labels_column: The data's own names for `text` and `labels`.
        label_separator: What stands between two labels in one cell.
        encoding: The files' text encoding. By default it is detected.
        resume: Continue the unfinished run in `output_dir`.
        overwrite: Replace a model or a run in `output_dir`.
        push_to_hub: The id of a Hub repository to upload the model to.
        card: For the model card: `data` (its credits and terms), `license` and `languages`.
        overrides: Any training setting or config field, in place of the preset's. One that only
            gradient descent has, such as `epochs`, trains by that in place of fitting.
    """
    fields, settings = resolve_preset(DETECTOR_PRESETS, preset, DetNetConfig, encoder, overrides)
    with CheckpointWriter(output_dir, resume, overwrite, push_to_hub, card) as writer:
        descent = descent_settings(preset, overrides)
        descent += ["several ranks"] if int(os.environ.get("WORLD_SIZE", "1")) > 1 else []
        if descent and teacher is not None:
            raise InputError(
                f"A teacher goes with fitting, but {descent[0]} needs gradient descent."
            )
        if descent and corrections is not None:
            raise InputError(
                f"Corrections go with fitting, but {descent[0]} needs gradient descent."
            )
        if encoder is not None and fields.get("lexical"):
            usage = encoder_usage(str(encoder), fields.get("encoder_revision"))
            overrides = usage | {"encoder_name": str(encoder)} | overrides
            fields |= {name: overrides[name] for name in usage}
        tutor = None if teacher is None else Teacher(os.fspath(teacher))

        if isinstance(domains, str | os.PathLike):
            domains = read_domains(domains)
        given = as_domains(domains) if domains is not None else tutor.domains if tutor else {}
        read = partial(
            LabelledRows,
            labels=LabelReader(given, label_separator),
            text_column=text_column,
            labels_column=labels_column,
            encoding=encoding,
        )
        rows = read(data, needs_labels=bool(descent))
        found = survey(rows, settings.seed)
        _check_labels(rows, found.counts, given, labels_column)
        corrected: Iterable[Row] = rows
        if corrections is not None and (
            right := read_corrections(corrections, [*given, *found.counts])
        ):
            corrected = right.applied(rows, fields.get("language"))
            found = survey(corrected, settings.seed)
        if exhaustive and found.has_none:
            raise InputError("Some rows are labelled none of these, so leave out --exhaustive.")
        fields |= _domain_fields(found.counts, given)
        if len(fields["domains"]) < 2 and (exhaustive or descent or not found.has_others):
            raise InputError(
                f"A detector needs two domains or more, but there is only {fields['domains']}. Add "
                "another, or add other text: with no label, or with '-' for none of these."
            )
        held_out = None if validation is None else read(validation, split="validation")
        if held_out := held_out or (found.counts and rows.validation_split()) or None:
            held_out.check_known(fields["domains"])

        recipe = Recipe(preset, fields, overrides, settings, rows.rows.public_name)
        if not descent:
            return fit_detector(corrected, found, held_out, recipe, writer, exhaustive, tutor)
        require_extra("train", "accelerate", "datasets")
        from .training.descend_detector import descend_detector

        if fields.get("lexical") and "lead_sentences" not in overrides:
            logger.warning(
                "Because of %s, this trains by gradient descent, which takes a document's labels "
                "to be true of its opening sentences. Unless they are, leave that out.",
                descent[0],
            )
        return descend_detector(rows, found, held_out, recipe, writer)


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
