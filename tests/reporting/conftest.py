import shutil
from pathlib import Path

import pytest

import domainlens

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def cafe():
    return domainlens.report(EXAMPLES / "cafe.csv", EXAMPLES / "aspects.yaml", by="month")


@pytest.fixture
def report(command):
    """Runs `domainlens report` on the cafe's reviews."""
    for name in ("cafe.csv", "aspects.yaml"):
        shutil.copy(EXAMPLES / name, name)
    return lambda *flags: command("report", "cafe.csv", "--domains", "aspects.yaml", *flags)
