"""Train a domain detector from texts and their labels."""

import os
from collections import Counter
from collections.abc import Mapping
from functools import partial
from statistics import fmean
from typing import Any

from datasets import Dataset, List, Value

from ..configuration.configuration_detnet import DetNetConfig
from ..configuration.default_domains import DEFAULT_DOMAINS
from ..configuration.presets import DETECTOR_PRESETS, resolve_preset
from ..errors import InputError
from ..io.columns import Row
from ..io.domains_file import read_domains
from ..io.labels import LabelReader
from ..io.references import LabelledRows
from ..modeling.modeling_detnet import DetNetForDomainDetection
from ..processing.document import as_document
from ..processing.domains import as_domains
from ..processing.processing_detnet import DetNetProcessor
from .delivery import Delivery, TrainingResult
from .detection import DetectionObjective
from .example_cache import cached_examples
from .examples import Example, tokenised
from .holdout import FOLDS, stratified_folds
from .run import Run
from .warm_start import warm_start
from .word_sources import named_encoder, word_source

# With fewer documents a domain than this, on average, none can be spared from training.
_FEWEST_TO_HOLD_OUT, _MOST_HELD_OUT = 50, 2000
_COLUMNS = {"labels": List(Value("string")), "sentence_labels": List(List(Value("string")))}


def train_detector(
    data: Any,
    output_dir: str | os.PathLike[str],
    *,
    preset: str = "fast",
    validation: Any = None,
    domains: Any = None,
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
    """Train DetNet on whatever labels `data` holds, and save the best model in `output_dir`.

    Args:
        data: A table file, a folder, a Hub dataset's id, a `Dataset`, a `DataFrame` or dicts,
            with `text` and `labels`.
        validation: More of the same. By default the data's own validation split or, given 50
            documents a domain, a tenth of them. With fewer, all are trained on, and the score is
            estimated by cross-validation.
        domains: Definitions for the labels: a map from name to definition, or a domains file.
        encoder: A Hub encoder or a folder, in place of the preset's. `fast` distils a table of it.
        push_to_hub: The id of a Hub repository to upload the model to.
        card: For the model card: `data` (its credits and terms), `license` and `languages`.
        overrides: Any training setting or config field, in place of the preset's.
    """
    fields, settings = resolve_preset(DETECTOR_PRESETS, preset, DetNetConfig, encoder, overrides)
    run = Run(Delivery(output_dir, resume, overwrite, push_to_hub, card), settings)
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
    rows = read(data)
    counts = Counter(label for row in rows for label in row["labels"])
    fields |= _domain_fields(counts, given, settings.positive_weight)

    with run.accelerator.main_process_first():
        words = word_source(DetNetConfig(**fields), map(as_document, rows))
        config = DetNetConfig(**fields | words.fields)
        processor = DetNetProcessor(words.tokenizer, named_encoder(config))
        train = _examples(rows, processor, settings.max_sentences)
        held_out = read(validation, split="validation") if validation is not None else None
        held_out = held_out or rows.validation_split()
        validation_set = held_out and _examples(held_out, processor, settings.max_sentences)
    if config.prior == "learned":
        definitions = {name: config.definitions.get(name, "") for name in config.domains}
        config.definition_ids = processor.definition_ids(definitions, config.name_templates)

    def untrained(examples: Dataset) -> DetectionObjective:
        model = run.new_model(DetNetForDomainDetection, config, words)
        objective = DetectionObjective(model, processor, settings).to(run.accelerator.device)
        if config.lexical:
            warm_start(objective, examples)
        return objective

    is_few = len(train) < _FEWEST_TO_HOLD_OUT * len(counts)
    if not validation_set and not is_few:
        parts = max(10, len(train) // _MOST_HELD_OUT)
        train, validation_set = next(stratified_folds(train, parts, settings.seed))
    objective = untrained(train)
    result = run.train(objective, train, validation_set)
    if not validation_set and settings.validations:
        folds = stratified_folds(train, FOLDS, settings.seed)
        assessed = [run.try_out(untrained(kept), kept, left) for kept, left in folds]
        result.score = objective.score([one for fold in assessed for one in fold])
        result.measured_on = f"{FOLDS}-fold cross-validation of {len(train)} documents"
        run.check_learnt(objective, result.score, train)
    facts = {"preset": preset, "data_name": rows.rows.public_name, "documents": len(train)}
    run.finish(objective, result=result, **facts)
    return result


def _domain_fields(
    counts: Counter[str], given: Mapping[str, str], positive_weight: float | None
) -> dict[str, Any]:
    if lone := sorted(name for name, count in counts.items() if count == 1):
        names = ", ".join(map(repr, lone[:10])) + (", ..." if lone[10:] else "")
        raise InputError(
            f"A domain needs at least 2 examples, and does well from 8. These have one: {names}. "
            "If a cell holds several labels, name what is between them with --label-separator."
        )
    if len(counts) < 2:
        raise InputError(
            f"A detector needs two domains or more, but the labels are only {list(counts)}. "
            "Add examples of other text, under a label such as 'other'."
        )
    if unused := [name for name in given if name not in counts]:
        raise InputError(f"The domain {unused[0]!r} is defined, but no document has that label.")
    is_default = counts.keys() <= DEFAULT_DOMAINS.keys()
    known = (DEFAULT_DOMAINS if is_default else {}) | {k: text for k, text in given.items() if text}
    domains = [name for name in DEFAULT_DOMAINS if name in counts] if is_default else sorted(counts)
    fields: dict[str, Any] = {
        "domains": domains,
        "definitions": {name: known[name] for name in domains if name in known},
    }
    if positive_weight is not None:
        mean = fmean(counts.values())
        fields["positive_weights"] = [positive_weight * (mean / counts[d]) ** 0.5 for d in domains]
    return fields


def _examples(rows: LabelledRows, processor: DetNetProcessor, max_sentences: int) -> Dataset:
    def prepare(row: Row) -> Example:
        sentences = as_document(row).sentences
        if not row["sentence_labels"]:
            sentences = sentences[:max_sentences]
        return tokenised(sentences, processor) | {name: row[name] for name in _COLUMNS}

    return cached_examples(rows, prepare, _COLUMNS, processor, max_sentences)
