"""What the inputs are called in a page or a table, which may be passed on to anybody."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count, takewhile
from pathlib import PurePath

from ..reading.addresses import is_url
from ..reading.file_documents import FileDocument

_ON_THIS_MACHINE = re.compile(r"^(?:file|local)://")
# Of an address: its user and password, its query, which may be a signature, and a local archive.
_PRIVATE = re.compile(r"(?<=://)[^/@]*@|\?.*|(?<=::)(?:file://|local://)?/.*/")


def with_short_names(documents: Iterable[FileDocument]) -> list[FileDocument]:
    """The same documents, with `short_names` in their places and in the rows that we made."""
    documents = list(documents)
    names = short_names(one.place["file"] for one in documents if "file" in one.place)

    def renamed(one: FileDocument) -> FileDocument:
        name = {"file": names[one.place["file"]]}
        row = one.row if "row" in one.place else one.row | name
        return replace(one, place=one.place | name, row=row)

    return [renamed(one) if "file" in one.place else one for one in documents]


def short_names(files: Iterable[str]) -> dict[str, str]:
    """A relative path stays as it is. An absolute one keeps the folders that tell it apart."""
    paths = {file: PurePath(_ON_THIS_MACHINE.sub("", file)) for file in files}
    addresses = [file for file in paths if is_url(_ON_THIS_MACHINE.sub("", file))]
    names = _short_addresses(addresses)
    folders = {file: _folders(path) for file, path in paths.items() if file not in names}
    kept = _kept_folders(set(folders.values()))
    for file, folder in folders.items():
        path = paths[file]
        names[file] = "/".join([*kept[folder], path.name]) if path.anchor else file
    return names


def _folders(path: PurePath) -> tuple[str, ...]:
    return path.parent.relative_to(path.anchor).parts


def _kept_folders(folders: set[tuple[str, ...]]) -> dict[tuple[str, ...], tuple[str, ...]]:
    """From the folder that they share, unless that is as near the root as `/home`."""
    shared = len([*takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))])
    if len(folders) > 1 and shared > 1:
        return {folder: folder[shared - 1 :] for folder in folders}
    ends = ({one: one[max(len(one) - depth, 0) :] for one in folders} for depth in count())
    return next(end for end in ends if len(set(end.values())) == len(folders))


def _short_addresses(addresses: list[str]) -> dict[str, str]:
    """Those that differed only in what is private are numbered."""
    alike: dict[str, list[str]] = {}
    for address in addresses:
        alike.setdefault(_PRIVATE.sub("", address), []).append(address)
    return {
        address: f"{name} ({number})" if group[1:] else name
        for name, group in alike.items()
        for number, address in enumerate(group, start=1)
    }
