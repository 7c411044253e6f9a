"""Each package imports only from those above it in the architecture's table."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imported_packages(file):
    package = ".".join(file.relative_to(ROOT).parent.parts)
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{one.name}".split(".")[1] for one in node.names)


def test_imports_point_one_way():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    layers = re.findall(r"^\| `(\w+)` \|", page, re.MULTILINE)
    assert set(layers) == {file.parent.name for file in ROOT.glob("domainlens/*/__init__.py")}
    backward = {
        (str(file.relative_to(ROOT)), package)
        for at, layer in enumerate(layers)
        for file in ROOT.glob(f"domainlens/{layer}/**/*.py")
        for package in imported_packages(file)
        if package in layers[at + 1 :]
    }
    assert not backward
