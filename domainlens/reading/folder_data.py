"""Which of a folder's files are data, and which are about the data or were made from it."""

import logging
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..errors import InputError
from .addresses import is_url
from .columns import MissingColumnError, find_column
from .files import Reading, Source
from .tables import is_table, read_records

logger = logging.getLogger(__name__)

# What marks a folder as the output of `domainlens label`.
JOB_FILE = Path(".state", "job.json")

_ABOUT_TABLES = re.compile(r"(?i)(readme|licen[cs]e|changelog|citation|notice)\b")
_OWN_FORMATS = (".csv", ".xlsx", ".parquet", ".jsonl", ".json")
# Each is enough to know a table of ours by, whatever else it holds.
_OWN_COLUMNS = (
    ("domain_labels",),  # detect --output, and a report's workbook
    ("domain_summary",),  # summarize --output
    ("guess", "correct", "key"),  # a review sheet
    ("document", "index", "start", "end", "file"),  # summarize --together --output
    ("file", "labels", "scores"),  # detect --json
    ("summary_text", "sentences"),  # summarize --json
    ("domains", "other", "groups", "texts"),  # a report's JSON
)
# Pages of the first release name no generator, and are known by their first rule of style.
_OWN_PAGE = re.compile(
    rb'"generator" content="domainlens"|\nbody { max-width: 52rem; margin: 0 auto; padding: 0 1rem'
)
_PAGE_OPENING, _ROWS_TRIED = 2048, 20


def data_among(files: list[str], reading: Reading) -> list[str]:
    """Files of known formats, less those that would add rows that are not the user's."""
    if all(is_table(file) or _ABOUT_TABLES.match(Path(file).name) for file in files):
        files = _without(files, lambda file: not is_table(file), "notes on the tables")
    files = _without(files, lambda file: _is_own_output(file, reading), "domainlens's own output")
    if not all(map(is_table, files)):
        reason = f"tables with no column {reading.text_column!r}"
        files = _without(files, lambda file: _lacks_text(file, reading), reason)
    return files


def tell_left_out(files: Sequence[str], reason: str) -> None:
    if files:
        logger.warning("Files left out as %s: %d, such as %s.", reason, len(files), files[0])


def _without(files: list[str], is_unwanted: Callable[[str], bool], reason: str) -> list[str]:
    """Where there is nothing else, those are the files that the user means."""
    unwanted = dict.fromkeys(filter(is_unwanted, files))
    if len(unwanted) == len(files):
        return files
    tell_left_out(list(unwanted), reason)
    return [file for file in files if file not in unwanted]


def _is_own_output(file: str, reading: Reading) -> bool:
    """Told by its content, which outlasts a new name and a spreadsheet's saving it again."""
    path = Path(file)
    if is_url(file) or any((folder / JOB_FILE).exists() for folder in path.parents):
        return False
    if path.suffix.lower() == ".html":
        with path.open("rb") as stream:
            return bool(_OWN_PAGE.search(stream.read(_PAGE_OPENING)))
    if path.suffix.lower() in _OWN_FORMATS:
        with suppress(InputError, ImportError):  # Whoever reads it will tell of that.
            columns = _columns(file, reading, [names[0] for names in _OWN_COLUMNS], rows=1)
            return any(all(find_column(columns, one) for one in names) for names in _OWN_COLUMNS)
    return False


def _lacks_text(file: str, reading: Reading) -> bool:
    """As an index of the documents beside it does."""
    wanted = [reading.text_column, "sentences"]
    try:
        columns = _columns(file, reading, wanted, _ROWS_TRIED) if is_table(file) else wanted
    except InputError as error:
        return isinstance(error, MissingColumnError)
    return not any(find_column(columns, name) for name in wanted)


def _columns(file: str, reading: Reading, wanted: Sequence[str], rows: int) -> set[str]:
    records = read_records(Source(file, reading, is_quiet=True), wanted)
    are_rows = (one for one in islice(records, rows) if one.unit != "item" or type(one.raw) is dict)
    return {name for record in are_rows for name in record.parse()}
