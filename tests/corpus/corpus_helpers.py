"""Small corpora, and ways to read what `label` made of them."""

import csv
import json
from pathlib import Path

import fsspec
import pyarrow
from pyarrow import parquet

HEALTH = "Doctors treated the patient's infection with antibiotics at the hospital."
MILITARY = "The army's infantry and artillery attacked the enemy troops in the battle."
LAW = "The supreme court judge ruled that the defendant's conviction was unlawful."


def make_rows(count, repeats=1):
    texts = [HEALTH, MILITARY, LAW]
    return [{"id": f"{at:05d}", "text": " ".join([texts[at % 3]] * repeats)} for at in range(count)]


def opened(path, mode, encoding):
    disk, compression = fsspec.filesystem("file"), fsspec.utils.infer_compression(str(path))
    return disk.open(path, mode, compression=compression, encoding=encoding, newline="")


def write_table(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".parquet":
        parquet.write_table(pyarrow.Table.from_pylist(rows), path, row_group_size=25)
        return path
    with opened(path, "wt", "utf-8") as stream:
        if ".csv" in path.suffixes:
            writer = csv.DictWriter(stream, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        else:
            stream.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def read_rows(folder):
    rows = []
    for file in sorted(Path(folder).iterdir()):
        if file.suffix == ".parquet":
            rows += parquet.read_table(file).to_pylist()
            continue
        with opened(file, "rt", "utf-8-sig") as stream:
            is_csv = ".csv" in file.suffixes
            rows += (
                csv.DictReader(stream) if is_csv else map(json.loads, stream.read().splitlines())
            )
    return rows


def ids(rows):
    return [row["id"] for row in rows]


def original_fields(rows):
    return [{key: one for key, one in row.items() if not key.startswith("domain_")} for row in rows]
