"""Put a finished corpus in its folder, and leave nothing there of an unfinished one."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import yaml

from ..errors import InputError
from ..reading.columns import Row
from ..whole_files import keep_mode, sole_writer

FORMAT_VERSION = 1

_SHARD = re.compile(r"\w+-\d{5}-[0-9a-f]{12}\.parquet")


@contextmanager
def staging_folder(output: str | os.PathLike[str], overwrite: bool) -> Iterator[Path]:
    """A hidden folder beside `output`, so on the same disk, that is removed afterwards."""
    folder = Path(output).resolve()
    for one in (folder, folder / "data"):
        if one.exists() and not one.is_dir():
            raise InputError(f"{one} is a file, where the corpus needs a folder.")
    with sole_writer(Path(output), folder.parent / f".{folder.name}.lock"):
        if folder.exists() and any(folder.iterdir()) and not overwrite:
            raise InputError(f"{output} is not empty. Choose another folder, or give --overwrite.")
        with tempfile.TemporaryDirectory(".incomplete", ".domainlens-", folder.parent) as staging:
            yield Path(staging)


def publish(
    shards: Path,
    output: str | os.PathLike[str],
    title: str,
    description: str,
    sizes: dict[str, int],
    record: Row,
) -> None:
    """Move a builder's Parquet files to `output`, with a card that lists them."""
    ready = shards.with_name("ready")
    (ready / "data").mkdir(parents=True)
    files: dict[str, list[str]] = {split: [] for split in sizes}
    for split, names in files.items():
        for shard in sorted(shards.glob(f"*-{split}[-.]*parquet")):
            # `load_dataset` keys its cache by the card, so a name must change with the content.
            with shard.open("rb") as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()[:12]
            names.append(f"data/{split}-{len(names):05}-{digest}.parquet")
            shard.rename(ready / names[-1])
    card = _card(title, description, files, sizes, record)
    (ready / "README.md").write_text(card, encoding="utf-8")
    folder = Path(output).resolve()
    if folder.exists():
        _replace_corpus(folder, ready)
    else:
        ready.rename(folder)


def _replace_corpus(folder: Path, ready: Path) -> None:
    """Replace the card and an earlier build's files. Any others are the user's, and stay."""
    (folder / "data").mkdir(exist_ok=True)
    old = {one.name for one in (folder / "data").iterdir() if _SHARD.fullmatch(one.name)}
    # The card goes first: until every file that it lists has arrived, nothing loads.
    keep_mode(folder / "README.md", ready / "README.md")
    shutil.move(ready / "README.md", folder / "README.md")
    for shard in (shards := sorted((ready / "data").iterdir())):
        if old:  # A shard's name changes with its content.
            keep_mode(folder / "data" / (shard.name if shard.name in old else min(old)), shard)
        shutil.move(shard, folder / "data" / shard.name)
    for name in old - {shard.name for shard in shards}:
        (folder / "data" / name).unlink()


def _card(
    title: str,
    description: str,
    files: dict[str, list[str]],
    sizes: dict[str, int],
    record: Row,
) -> str:
    data_files = [{"split": split, "path": paths} for split, paths in files.items()]
    header = {
        "pretty_name": title,
        "tags": ["domainlens"],
        "configs": [{"config_name": "default", "data_files": data_files}],
        "domainlens": {"format_version": FORMAT_VERSION, **record},
    }
    table = "".join(f"| {split} | {size:,} |\n" for split, size in sizes.items())
    notes = "".join(f"- {count:,} {note}\n" for note, count in record["notes"].items())
    return (
        f"---\n{yaml.safe_dump(header, allow_unicode=True, sort_keys=False)}---\n\n"
        f"# {title}\n\n{description}\n\n| split | rows |\n| --- | --- |\n{table}\n{notes}"
    )
