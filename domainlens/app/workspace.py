"""One visitor's texts, corrections and report. They are held in memory, and have no address."""

import logging
import os
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import domainlens

from ..errors import InputError
from ..labels.cells import LabelReader
from ..labels.corrections import ANSWER, GUESS, KEY, NONE, TEXT, answered_labels
from ..processing.domains import as_domains, label_key
from ..reading.columns import Row
from ..reading.file_documents import FileDocument, read_documents
from ..reading.files import Reading
from ..reporting.report import Report
from ..writing.file_names import with_short_names
from ..writing.result_rows import LABEL_SEPARATOR

logger = logging.getLogger(__name__)

# The rows of the page's table, whose cells Gradio gives as whatever was typed.
Table = list[list[Any]]
# Uploaded, or pasted.
Text = FileDocument | Row

REVIEW_COLUMNS = [TEXT, GUESS, ANSWER]
_MOST_FOUND = 200


@dataclass
class Workspace:
    """
    Attributes:
        files: Each upload's bytes, by its name, to be read again if the text column changes.
        answers: The review's rows that are filled in, by their sentence.
        keys: The key of each row that a review has offered, which says that it is of the sample.
        named: Every category that there has been, by its `label_key`.
    """

    files: dict[str, bytes] = field(default_factory=dict)
    texts: Sequence[Text] = ()
    answers: dict[str, Row] = field(default_factory=dict)
    keys: dict[str, str] = field(default_factory=dict)
    named: dict[str, str] = field(default_factory=dict)
    latest: Report | None = None

    @property
    def report(self) -> Report:
        if self.latest is None:
            raise InputError("Make a report first.")
        return self.latest

    def take(self, uploads: list[str]) -> None:
        """Move files out of the folder where all visitors' uploads arrive."""
        contents = [(Path(upload).name, Path(upload).read_bytes()) for upload in uploads]
        for upload in uploads:
            Path(upload).unlink(missing_ok=True)
        if len(dict(contents)) < len(contents):
            raise InputError("Two of the files have the same name. Rename one.")
        self.files = dict(contents)

    def read(self, folder: str, text_column: str) -> list[FileDocument]:
        """The texts of the uploads, which lie in `folder` while they are read."""
        for name, content in self.files.items():
            Path(folder, name).write_bytes(content)
        paths = [str(Path(folder, name)) for name in self.files]
        return with_short_names(read_documents(paths, Reading(text_column)))

    def note(self, table: Table) -> None:
        """Remember what is filled in, so that it outlasts a search and a refit."""
        for row in (dict(zip(REVIEW_COLUMNS, cells, strict=True)) for cells in table):
            self.answers.pop(row[TEXT], None)
            if str(row[ANSWER] or "").strip():
                self.answers[row[TEXT]] = row

    def fit(self, texts: Sequence[Text], categories: str, table: Table, **options: Any) -> None:
        """Corrections are kept for as long as the texts are the same."""
        self.note(table)
        domains, is_same = _domains(categories), texts == self.texts
        corrections = self._corrections(table, domains or {}) if is_same else None
        self.latest = domainlens.report(texts, domains, corrections=corrections, **options)
        self.texts, self.answers = texts, self.answers if is_same else {}
        self.keys = self.keys if is_same else {}
        self.named |= {label_key(name): name for name in domains or ()}

    def _corrections(self, table: Table, domains: Iterable[str]) -> list[Row] | None:
        """Answers that name a category since removed are set aside, in case it comes back."""
        present = {label_key(name): name for name in domains}
        removed = {name for key, name in self.named.items() if key not in present}
        read = LabelReader((self.named | present).values())
        kept = {
            text: row | {KEY: self.keys.get(text, "")}
            for text, row in self.answers.items()
            if removed.isdisjoint(answered_labels(row, read) or ())
        }
        if aside := len(self.answers) - len(kept):
            logger.warning("Corrections set aside, since their category is gone: %d.", aside)
        # The table's rows come first, so that a message about one gives its number there.
        shown = [kept.get(text, {ANSWER: ""}) for text, _, _ in table]
        return [*shown, *kept.values()] if kept else None

    def to_review(self, phrase: str = "") -> list[list[str]]:
        """The next rows of the sample, or else the sentences that hold `phrase`."""
        if phrase := phrase.strip().casefold():
            guesses = (
                (text["text"][one["start"] : one["end"]], LABEL_SEPARATOR.join(one["labels"]))
                for text in self.report["texts"]
                for one in text["sentences"]
            )
            found = dict(
                islice((one for one in guesses if phrase in one[0].casefold()), _MOST_FOUND)
            )
        else:
            review = self.report.review()
            found = {row[TEXT]: row[GUESS] for row in review}
            self.keys |= {row[TEXT]: row[KEY] for row in review}
        rows = (
            self.answers.get(text, {TEXT: text, GUESS: guess or NONE, ANSWER: ""})
            for text, guess in found.items()
        )
        return [list(row.values()) for row in rows]

    def export(self, name: str) -> bytes:
        """The report in the format that `name` ends in or, for a `.zip`, its model."""
        with TemporaryDirectory() as folder:
            file = Path(folder, name)
            if file.suffix == ".zip":
                self.report.detector.save_pretrained(model := file.with_suffix(""))
                shutil.make_archive(os.fspath(model), "zip", folder, model.name)
            else:
                self.report.save(file)
            return file.read_bytes()


def _domains(categories: str) -> dict[str, str] | None:
    """From a line for each: a name, and perhaps a colon and a definition."""
    lines = [line.partition(":") for line in categories.splitlines() if line.strip()]
    if not lines:
        return None
    names = as_domains([name.strip() for name, _, _ in lines])
    return dict(zip(names, (definition for _, _, definition in lines), strict=True))
