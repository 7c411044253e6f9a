"""The examples in the docs run as they are written."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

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
    blocks, names = BLOCK.findall((ROOT / page).read_text(encoding="utf-8")), {}
    assert blocks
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
    for _, code in BLOCK.findall((ROOT / "docs/labelling.md").read_text(encoding="utf-8")):
        exec(code, names)
    assert names["dataset"]["domain_labels"][-2:] == [[], ["health"]]
    assert len(list(Path("kept").iterdir())) == 1
