"""A folder gives the user's rows: all of them, and no others."""

import shutil
from pathlib import Path

import pytest
from toys import HEALTH, LAW

from domainlens.labels.cells import LabelReader
from domainlens.labels.references import LabelledRows
from domainlens.reading.file_documents import read_documents


def fill(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return folder


def texts(folder):
    """As `detect` reads them, once it is sure that `train` reads the same."""
    found = [one.document["text"] for one in read_documents([str(folder)])]
    trained = LabelledRows(folder, LabelReader(), needs_labels=False)
    assert sorted(row["text"] for row in trained) == sorted(found)
    return found


def test_our_own_outputs_are_not_data(command, tmp_path):
    folder = fill(tmp_path / "in", {"a.txt": LAW, "b.csv": f'text\n"{HEALTH}"\n'})
    for arguments in (
        "detect --output in/c.csv",
        "detect --output in/d.parquet",
        "detect --output in/e.xlsx --level sentence",
        "detect --html in/f.html",
        "summarize --output in/g.jsonl",
        "summarize --together --output in/h.csv",
        "report --output in/i.json --review in/j.xlsx",
        "report --output in/k.xlsx --review in/l.csv",
        "report --output in/m.html",
    ):
        outcome = command(*arguments.split(), "in")
        assert outcome.status == 0, outcome.err
    for name in ("detect", "summarize"):
        Path(f"in/{name}.jsonl").write_text(command(name, "in", "--json").out)
    sheet = Path("in/l.csv").read_text(encoding="utf-8-sig")
    Path("in/saved again.csv").write_text(sheet.replace(",", ";"), encoding="utf-16")
    fill(folder, {"model/load_domainlens.py": "", "model/README.md": "A card."})
    assert texts(folder) == [LAW, HEALTH]
    assert "own output: 14, such as" in command("detect", "in").err

    assert len(command("detect", "in/c.csv", "--json").json) == 2
    shutil.copy("in/c.csv", fill(tmp_path / "results", {"README.md": "Ours."}))
    assert texts(tmp_path / "results") == [LAW, HEALTH]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.txt": "A", "b.csv": "text\nB\n", "sub/c.md": "C"}, "ABC"),
        ({"a.txt": "A", "train.csv": "text\nB\n"}, "AB"),
        ({"a.txt": "A", "index.csv": "file,author\na.txt,Ann\n", "d.json": '["x"]'}, "A"),
        ({"a.txt": "A", "domains.json": '{"law": "Courts."}'}, "A"),
        ({"a.csv": "text\nA\n", "README.md": "R", "LICENSE.txt": "L"}, "A"),
        ({"README.md": "R", "a.txt": "A"}, "RA"),
        ({"a.csv": "text\nA\n", "more/b.csv": "text\nB\n"}, "AB"),
    ],
)
def test_documents_and_tables_side_by_side(tmp_path, files, expected):
    assert texts(fill(tmp_path, files)) == list(expected)
