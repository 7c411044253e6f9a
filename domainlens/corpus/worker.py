"""What one worker of a job does: label its shards that are not yet done."""

import traceback
from collections.abc import Iterator
from pathlib import Path

from datatrove.pipeline.base import PipelineStep

from ..errors import InputError
from ..processing.batching import batches
from ..reading.addresses import is_url
from ..reading.columns import Row, find_column
from ..reading.file_documents import row_document
from ..reading.files import Reading, Source
from ..reading.formats.parts import DocumentRow
from ..reading.records import Record
from ..writing.cells import to_json
from ..writing.json_lines import JsonLines
from ..writing.layouts import Layout, Writer
from .entries import Entry, read_entries
from .ledger import DATA, REJECTS, Counts, Ledger, shard_name
from .models import one_thread
from .plan import Plan
from .step import DomainLabeler, Outcome

_LONGEST_REJECT = 1_000_000

Reject = tuple[Record, str]


class ShardWorker(PipelineStep):
    """A datatrove task is a worker and not a shard, so every executor loads a model once a worker.

    Args:
        logs: The folder to leave a traceback in, which Slurm would not pass back.
    """

    type = "LABELER"
    name = "domainlens shards"

    def __init__(
        self,
        labeler: DomainLabeler,
        plan: Plan,
        reading: Reading,
        ledger: Ledger,
        layout: Layout,
        logs: Path,
    ) -> None:
        super().__init__()
        self.labeler, self.plan, self.reading = labeler, plan, reading
        self.ledger, self.layout, self.logs = ledger, layout, logs

    @property
    def is_local(self) -> bool:
        return not any(map(is_url, [self.ledger.store, *(file.path for file in self.plan.files)]))

    def run(self, data: object = None, rank: int = 0, world_size: int = 1) -> None:
        try:
            self.label_share(rank, world_size)
        except Exception:
            self.save_error(rank, traceback.format_exc())
            raise

    def save_error(self, rank: int, text: str) -> None:
        (self.logs / "errors").mkdir(parents=True, exist_ok=True)
        (self.logs / "errors" / f"{rank}.txt").write_text(text, "utf-8", "replace")

    def label_share(self, rank: int, workers: int) -> None:
        with one_thread(), self.ledger.store.shared_by(workers):
            self.labeler.check()
            done = self.ledger.done()
            for file in self.ledger.unfinished(list(self.plan.files_of(rank, workers))):
                self._label_file(file, rank, workers, done)

    def _label_file(self, file: int, rank: int, workers: int, done: set[str]) -> None:
        planned, shard = self.plan.files[file], -1
        source = Source(planned.path, self.reading)
        for shard, entries in self.plan.shards(read_entries(source)):
            name = shard_name(file, shard)
            if self.plan.owner(file, shard, workers) == rank and name not in done:
                counts = self._label_shard(name, source, entries)
                planned.check_unchanged()
                self.ledger.mark_done(name, counts)
        planned.check_unchanged()
        self.ledger.mark_end(file, shard + 1)

    def _label_shard(self, name: str, source: Source, entries: Iterator[Entry]) -> Counts:
        counts, store = Counts(), self.ledger.store
        with (
            store.writing(f"{DATA}/{name}{self.layout.suffix}") as data,
            store.writing(f"{REJECTS}/{name}.jsonl") as rejects,
            self.layout.writer(data) as writer,
        ):
            for batch in batches(entries, lambda entry: entry.size):
                refused = sorted(self._label_batch(source, batch, writer, counts), key=_number)
                rejects.write(
                    JsonLines().lines([_reject_row(source.name, *one) for one in refused])
                )
                counts.rows["rejected"] += len(refused)
                counts.stored_bytes += sum(entry.stored for entry in batch)
        return counts

    def _label_batch(
        self, source: Source, batch: list[Entry], writer: Writer, counts: Counts
    ) -> Iterator[Reject]:
        usable, kept = [], []
        for record in (entry.record for entry in batch):
            try:
                usable.append((record, *usable_row(record, source, self.labeler)))
            except InputError as error:
                yield record, str(error)
        outcomes = self.labeler.label([document for _, _, document in usable])
        for (record, row, document), outcome in zip(usable, outcomes, strict=True):
            if outcome.error is not None:
                yield record, outcome.error
            elif outcome.kept:
                kept.append((record, outcome.labels, self._labelled_row(row, document, outcome)))
            else:
                counts.rows["filtered"] += 1
                counts.labelled.update(outcome.labels)
        reasons = writer.write([row for _, _, row in kept])
        for (record, labels, _), reason in zip(kept, reasons, strict=True):
            if reason is not None:
                yield record, reason
            else:
                counts.rows["written"] += 1
                counts.labelled.update(labels)
                counts.written.update(labels)

    def _labelled_row(self, row: Row, document: Row, outcome: Outcome) -> Row:
        names = {"text": self.reading.text_column, "sentences": "sentences"}
        # Offsets count in the text that was labelled, so that replaces any HTML.
        is_stripped = self.reading.strip_html and "text" in document
        texts = outcome.passages or ({"text": document["text"]} if is_stripped else {})
        if isinstance(row, DocumentRow) and "file" in row:  # A mailbox's rows have none.
            row = row | {"file": self.plan.short_names[row["file"]]}
        cut = {find_column(row, names[key]): one for key, one in texts.items()}
        return row | {name: one for name, one in cut.items() if name} | outcome.fields


def usable_row(record: Record, source: Source, labeler: DomainLabeler) -> tuple[Row, Row]:
    """A record's row and its document, or an `InputError` with the reason to reject it."""
    row = record.parse()
    if taken := [name for name in labeler.field_names if name in row]:
        raise InputError(f"The row has a field {taken[0]!r} already. Choose another --prefix.")
    return row, row_document(row, source, "The row", text_first=True)


def _number(reject: Reject) -> int:
    return reject[0].number


def _reject_row(path: str, record: Record, reason: str) -> Row:
    try:
        raw = record.raw or to_json(record.parse())
    except InputError:
        raw = ""
    raw = raw[:_LONGEST_REJECT].rstrip("\r\n")
    return {"file": path, record.unit: record.number, "reason": reason, "record": raw}
