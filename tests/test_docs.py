"""The examples in the docs run as they are written."""

import json
import re
import shlex
import shutil
from pathlib import Path

import fsspec
import pytest

from domainlens.reading.tables import read_table

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|bash|yaml)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/usage.md",
        "docs/inputs.md",
        "docs/summaries.md",
        pytest.param("docs/libraries.md", marks=pytest.mark.slow),
        pytest.param("docs/reports.md", marks=pytest.mark.slow),
        pytest.param("docs/own-domains.md", marks=pytest.mark.slow),
    ],
)
def test_a_pages_examples_run(page, command):
    shutil.copytree(ROOT / "examples", "examples")
    run_blocks(blocks_of(page), command)


def blocks_of(page):
    return BLOCK.findall((ROOT / page).read_text(encoding="utf-8"))


def run_blocks(blocks, command):
    assert blocks
    names = {}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        elif language == "yaml":
            Path(code.splitlines()[0].removeprefix("# ")).write_text(code, encoding="utf-8")
        for line in re.findall(
            r"^domainlens (.*)", code if language == "bash" else "", re.MULTILINE
        ):
            outcome = command(*shlex.split(line, comments=True))
            assert outcome.status == 0, outcome.err


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / (name or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]


def test_the_corpus_examples_run_on_rows_with_no_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    rows = ['{"text": null}'] * 1000 + ['{"text": "Doctors treated the infection."}']
    Path("corpus/a.jsonl").write_text("\n".join(rows))
    names = {}
    for language, code in blocks_of("docs/labelling.md"):
        if language == "python":
            exec(code, names)
    assert names["dataset"]["domain_labels"][-2:] == [[], ["health"]]
    assert len(list(Path("kept").iterdir())) == 1


@pytest.mark.slow
def test_the_curators_recipe_keeps_one_domain(command):
    events = [
        "Doctors treated the patient's infection in hospital",
        "The striker scored twice and won the match",
        "Police arrested the thief, and a court jailed him",
        "The bank raised interest rates as prices rose",
    ]
    texts = [f"{event} on day {day}." for day in range(20) for event in events]
    for shard, part in enumerate([texts[:48], texts[48:]]):
        with fsspec.open(f"crawl/part-{shard}.jsonl.zst", "wt", compression="zstd") as file:
            file.writelines(json.dumps({"text": text}) + "\n" for text in part)
    run_blocks([one for one in blocks_of("docs/labelling.md") if one[0] != "python"], command)
    files = sorted(Path("medical/data").iterdir())
    assert [row["text"] for file in files for row in read_table(file, ["text"])] == texts[::4]
