"""The job behind `domainlens label`: check, plan, run what is left, and count."""

import math
import os
import time
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from .. import __version__
from ..errors import InputError
from ..io.file_documents import notice_markup
from ..io.files import Reading, Source, file_type
from ..io.folders import find_files
from .entries import read_entries
from .executors import Executor
from .ledger import Counts, Ledger
from .models import fingerprint, one_thread, shared_pipeline
from .plan import InputFile, Plan
from .progress import showing_progress
from .schema import output_columns
from .step import DomainLabeler
from .worker import ShardWorker, usable_row
from .writers import Columns

_ENTRIES_TO_TRY = 1000


def label_corpus(
    inputs: list[str],
    output: Path,
    labeler: DomainLabeler,
    reading: Reading,
    output_format: str,
    executor: Executor,
) -> dict[str, Any]:
    """Finish the job in `output`, and give the counts of all of it, earlier runs included."""
    plan, ledger = Plan(_input_files(inputs, output)), Ledger(output)
    _check_readable(plan.files, reading, labeler)
    shared_pipeline.cache_clear()  # The fingerprint must be that of the model that is run.
    with one_thread():
        labeler.check()
        names = labeler.domain_names
        with ledger.opened(_settings(plan, labeler, reading, output_format)):
            if not _is_finished(plan, ledger):
                _run(plan, ledger, labeler, reading, output_format, executor)
            ledger.remove_partial_files()
    counts = Counts()
    ledger.add_new_counts(counts, set())
    rows = {name: counts.rows[name] for name in ("written", "filtered", "rejected")}
    domains = {
        name: {"labelled": counts.labelled[name], "written": counts.written[name]} for name in names
    }
    return {"read": counts.rows.total(), **rows, "domains": domains}


def _input_files(inputs: list[str], output: Path) -> list[InputFile]:
    """Each file once, in the order of their paths. Nothing under `output` is an input."""
    paths = list(map(Path, find_files(inputs, tables_first=True)))
    if stream := next((path for path in paths if not path.is_file()), None):
        raise InputError(f"A job must be able to read {stream} again. Save it as a file first.")
    # A file's own link is not followed: in the Hub's cache, its target has no suffix.
    files = {path.parent.resolve() / path.name for path in paths}
    if not (files := {file for file in files if not file.is_relative_to(output.resolve())}):
        raise InputError(f"{inputs[0]} has no table or document outside the output folder.")
    return [InputFile.at(file) for file in sorted(files)]


def _check_readable(files: list[InputFile], reading: Reading, labeler: DomainLabeler) -> None:
    """A corpus that opens with nothing but rejects is a mistake in the command."""
    sources = (Source(file.path, reading) for file in files)
    records = ((source, entry.record) for source in sources for entry in read_entries(source))
    first_problem = None
    for source, record in islice(records, _ENTRIES_TO_TRY):
        try:
            notice_markup(usable_row(record, source, labeler)[1], source)
            return
        except InputError as error:
            first_problem = (
                first_problem or f"{source.name}, {record.unit} {record.number}: {error}"
            )
    others = ", nor has any other input" if files[1:] else ""
    raise InputError(first_problem or f"{files[0].path} has no rows{others}.")


def _settings(
    plan: Plan, labeler: DomainLabeler, reading: Reading, output_format: str
) -> dict[str, Any]:
    """All that decides the results. Where the job runs, and on how many workers, does not."""
    return {
        "version": __version__,
        "model": fingerprint(labeler.model),
        **labeler.detection,
        **labeler.loading,
        "keep": labeler.keep,
        "prefix": labeler.prefix,
        "summary": labeler.summary,
        "summary_model": labeler.summary_model and fingerprint(labeler.summary_model),
        **{name: value for name, value in asdict(reading).items() if value is not False},
        "format": output_format,
        "inputs": [asdict(file) for file in plan.files],
    }


def _is_finished(plan: Plan, ledger: Ledger) -> bool:
    return all(map(ledger.is_finished, range(len(plan.files))))


def _run(
    plan: Plan,
    ledger: Ledger,
    labeler: DomainLabeler,
    reading: Reading,
    output_format: str,
    executor: Executor,
) -> None:
    sources = [Source(file.path, reading) for file in plan.files]
    columns = output_columns(sources, labeler) if output_format == "parquet" else None
    _forget_unlike(plan, ledger, columns)
    logs = ledger.state / "runs" / f"{time.strftime('%Y%m%d-%H%M%S')}-{uuid4().hex[:6]}"
    worker = ShardWorker(labeler, plan, reading, ledger, columns, logs / "errors")
    room = _cores() if labeler.device == "cpu" else 1
    workers = executor.workers or min(room, math.ceil(plan.total_bytes / plan.shard_size))
    executor.run(worker, workers, logs, showing_progress(ledger, plan.total_bytes))
    if not _is_finished(plan, ledger):
        cause = "it was killed, perhaps for lack of memory"
        if error := min(worker.errors.glob("*.txt"), default=None):
            cause = f"{error.read_text('utf-8').splitlines()[-1]} (see {error})"
        raise ChildProcessError(f"A worker stopped: {cause}. Run the same command to resume.")


def _forget_unlike(plan: Plan, ledger: Ledger, columns: Columns | None) -> None:
    """Do again what would not fit with the rest, having been done by an earlier release.

    That gave some columns other types, and cut a workbook into other shards.
    """
    written = next(ledger.data.glob("*.parquet"), None)
    has_other_types = (
        columns is not None and written is not None and not columns.are_those_of(written)
    )
    for number, file in enumerate(plan.files):
        if has_other_types or (file_type(file.path) == ".xlsx" and not ledger.is_finished(number)):
            ledger.forget(number)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
