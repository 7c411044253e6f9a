"""MULTI-SUM (Wang et al. 2019): ten of Newsroom's publications."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from ..errors import InputError
from ..reading.columns import Row
from ..reading.tables import is_table
from .builder import TEXT, CorpusBuilder, split_for
from .split_files import (
    Input,
    as_inputs,
    files_in,
    named_split,
    records,
    split_sentences,
    text_fields,
)
from .summary_columns import NO_TEXT, SUMMARY_COLUMNS, summary_row

TRAINING_SOURCES = {
    "foxnews": ["foxnews.com"],
    "cnn": ["cnn.com"],
    "mashable": ["mashable.com"],
    "nytimes": ["nytimes.com"],
    "washingtonpost": ["washingtonpost.com"],
}
UNSEEN_SOURCES = {
    "nydailynews": ["nydailynews.com"],
    "wsj": ["wsj.com"],
    "usatoday": ["usatoday.com"],
    "guardian": ["theguardian.com", "guardian.co.uk"],
    "time": ["time.com"],
}

_ARCHIVE = re.compile(r"^(?:(?:https?://)?(?:\w+\.)?archive\.org(?::\d+)?/web/\d+\w*/)+", re.I)


class MultiSum(CorpusBuilder):
    """Reads Newsroom's release files.

    Args:
        inputs: The files, or folders of them. A file's name gives its split.
        encoding: The files' text encoding. By default it is detected.
    """

    TITLE = "MULTI-SUM"
    DESCRIPTION = (
        "Ten publications of Newsroom (Grusky et al. 2018), divided as by Wang et al. (2019). "
        "The `*_unseen` splits hold the five that are kept out of training. `oracle` lists the "
        "sentences that a greedy search chose. The articles remain their publishers' copyright, "
        "and Newsroom's terms apply."
    )
    COLUMNS = SUMMARY_COLUMNS | {"title": TEXT}

    def __init__(self, inputs: Input | Iterable[Input], encoding: str | None = None) -> None:
        self.inputs, self.encoding = as_inputs(inputs), encoding
        super().__init__(", ".join(self.inputs))

    def rows(self) -> Iterator[tuple[str, Row]]:
        for path in list(files_in(self.inputs)):
            if not is_table(path) and str(path) not in self.inputs:
                self.notes["files left out for not being tables"] += 1
                continue
            for where, record in records(path, "url", self.encoding):
                url, text, summary = text_fields(record, ("url", "text", "summary"), where)
                if not (host := host_of(url)):
                    raise InputError(f"{where} has the url {url!r}, which names no host.")
                if (source := _publication(host)) is None:
                    self.notes["left out for being from other publications"] += 1
                elif (row := summary_row(text, summary, split_sentences(summary))) is None:
                    self.notes[NO_TEXT] += 1
                else:
                    split = named_split(path.name) or split_for(row["sentences"])
                    [title] = text_fields({"title": ""} | record, ["title"], where)
                    row |= {"id": url.strip(), "source": source, "title": title}
                    yield f"{split}_unseen" if source in UNSEEN_SOURCES else split, row


def host_of(url: str) -> str:
    """The host that published `url`, seen through the Wayback Machine's prefix."""
    original = re.sub(r"^(?:https?:/*|//)", "", _ARCHIVE.sub("", url.strip()), flags=re.I)
    try:
        host = (urlsplit(f"//{original}").hostname or "").rstrip(".")
    except ValueError:
        return ""
    return host if "." in host else ""


def _publication(host: str) -> str | None:
    for source, sites in (TRAINING_SOURCES | UNSEEN_SOURCES).items():
        if any(f".{host}".endswith(f".{site}") for site in sites):
            return source
    return None
