"""The Wiki-en and Wiki-zh files that Xu and Lapata (2019) released."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import regex
from datasets import List

from ..errors import InputError
from ..reading.columns import Row
from ..reading.files import read_text
from .builder import TEXT, TEXTS, CorpusBuilder, split_for
from .split_files import Input, as_inputs, files_in, named_split, progress

_DOMAINS = {
    "BUS": "business",
    "GOV": "government",
    "HEA": "health",
    "LAW": "law",
    "LIF": "lifestyle",
    "MIL": "military",
    "GEN": "general",
    "商业": "business",
    "政府": "government",
    "健康": "health",
    "法律": "law",
    "生活": "lifestyle",
    "军事": "military",
    "普通": "general",
}
# An article's number in English, or its title in Chinese, and then its labels.
_NAME = regex.compile(
    r"(?:(?P<article>\d+)_(?P<labels>[A-Z]+(?:_[A-Z]+)*)"
    r"|(?P<article>.+?)_(?P<labels>\L<known>(?:_\L<known>)*))"
    r"(?:_(?P<part>sent|label))?",
    known=[label for label in _DOMAINS if not label.isascii()],
)
_CHINESE = r"[\p{Han}\u3001-\u303f\uff00-\uffef]"
_SPACE_IN_CHINESE = regex.compile(rf"(?<={_CHINESE}) | (?={_CHINESE})")


class DetNetRelease(CorpusBuilder):
    """Reads files named like `1696648_GOV_BUS` or `宪法_政府_法律`.

    Args:
        inputs: The files, or folders of them. A folder named for a split gives theirs. Pairs of
            files that end in `_sent` and `_label` make the `synthetic` split.
        encoding: The files' text encoding. By default it is detected.
    """

    TITLE = "DetNet's Wikipedia corpus"
    DESCRIPTION = (
        "The documents released by Xu and Lapata (2019), in their sentences and with their "
        "labels. The text is Wikipedia's, under CC BY-SA."
    )
    COLUMNS = {"id": TEXT, "sentences": TEXTS, "labels": TEXTS, "sentence_labels": List(TEXTS)}  # noqa: RUF012

    def __init__(self, inputs: Input | Iterable[Input], encoding: str | None = None) -> None:
        self.inputs, self.encoding = as_inputs(inputs), encoding
        super().__init__(", ".join(self.inputs))

    def rows(self) -> Iterator[tuple[str, Row]]:
        for path in progress(list(files_in(self.inputs)), "Documents", "files"):
            if not (name := _NAME.fullmatch(path.name)):
                self.notes["files left out for not being named like 1_GOV_BUS or 宪法_政府"] += 1
                continue
            if name["part"] == "label":
                if not _other_part(path, "sent").exists():
                    raise InputError(f"{path} has no _sent file beside it.")
                continue
            sentences = list(_sentences(read_text(path, self.encoding), path))
            if not any(sentences):
                self.notes["left out for having no sentences"] += 1
                continue
            row: Row = {"id": path.name, "labels": _labels(name["labels"], path)}
            if name["part"]:
                labels = _sentence_labels(path, len(sentences), self.encoding)
                yield "synthetic", row | {"sentences": sentences, "sentence_labels": labels}
            else:
                split = named_split(path.absolute().parent.name) or split_for(name["article"])
                yield split, row | {"sentences": sentences, "sentence_labels": []}


def _other_part(path: Path, part: str) -> Path:
    return path.with_name(f"{path.name.rpartition('_')[0]}_{part}")


def _labels(codes: str, where: object) -> list[str]:
    for code in codes.split("_"):
        if code not in _DOMAINS:
            raise InputError(f"{where} has the label {code!r}, not one of {', '.join(_DOMAINS)}.")
    return [_DOMAINS[code] for code in codes.split("_")]


def _sentence_labels(path: Path, count: int, encoding: str | None) -> list[list[str]]:
    path = _other_part(path, "label")
    lines = read_text(path, encoding).split()
    if len(lines) != count:
        raise InputError(f"{path} has {len(lines)} labels for {count} sentences.")
    return [_labels(line, f"{path}, line {number}") for number, line in enumerate(lines, start=1)]


def _sentences(content: str, path: Path) -> Iterator[str]:
    """A token is the first field of its line. The other fields are its annotations."""
    tokens: list[str] = []
    opened = 0
    for number, line in enumerate(content.split("\n"), start=1):
        first = line.split("\t")[0].strip()
        if first == "#s-sent":
            if opened:
                break
            tokens, opened = [], number
        elif first == "#e-sent":
            if not opened:
                raise InputError(f"{path}, line {number}: #e-sent has no #s-sent.")
            yield _SPACE_IN_CHINESE.sub("", " ".join(tokens))
            opened = 0
        elif opened and first:
            tokens.append(first)
    if opened:
        raise InputError(f"{path}, line {opened}: #s-sent has no #e-sent.")
