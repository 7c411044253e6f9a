"""CNN/DailyMail (Hermann et al. 2015; See et al. 2017), with each story's source."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import NamedTuple

from datasets import load_dataset

from ..errors import InputError
from ..processing.sentences import plain
from ..processing.words import has_words
from ..reading.columns import Row, find_column
from ..reading.files import file_type, read_text
from ..reading.tables import is_table
from .builder import CorpusBuilder, split_for
from .multisum import host_of
from .split_files import (
    Input,
    as_inputs,
    files_in,
    is_hub_id,
    named_split,
    progress,
    records,
    text_fields,
)
from .summary_columns import NO_TEXT, SUMMARY_COLUMNS, summary_row

_HIGHLIGHT = re.compile(r"^[ \t]*@highlight[ \t]*$", re.M)
_CNN_DATELINE = re.compile(r"\(CNN[^)]*\)|\) +--")
_SOURCE_FOLDER = re.compile(r"(cnn|dailymail)(?:_stories\w*)?", re.I)


class _Story(NamedTuple):
    id: str
    text: str
    highlights: list[str]
    source: str | None
    split: str | None


class CnnDailyMail(CorpusBuilder):
    """Reads CNN and Daily Mail stories with their highlights.

    Args:
        inputs: `.story` files, tables with `article` and `highlights`, folders of either, or a Hub
            dataset.
        url_lists: See et al.'s lists of URLs, or their folder. They give the standard splits, and
            each story's source for certain.
        hub_config: Which configuration of a Hub dataset to read.
        encoding: The files' text encoding. By default it is detected.
    """

    TITLE = "CNN/DailyMail"
    DESCRIPTION = (
        "CNN and Daily Mail stories with their highlights (Hermann et al. 2015; See et al. 2017). "
        "`oracle` lists the sentences that a greedy search chose. The articles remain their "
        "publishers' copyright."
    )
    COLUMNS = SUMMARY_COLUMNS

    def __init__(
        self,
        inputs: Input | Iterable[Input],
        url_lists: Input | Iterable[Input] = (),
        hub_config: str = "3.0.0",
        encoding: str | None = None,
    ) -> None:
        self.inputs, self.url_lists = as_inputs(inputs), as_inputs(url_lists)
        self.hub_config, self.encoding = hub_config, encoding
        super().__init__(", ".join(self.inputs), url_lists=bool(self.url_lists))

    def rows(self) -> Iterator[tuple[str, Row]]:
        listed = dict(self._listed_stories())
        absent = set(listed)
        for story in self._stories():
            absent.discard(story.id)
            if self.url_lists and story.id not in listed:
                self.notes["left out for being in no URL list"] += 1
                continue
            lines = [" ".join(one.split()) for one in story.highlights if has_words(one)]
            if (row := summary_row(story.text, " ".join(lines), lines)) is None:
                self.notes[NO_TEXT] += 1
                continue
            source, split = listed.get(story.id, (story.source, story.split))
            if source is None:
                self.notes["with a source guessed from the dateline (give --url-lists)"] += 1
                source = "cnn" if _CNN_DATELINE.search(story.text[:200]) else "dailymail"
            if split is None:
                self.notes["split by hash, not as is standard (give --url-lists)"] += 1
            yield split or split_for(row["sentences"]), row | {"id": story.id, "source": source}
        if absent:
            self.notes["listed URLs without a story"] = len(absent)

    def _listed_stories(self) -> Iterator[tuple[str, tuple[str, str]]]:
        """A story's id is the SHA-1 of its URL."""
        for path in files_in(self.url_lists):
            if path.stem.lower() == "readme":  # See et al.'s folder has one.
                continue
            if (split := named_split(path.name.replace("training", "train"))) is None:
                raise InputError(f"{path} must be named for its split, as all_train.txt is.")
            for number, line in enumerate(read_text(path).splitlines(), start=1):
                if not (url := line.strip()):
                    continue
                if not (source := {"cnn", "dailymail"} & set(host_of(url).split("."))):
                    raise InputError(f"{path}, line {number} is not a CNN or Daily Mail URL.")
                yield hashlib.sha1(url.encode()).hexdigest(), (min(source), split)

    def _stories(self) -> Iterator[_Story]:
        for name in filter(is_hub_id, self.inputs):
            yield from self._hub_stories(name)
        files = list(files_in(name for name in self.inputs if not is_hub_id(name)))
        named = set(map(PurePath, self.inputs))
        for path in progress(files, "Stories", "files"):
            if is_table(path):
                for where, record in records(path, "article", self.encoding):
                    yield _table_story(record, where, named_split(path.name))
            elif file_type(path) == ".story":
                yield _file_story(path.absolute(), read_text(path, self.encoding))
            elif path in named:
                raise InputError(
                    f"{path} is neither a .story file nor a table. "
                    "If it lists URLs, give --url-lists before each list."
                )
            else:
                self.notes["files left out for being neither .story files nor tables"] += 1

    def _hub_stories(self, name: str) -> Iterator[_Story]:
        try:
            splits = load_dataset(name, self.hub_config, streaming=True)
        except (OSError, ValueError) as error:
            raise InputError(f"{name} is no file here, and the Hub says: {error}") from error
        for split, rows in splits.items():
            for number, record in enumerate(progress(rows, split, "stories"), start=1):
                yield _table_story(record, f"{name}, {split} row {number}", named_split(split))


def _file_story(path: PurePath, content: str) -> _Story:
    text, *highlights = _HIGHLIGHT.split(plain(content))
    if not highlights:
        raise InputError(f"{path} has no @highlight line, so it is cut short or not a story.")
    folders = [_SOURCE_FOLDER.fullmatch(folder.name) for folder in path.parents]
    source = next((match[1].lower() for match in folders if match), None)
    return _Story(path.name.split(".")[0], text, highlights, source, None)


def _table_story(record: Row, where: str, split: str | None) -> _Story:
    text, highlights = text_fields(record, ("article", "highlights"), where)
    id_, source = (
        text_fields(record, [name], where)[0].strip() if find_column(record, name) else ""
        for name in ("id", "source")
    )
    id_ = id_ or hashlib.sha1(text.encode()).hexdigest()
    return _Story(id_, text, highlights.splitlines(), source or None, split)
